"""2D art that is cut from sheets."""

from runtime.nodes.node import Node
from runtime.nodes.tiles.animated import AnimatedSprite2D
from runtime.nodes.tiles.tile_map import TileMap2D

TILE_TYPES: tuple[type[Node], ...] = (AnimatedSprite2D, TileMap2D,)
