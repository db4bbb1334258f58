"""Drawing with OpenGL. Nothing here knows Qt, or writes to the scene."""
