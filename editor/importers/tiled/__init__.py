"""Imports orthogonal maps from the Tiled editor. `reading` reads its files, and the other modules make the scene."""
