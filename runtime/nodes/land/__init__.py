"""Terrain and water."""

from runtime.nodes.land.terrain import Terrain3D
from runtime.nodes.land.water import Water3D
from runtime.nodes.node import Node

LAND_TYPES: tuple[type[Node], ...] = (
    Terrain3D,
    Water3D,
)
