"""The tools that paint, pick and select the tiles of a tile map."""
