"""Picking: finds the drawn meshes under a pixel. It needs no OpenGL."""

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.assets.images import SpriteQuad
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import Ray, Size, View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.tiles.drawing import TileMesh
from diorama.runtime.tree.drawing.draw_list import DrawList
from diorama.runtime.tree.drawing.parallax import ParallaxPlacer

Hits = Iterator[tuple[float, Node]]  # (depth, node) pairs. The nearest has the smallest depth.


def mesh_hits(drawn: DrawList, view: View, pixel: Array | Size) -> Hits:
    ray, parallax = view.ray(pixel), ParallaxPlacer(drawn, view)
    for key, batch in drawn.meshes.batches.items():
        if key.blend:
            continue
        matrices, sources = parallax.world_matrices(batch.rows, key.mesh.bounds)
        for index in within_bounding_sphere(key.mesh, matrices, view, ray, 1):
            node = batch.owners[sources[index]]
            distance = key.mesh.transformed(matrices[index]).intersect_ray(ray, view.is_2d)
            if distance < math.inf and not _is_transparent_at(key.mesh, node, matrices[index], ray):
                yield (-float(drawn.draw_order[node.pose_slot]) if view.is_2d else distance), node


def within_bounding_sphere(mesh: Mesh, matrices: Array, view: View, ray: Ray, pixels: float) -> Array:
    centres = matrices[:, :3, :3] @ mesh.bounds.mean(axis=0) + matrices[:, :3, 3]
    radii = np.linalg.norm(np.abs(matrices[:, :3, :3]) @ np.ptp(mesh.bounds, axis=0) / 2, axis=1)
    radii += pixels * np.abs(view.pixel_sizes(centres))
    return np.flatnonzero(np.linalg.norm(np.cross(centres - ray.origin, ray.direction), axis=1) <= radii)


def _is_transparent_at(mesh: Mesh, node: Node, matrix: Array, ray: Ray) -> bool:
    """Returns whether the ray hits a transparent part of a sprite, or an empty cell. A label has no such gaps."""
    if not isinstance(mesh, SpriteQuad | TileMesh) or not node.has_real_size:
        return False
    return mesh.is_transparent_at(transform_points(np.linalg.pinv(matrix), ray.origin))
