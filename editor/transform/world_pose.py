"""Converts world-space poses into a node's position, rotation and scale props."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from diorama.editor.document.transaction import Transaction

_DECIMALS = {3: 4, 2: 2}


def world_matrix(node: Node | None) -> Array:
    return node.world_matrix if node else np.eye(4)


def local_position(parent: Node | None, world: Array, dimension: int) -> Json:
    matrix = world_matrix(parent)
    return round_for_file((np.linalg.pinv(matrix[:3, :3]) @ (world - matrix[:3, 3]))[:dimension], dimension)


def to_rigid_local(node: Node | None, world: Array, dimension: int = 0) -> Json:
    """Converts a world point to a node's local space as physics sees it, which ignores scale."""
    pose = node.tree.poses.rigid[node.pose_slot] if node else np.array([0, 0, 0, *rotations.IDENTITY])
    dimension = node.tree.dimension if node else dimension
    return round_for_file(rotations.rotate(rotations.inverse(pose[3:]), world - pose[:3])[:dimension], dimension)


def topmost_spatials(node: Node) -> list[Spatial]:
    """Returns the node, or if it has no transform, its nearest descendants that have one."""
    if isinstance(node, Spatial):
        return [node]
    return [spatial for child in node.children if not child.key.inner for spatial in topmost_spatials(child)]


def round_for_file(value: Array | Json, dimension: int = 3) -> Json:
    """Rounds a value to the precision that is written to scene files."""
    return as_json(np.asarray(value, dtype=float).tolist(), _DECIMALS[dimension])


def keep_unchanged_digits(new: Json, old: Json, dimension: int) -> Json:
    """Returns `new`, but keeps each old component that differs from it only by rounding."""
    if isinstance(new, list):
        return [keep_unchanged_digits(part, kept, dimension) for part, kept in zip(new, old, strict=True)]
    return as_json(old) if abs(new - old) <= 0.6 * 10 ** -_DECIMALS[dimension] else new


def set_transform_prop(transaction: Transaction, node: Node, prop: str, value: Json) -> None:
    """Writes a position, rotation or scale, unless it already has that value."""
    value = keep_unchanged_digits(value, node.get(prop), node.tree.dimension)
    if value != as_json(node.get(prop)):
        write_value(transaction, node, ("props", prop), value)


def translate_nodes(transaction: Transaction, nodes: Iterable[Node], offset: Array) -> None:
    """Moves the nodes by an offset in world space."""
    for node in [spatial for root in nodes for spatial in topmost_spatials(root)]:
        position = local_position(node.parent, node.world_matrix[:3, 3] + offset, node.tree.dimension)
        set_transform_prop(transaction, node, "position", position)


@contextmanager
def keep_world_poses(transaction: Transaction, nodes: Iterable[Node]) -> Iterator[None]:
    """Keeps the nodes' world poses, whatever the block does to their ancestors."""
    matrices = {spatial: spatial.world_matrix for node in nodes for spatial in topmost_spatials(node)}
    yield
    for spatial, matrix in matrices.items():
        set_world_pose(transaction, spatial, matrix)


def set_world_pose(transaction: Transaction, node: Spatial, matrix: Array) -> None:
    """Sets a node's world pose as closely as possible.

    A node cannot store the shear that a rotated, non-uniformly scaled parent causes.
    """
    for name, value in pose_props(type(node), relative_matrix(world_matrix(node.parent), matrix), like=node).items():
        set_transform_prop(transaction, node, name, value)


def pose_props(node_type: type[Spatial], local: Array, like: Spatial | None = None) -> dict[str, Json]:
    """Decomposes a matrix into position, rotation and scale, choosing the values nearest to those of `like`."""
    assert node_type.dimension
    linear = local[:3, :3]
    signs = np.copysign(1, rotations.in_3d(like.scale, 1)) if like else np.ones(3)
    if np.linalg.det(linear * signs) < 0:
        signs[0] *= -1
    props = {"position": round_for_file(local[: node_type.dimension, 3], node_type.dimension)}
    if abs(np.linalg.det(linear)) > 1e-12:
        basis = rotations.nearest_rotation(linear * signs)
        rotation = node_type.rotation_prop_from_matrix(basis, like.get("rotation") if like else None)
        props["rotation"] = round_for_file(rotation, node_type.dimension)
        props["scale"] = round_for_file((np.linalg.norm(linear, axis=0) * signs)[: node_type.dimension])
    return props


def relative_matrix(parent: Array, matrix: Array) -> Array:
    inverse = np.linalg.pinv(parent[:3, :3])
    local = np.eye(4)
    local[:3, :3] = inverse @ matrix[:3, :3]
    local[:3, 3] = inverse @ (matrix[:3, 3] - parent[:3, 3])
    return local
