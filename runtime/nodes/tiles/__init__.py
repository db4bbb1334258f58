"""Tile maps and animated sprites."""

from runtime.nodes.node import Node

TILE_TYPES: tuple[type[Node], ...] = ()
