"""Plays the real game along the planned ways, and records it on a tape."""
