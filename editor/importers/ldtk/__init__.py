"""Imports an LDtk project: each level as a scene, with shared tile sets and a prefab for each kind of entity."""
