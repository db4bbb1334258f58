"""The collision shape of a tile map: its convex pieces, their common outline, and its wireframe."""
