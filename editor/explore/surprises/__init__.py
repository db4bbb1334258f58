"""Finds where a level looks different from how it plays: ground that is not solid, and walls that are not drawn."""
