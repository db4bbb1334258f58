"""The scenes that are open in a window, and the view state that each remembers."""
