"""Measures what a 2D subtree draws."""

from collections.abc import Iterator

import numpy as np

from diorama.runtime.geometry.meshes import box_corners
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.sprites import Sprite2D


def content_bounds(top: Node) -> Array | None:
    """Returns the lowest and highest x and y that a subtree draws, in the space of its top, or None for nothing.

    A sprite counts with its transparent margins, since they are part of an image that is made to repeat.
    """
    to_top = np.linalg.pinv(top.world_matrix)
    points = [
        transform_points(to_top @ node.world_matrix, box_corners(box))[:, :2]
        for node in top.walk()
        for box in _own_boxes(node)
    ]
    return np.array([np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)]) if points else None


def _own_boxes(node: Node) -> Iterator[Array]:
    if isinstance(node, Sprite2D) and (image := node.image):
        yield np.pad((np.array([[0], [1]]) - node.anchor) * image.size, ((0, 0), (0, 1)))
    else:
        yield from (it.mesh.bounds * it.size for it in node.visuals() if not it.blend and len(it.mesh.triangles))
