"""Explore: plays a level by itself, to find what the player can reach and where they can get stuck."""
