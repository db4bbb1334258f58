"""Nodes that draw many small objects at once: instanced meshes, grid maps, voxels and plants."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.scatter.instanced_mesh import InstancedMesh3D
from diorama.runtime.nodes.scatter.plants import Flowers3D, Foliage3D, Tree3D
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D
from diorama.runtime.nodes.scatter.voxels import VoxelGrid3D

SCATTER_TYPES: tuple[type[Node], ...] = (
    InstancedMesh3D,
    Scatter3D,
    GridMap3D,
    VoxelGrid3D,
    Tree3D,
    Foliage3D,
    Flowers3D,
)
