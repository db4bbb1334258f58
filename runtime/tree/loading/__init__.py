"""Opening a scene file and building its nodes from JSON, with prefabs and defaults expanded."""
