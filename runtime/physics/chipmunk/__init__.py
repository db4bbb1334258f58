"""The 2D physics backend, built on pymunk. Its units are pixels."""
