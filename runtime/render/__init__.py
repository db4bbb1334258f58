"""The OpenGL renderer. Nothing here uses Qt, or writes to the scene."""
