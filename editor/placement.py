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


def first_spatials(node: Node) -> list[Spatial]:
    """The node, or if it has no transform, the nearest that do under it."""
    if isinstance(node, Spatial):
        return [node]
    return [spatial for child in node.children if not child.key.inner for spatial in first_spatials(child)]


def tidy(value: Array | Json, dimension: int = 3) -> Json:
    """Rounded to what is worth having in a file."""
    return as_json(np.asarray(value, dtype=float).tolist(), _DECIMALS[dimension])


def merged(new: Json, old: Json, dimension: int) -> Json:
    """`new`, with the old value's own digits wherever only rounding tells them apart."""
    if isinstance(new, list):
        return [merged(part, kept, dimension) for part, kept in zip(new, old, strict=True)]
    return as_json(old) if abs(new - old) <= 0.6 * 10 ** -_DECIMALS[dimension] else new


def put(transaction: Transaction, node: Node, prop: str, value: Json) -> None:
    """Writes a position, rotation or scale, unless it already has that value."""
    value = merged(value, node.get(prop), node.tree.dimension)
    if value != as_json(node.get(prop)):
        write(transaction, node, ("props", prop), value)


def shift_by(transaction: Transaction, nodes: Iterable[Node], shift: Array) -> None:
    """Moves them through the world."""
    for node in [spatial for top in nodes for spatial in first_spatials(top)]:
        position = local_position(node.parent, node.world_matrix[:3, 3] + shift, node.tree.dimension)
        put(transaction, node, "position", position)


@contextmanager
def poses_kept(transaction: Transaction, nodes: Iterable[Node]) -> Iterator[None]:
    """The nodes stay where they are in the world, whatever the block does above them."""
    matrices = {spatial: spatial.world_matrix for node in nodes for spatial in first_spatials(node)}
    yield
    for spatial, matrix in matrices.items():
        set_world_pose(transaction, spatial, matrix)


def set_world_pose(transaction: Transaction, node: Spatial, matrix: Array) -> None:
    """As nearly as can be: no node can hold the shear of an unevenly scaled, turned parent."""
    for name, value in pose_props(type(node), within(world_matrix(node.parent), matrix), like=node).items():
        put(transaction, node, name, value)


def pose_props(kind: type[Spatial], local: Array, like: Spatial | None = None) -> dict[str, Json]:
    """Of the ways to spell a matrix as props, the one nearest to those of `like`."""
    assert kind.dimension
    linear, signs = local[:3, :3], np.copysign(1, rotations.in_3d(like.scale, 1)) if like else np.ones(3)
    if np.linalg.det(linear * signs) < 0:
        signs[0] *= -1
    props = {"position": tidy(local[: kind.dimension, 3], kind.dimension)}
    if abs(np.linalg.det(linear)) > 1e-12:
        turn = kind.rotation_value(rotations.nearest_rotation(linear * signs), like.get("rotation") if like else None)
        props["rotation"] = tidy(turn, kind.dimension)
        props["scale"] = tidy((np.linalg.norm(linear, axis=0) * signs)[: kind.dimension])
    return props


def within(parent: Array, matrix: Array) -> Array:
    back, local = np.linalg.pinv(parent[:3, :3]), np.eye(4)
    local[:3, :3], local[:3, 3] = back @ matrix[:3, :3], back @ (matrix[:3, 3] - parent[:3, 3])
    return local
