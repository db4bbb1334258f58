"""Rotations, meshes, collision shapes and the arrays that hold them."""
