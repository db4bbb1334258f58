"""Turning poses in the world into a node's own props."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from editor.values import write
from runtime.geometry import rotations
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.scene.addresses import as_json
from runtime.scene.jsontext import Json

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from editor.transaction import Transaction

_DECIMALS = {3: 4, 2: 2}


def world_matrix(node: Node | None) -> Array:
    return node.world_matrix if node else np.eye(4)


def local_position(parent: Node | None, world: Array, dimension: int) -> Json:
    matrix = world_matrix(parent)
    return tidy((np.linalg.pinv(matrix[:3, :3]) @ (world - matrix[:3, 3]))[:dimension], dimension)


def point_in(node: Node | None, world: Array, dimension: int = 0) -> Json:
    """A point in a node's own space as physics has that, which is with no scale."""
    pose = node.tree.poses.rigid[node.slot] if node else np.array([0, 0, 0, *rotations.IDENTITY])
    dimension = node.tree.dimension if node else dimension
    return tidy(rotations.rotate(rotations.inverse(pose[3:]), world - pose[:3])[:dimension], dimension)


def _first_spatials(node: Node) -> list[Spatial]:
    """The node, or if it has no transform, the nearest that do under it."""
    if isinstance(node, Spatial):
        return [node]
    return [spatial for child in node.children if not child.key.inner for spatial in _first_spatials(child)]


def tidy(value: Array | Json, dimension: int = 3) -> Json:
    """Rounded to what is worth having in a file."""
    return as_json(np.asarray(value, dtype=float).tolist(), _DECIMALS[dimension])


def merged(new: Json, old: Json, dimension: int) -> Json:
    """`new`, with the old value's own digits wherever only rounding tells them apart."""
    if isinstance(new, list):
        return [merged(part, kept, dimension) for part, kept in zip(new, old, strict=True)]
    return as_json(old) if abs(new - old) <= 0.6 * 10 ** -_DECIMALS[dimension] else new


def put(transaction: Transaction, node: Spatial, prop: str, value: Json) -> None:
    """Writes a transform prop, unless it already has that value."""
    value = merged(value, node.get(prop), node.tree.dimension)
    if value != as_json(node.get(prop)):
        write(transaction, node, ("props", prop), value)


@contextmanager
def poses_kept(transaction: Transaction, nodes: Iterable[Node]) -> Iterator[None]:
    """The nodes stay where they are in the world, whatever the block does above them."""
    matrices = {spatial: spatial.world_matrix for node in nodes for spatial in _first_spatials(node)}
    yield
    for spatial, matrix in matrices.items():
        _keep_world_pose(transaction, spatial, matrix)


def _keep_world_pose(transaction: Transaction, node: Spatial, matrix: Array) -> None:
    """As nearly as can be: no node can hold the shear of an unevenly scaled, turned parent."""
    dimension = node.tree.dimension
    linear = np.linalg.pinv(world_matrix(node.parent)[:3, :3]) @ matrix[:3, :3]
    signs = np.copysign(1, rotations.in_3d(node.scale, 1))
    if np.linalg.det(linear * signs) < 0:
        signs[0] *= -1
    put(transaction, node, "position", local_position(node.parent, matrix[:3, 3], dimension))
    if abs(np.linalg.det(linear)) > 1e-12:
        turn = node.rotation_value(rotations.nearest_rotation(linear * signs), node.get("rotation"))
        put(transaction, node, "rotation", tidy(turn, dimension))
        put(transaction, node, "scale", tidy((np.linalg.norm(linear, axis=0) * signs)[:dimension]))
