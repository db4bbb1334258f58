"""Turns a glTF level into a scene, whose meshes stay in the glTF file."""
