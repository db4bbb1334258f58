"""The 2D engine, on pymunk. Units are pixels."""
