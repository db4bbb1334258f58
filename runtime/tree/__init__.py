"""The living node tree that a scene expands into, for the preview and for Play alike."""
