"""The Animation panel, which edits the clips of an AnimationPlayer."""
