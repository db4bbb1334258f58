"""Adding models, images and prefabs to a scene from files."""
