"""Terrain."""

from runtime.nodes.node import Node

LAND_TYPES: tuple[type[Node], ...] = ()
