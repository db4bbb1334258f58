"""Builds a game: a folder that holds its levels, a launcher, and a copy of Python with the runtime."""
