"""Plays a game in a window of its own, for `diorama play` and in a built game."""
