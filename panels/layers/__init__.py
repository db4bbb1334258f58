"""The widgets of collision layers: the picker, the matrix, and the verdict on two selected bodies."""
