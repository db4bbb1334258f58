"""Editing and previewing the clips of an AnimationPlayer."""
