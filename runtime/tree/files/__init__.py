"""The files that a scene names: finding them by their declarations, following them, and rewriting their paths."""
