"""Builds a 3D level in a pybullet client."""
