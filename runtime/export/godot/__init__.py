"""Exports a level as a Godot 4 scene. docs/godot.md says what each thing becomes."""
