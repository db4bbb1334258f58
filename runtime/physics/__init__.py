"""The physics world, and the two engines behind it."""
