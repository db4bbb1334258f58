"""Many of a kind: instanced meshes, voxels and plants."""

from runtime.nodes.node import Node

SCATTER_TYPES: tuple[type[Node], ...] = ()
