"""2D nodes that draw from a sprite sheet: animated sprites and tile maps."""

from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

TILE_TYPES = (AnimatedSprite2D, TileMap2D)
