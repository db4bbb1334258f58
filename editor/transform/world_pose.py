"""Converts world-space poses into a node's position, rotation and scale props."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.document.property_layers import write_props, write_value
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
    return as_json(old) if abs(new - old) <= _rounding_error(dimension) else new


def _rounding_error(dimension: int) -> float:
    return 0.6 / 10.0 ** _DECIMALS[dimension]


def set_transform_prop(transaction: Transaction, node: Node, prop: str, value: Json) -> None:
    """Writes a position, rotation or scale, unless it already has that value."""
    value = keep_unchanged_digits(value, node.get(prop), node.tree.dimension)
    if value != as_json(node.get(prop)):
        write_value(transaction, node, ("props", prop), value)


def world_matrices(nodes: Sequence[Node]) -> Array:
    """Returns the world matrix of each node. Read them all before writing any, since each write makes them stale."""
    return nodes[0].tree.poses.matrices[[node.pose_slot for node in nodes]]


class WorldPositions:
    """Moves many nodes to points in world space. None may be under another, and their parents must not move."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._dimension = nodes[0].tree.dimension
        self.start = world_matrices(nodes)[:, :3, 3]  # where they are in the world now
        self._start_props = self._props = np.array([node.get("position") for node in nodes], dtype=float)
        parents = {parent: index for index, parent in enumerate(dict.fromkeys(node.parent for node in nodes))}
        matrices = np.array([world_matrix(parent) for parent in parents])
        parent_indices = [parents[node.parent] for node in nodes]
        self._parent_origins = matrices[parent_indices, :3, 3]
        self._parent_inverses = np.linalg.pinv(matrices[:, :3, :3])[parent_indices]

    def are_at_start(self, points: Array) -> bool:
        return np.array_equal(self._props_for(points), self._start_props)

    def move_to(self, transaction: Transaction, points: Array) -> None:
        """Writes the position of each node whose position changes."""
        props = self._props_for(points)
        is_changed = (props != self._props).any(axis=1)
        self._props = props
        nodes = itertools.compress(self._nodes, is_changed.tolist())
        values = [[int(part) if part.is_integer() else part for part in row] for row in props[is_changed].tolist()]
        write_props(transaction, "position", dict(zip(nodes, values, strict=True)))

    def rolled_back(self) -> None:
        """Call this when the transaction has put the nodes back at the start."""
        self._props = self._start_props

    def _props_for(self, points: Array) -> Array:
        local = np.einsum("nij,nj->ni", self._parent_inverses, points - self._parent_origins)
        rounded = local[:, : self._dimension].round(_DECIMALS[self._dimension])
        is_unchanged = np.abs(rounded - self._start_props) <= _rounding_error(self._dimension)
        return np.where(is_unchanged, self._start_props, rounded)


def translate_nodes(transaction: Transaction, nodes: Sequence[Node], offsets: Array) -> None:
    """Moves the nodes by one offset in world space, or each by its own."""
    moves = {
        spatial: offset
        for node, offset in zip(nodes, np.broadcast_to(offsets, (len(nodes), 3)), strict=True)
        for spatial in topmost_spatials(node)
    }
    if moves:
        positions = WorldPositions(list(moves))
        with transaction.batch():
            positions.move_to(transaction, positions.start + list(moves.values()))


@contextmanager
def keep_world_poses(transaction: Transaction, nodes: Iterable[Node]) -> Iterator[None]:
    """Keeps the nodes' world poses, whatever the block does to their ancestors."""
    matrices = {spatial: spatial.world_matrix for node in nodes for spatial in topmost_spatials(node)}
    yield
    set_world_poses(transaction, matrices)


def set_world_poses(transaction: Transaction, matrices: Mapping[Spatial, Array]) -> None:
    """Does `set_world_pose` for many nodes, none of which is under another."""
    if not matrices:
        return
    nodes, wanted = list(matrices), np.array(list(matrices.values()))
    is_turned = np.abs(wanted - world_matrices(nodes))[:, :3, :3].max(axis=(1, 2)) > 1e-9
    turned = {
        node: pose_props(type(node), relative_matrix(world_matrix(node.parent), matrices[node]), like=node)
        for node in itertools.compress(nodes, is_turned)
    }
    WorldPositions(nodes).move_to(transaction, wanted[:, :3, 3])
    for node, props in turned.items():
        for name in ("rotation", "scale"):
            if name in props:
                set_transform_prop(transaction, node, name, props[name])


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
