"""Collision layers in the editor: changing them across a scene, and saying what meets what."""
