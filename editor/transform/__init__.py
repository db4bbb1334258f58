"""Moving, resizing and snapping nodes in world space."""
