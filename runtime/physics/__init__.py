"""The physics world and its two backends: Bullet in 3D and Chipmunk in 2D."""
