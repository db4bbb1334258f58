"""Picks a cut by its opening, although it draws nothing."""

import math

import numpy as np

from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.solids.specs import opening_outline
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import StaticBody, body_of
from diorama.runtime.nodes.solids.solid import Cut3D, Solid3D
from diorama.runtime.tree.drawing.mesh_picking import Hits
from diorama.runtime.tree.scene_tree import SceneTree


def cut_hits(tree: SceneTree, ray: Ray, nearest: tuple[float, Node] | None) -> Hits:
    """Hits the cuts that the ray passes through. They give way to the `nearest` other hit, unless that is scenery."""
    if not (cuts := tree.of_type(Cut3D)):
        return
    matrices = tree.poses.matrices[[it.pose_slot for it in cuts]]
    sizes = np.array([it.size for it in cuts]) * np.linalg.norm(matrices[:, :3, :2], axis=1)
    passes = np.linalg.norm(np.cross(matrices[:, :3, 3] - ray.origin, ray.direction), axis=1)
    least = nearest[0] + 1e-3 if nearest and not _is_scenery(nearest[1]) else 0.0
    for index in np.flatnonzero(passes < np.linalg.norm(sizes, axis=1) + 2):  # its wall may be some way off
        cut = cuts[index]
        is_shown = not any(it.hides_subtree for it in cut.self_and_ancestors())
        if is_shown and (distance := _distance_to_opening(cut, matrices[index], ray)) < math.inf:
            yield max(distance - 1e-3, least), cut


def _is_scenery(node: Node) -> bool:
    if isinstance(node, Solid3D):
        return node.shape != "stairs"
    return isinstance(body_of(node), StaticBody)


def _distance_to_opening(cut: Cut3D, matrix: Array, ray: Ray) -> float:
    inverse = np.linalg.pinv(matrix)
    origin, direction = transform_points(inverse, ray.origin), inverse[:3, :3] @ ray.direction
    if abs(direction[2]) < 1e-9:
        return math.inf
    outline = opening_outline(cut.shape, *cut.spec.size)
    for distance in sorted((end - origin[2]) / direction[2] for end in cut.span or (0.0,)):
        point = (origin + direction * distance)[:2]
        if distance > 0 and (polygons.cross(np.roll(outline, -1, axis=0) - outline, point - outline) >= 0).all():
            return float(distance)
    return math.inf
