"""Writes a resolved level as glTF 2.0."""
