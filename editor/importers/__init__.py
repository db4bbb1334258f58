"""Turns the files of other editors into scenes, prefabs and tile sets. It uses no Qt."""
