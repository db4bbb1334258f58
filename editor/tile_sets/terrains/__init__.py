"""Terrain sets: marking their tiles, and choosing the tiles that fit a painted shape."""
