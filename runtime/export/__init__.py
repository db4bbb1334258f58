"""Exports a scene for use elsewhere: with its prefabs expanded, or with its files beside it."""
