"""Copies the level's models into a glTF export."""
