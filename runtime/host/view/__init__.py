"""The OpenGL widgets that show a scene or a running game, and offscreen rendering."""
