"""Reads the .aseprite and .ase files of the Aseprite pixel-art editor."""
