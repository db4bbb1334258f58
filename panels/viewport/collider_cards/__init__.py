"""The cards over the viewport that make a collider, and preview it in the scene while the user chooses."""
