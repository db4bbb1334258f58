"""Terrain and water."""

from runtime.nodes.core.node import Node
from runtime.nodes.landscape.terrain import Terrain3D
from runtime.nodes.landscape.water import Water3D

LANDSCAPE_TYPES: tuple[type[Node], ...] = (
    Terrain3D,
    Water3D,
)
