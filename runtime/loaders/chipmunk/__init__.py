"""Builds a 2D level in a pymunk space."""
