"""The list of what a tree draws, and picking against it. Neither needs OpenGL."""
