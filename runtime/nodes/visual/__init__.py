"""Meshes, models, sprites, lights and cameras."""
