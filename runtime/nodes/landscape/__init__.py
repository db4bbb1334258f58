"""Terrain and water."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.landscape.terrain import Terrain3D
from diorama.runtime.nodes.landscape.water import Water3D

LANDSCAPE_TYPES: tuple[type[Node], ...] = (
    Terrain3D,
    Water3D,
)
