"""Resizes nodes in a way that physics supports. Physics ignores `scale`, so meshes and colliders get new sizes."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.transform.colliders import COLLIDER_ADDRESS, ROUND_AXES
from diorama.editor.transform.solid_resize import SolidResize, holds_cuts
from diorama.editor.transform.world_pose import (
    WorldPositions,
    round_for_file,
    set_transform_prop,
    to_rigid_local,
    world_matrices,
)
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.node import Node, depth_of
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, body_of
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.nodes.physics.shape_fields import part_pose
from diorama.runtime.nodes.solids.solid import Cut3D, Solid3D
from diorama.runtime.nodes.visual.meshes import ColorRect2D, MeshInstance3D
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_address import Address

MIN_SCALE_FACTOR = 0.01

_AXIS_EPSILON = 1e-3
_ROUND_AXES = ROUND_AXES | {"circle": [0, 1]}

AxisLink = tuple[set[int], str]  # axes that must scale by the same factor, and the reason


def world_basis(node: Node) -> Array:
    """Returns a node's axes in world space, as the columns of a matrix."""
    return rotations.to_matrix(node.tree.poses.rigid[node.pose_slot, 3:])


class Resizer:
    """Scales nodes along the columns of `frame`. Each call of `apply` starts from their current state."""

    def __init__(self, roots: Sequence[Spatial], frame: Array) -> None:
        self._roots = roots
        self._frame = frame
        self._dimension = roots[0].tree.dimension
        self._axis_links = [
            link for root in roots for node in root.walk() for link in self._axis_links_of(node) if len(link[0]) > 1
        ]

    def linked_axes(self, axes: Sequence[int]) -> tuple[list[int], str]:
        """Returns the axes together with any others that must scale with them to be exact, and the reason."""
        linked = set(axes)
        reason = ""
        while link := next((it for it in self._axis_links if it[0] & linked and it[0] - linked), None):
            link_axes, link_reason = link
            linked |= link_axes
            reason = reason or link_reason
        if not reason:
            return sorted(linked), ""
        names = ["XYZ"[axis] for axis in sorted(linked)]
        return sorted(linked), f"{', '.join(names[:-1])} and {names[-1]} scale evenly: {reason}."

    def apply(self, transaction: Transaction, factors: Array, centre: Array) -> None:
        stretch = self._frame @ np.diag(factors) @ self._frame.T
        nodes = [node for root in self._roots for node in _affected_nodes(root)]
        positions = dict(zip(nodes, centre + (world_matrices(nodes)[:, :3, 3] - centre) @ stretch.T, strict=True))
        bases = rotations.to_matrix(nodes[0].tree.poses.rigid[[node.pose_slot for node in nodes], 3:])
        bodies: set[Node] = {node for node in nodes if isinstance(node, Body)}
        joints = [it for it in self._roots[0].tree.of_type(Joint) if not bodies.isdisjoint(it.bodies or ())]
        anchors = {joint: joint.world_anchors() for joint in joints}
        solids = [SolidResize(node) for node in nodes if isinstance(node, Solid3D)]
        spatials = sorted((node for node in nodes if isinstance(node, Spatial)), key=depth_of)
        for _, group in itertools.groupby(spatials, depth_of):  # parents first, since their children move with them
            level = list(group)
            WorldPositions(level).move_to(transaction, np.array([positions[node] for node in level]))
        for node, local_factors in zip(nodes, np.linalg.norm(stretch @ bases, axis=1), strict=True):
            _resize(transaction, node, local_factors[: self._dimension])
        for solid in solids:
            solid.finish(transaction)
        for joint, points in anchors.items():
            assert joint.bodies
            if bodies.issuperset(joint.bodies):  # otherwise it stays where the other body holds it
                points = centre + (points - centre) @ stretch
                _write_scaled(transaction, joint, ("props", "length"), joint.length, factors.max())
            for name, body, point in zip(("anchor", "targetAnchor"), joint.bodies, points, strict=True):
                set_transform_prop(transaction, joint, name, to_rigid_local(body, point))

    def _axis_links_of(self, node: Node) -> Iterator[AxisLink]:
        basis = self._frame.T @ world_basis(node)
        if node.visual():
            is_solid_mesh = isinstance(node, MeshInstance3D) and body_of(node) is not None
            yield from self._shape_axis_links(basis, node.get("mesh") if is_solid_mesh else "", f"'{node.name}'")
        if isinstance(node, Body) and node.collider.get("shape", "auto") != "auto":
            for part in node.collider.get("parts") or [node.collider]:
                part_basis = rotations.to_matrix(np.array(part_pose(part)[1])) if part else np.eye(3)
                yield from self._shape_axis_links(
                    basis @ part_basis, part.get("shape", ""), f"the collider of '{node.name}'"
                )

    def _shape_axis_links(self, basis: Array, shape: str, name: str) -> Iterator[AxisLink]:
        spans = [set(np.flatnonzero(np.abs(column) > _AXIS_EPSILON).tolist()) for column in basis.T[: self._dimension]]
        yield from ((span, f"{name} is turned, and would shear") for span in spans)
        round_spans = [spans[axis] for axis in _ROUND_AXES.get(shape, ()) if axis < self._dimension]
        yield set().union(*round_spans), f"{name} is round"


def resize_collider(transaction: Transaction, body: Body, stretch: Array) -> None:
    """Resizes only a body's collider. `stretch` is a matrix in world space."""
    factors = np.linalg.norm(stretch @ world_basis(body), axis=0)[: body.tree.dimension]
    _resize_shape(transaction, body, COLLIDER_ADDRESS, body.collider, factors)


def _has_size(node: Node) -> bool:
    """Returns whether resizing changes the node's `size`. A round mesh with no body uses its scale instead."""
    if isinstance(node, MeshInstance3D):
        return node.mesh == "box" or body_of(node) is not None
    return isinstance(node, ColorRect2D | Solid3D | Cut3D)


def _uses_scale_prop(node: Node) -> bool:
    return isinstance(node, Spatial) and not _has_size(node) and not any(isinstance(it, Body) for it in node.walk())


def _affected_nodes(node: Node) -> Iterator[Node]:
    yield node
    if not _uses_scale_prop(node):
        for child in node.children:
            if not holds_cuts(child):
                yield from _affected_nodes(child)


def _resize(transaction: Transaction, node: Node, factors: Array) -> None:
    if _uses_scale_prop(node):
        if node.children or not node.shows_viewport_icon:
            _write_scaled(transaction, node, ("props", "scale"), node.get("scale"), factors)
    elif _has_size(node):
        size = node.get("size")
        new = size * factors[: len(size)]
        if isinstance(node, MeshInstance3D) and node.mesh == "capsule":
            new[1] = _capsule_mid_height(size[0], size[1], factors)
        _write_if_changed(transaction, node, ("props", "size"), size, new)
        if isinstance(node, ColorRect2D):
            _write_scaled(transaction, node, ("props", "cornerRadius"), node.corner_radius, factors.min())
    elif isinstance(node, Body) and node.collider:
        _resize_shape(transaction, node, COLLIDER_ADDRESS, node.collider, factors)
    elif isinstance(node, Vehicle3D):
        for index, wheel in enumerate(node.wheels):
            for key, factor in (("position", factors), ("radius", factors[1]), ("rest", factors[1])):
                _write_scaled(transaction, node, ("props", "wheels", index, key), wheel[key], factor)


def _resize_shape(transaction: Transaction, body: Body, address: Address, shape: Values, factors: Array) -> None:
    """Resizes a collider shape and its parts. `factors` are along the body's axes."""
    basis = rotations.to_matrix(np.array(part_pose(shape)[1]))[: len(factors), : len(factors)]
    local_factors = np.linalg.norm(factors[:, None] * basis, axis=0)
    by_key = {
        "offset": factors,
        "translation": factors,
        "size": local_factors,
        "radius": local_factors[0],
        "height": local_factors[1],
    }
    by_key["vertices"] = np.resize(local_factors, len(shape.get("vertices", ())))
    for key in [key for key in by_key if key in shape]:
        if shape["shape"] == "capsule" and key == "height":
            height = _capsule_mid_height(shape["radius"], shape[key], local_factors)
            _write_if_changed(transaction, body, (*address, key), shape[key], height)
        else:
            _write_scaled(transaction, body, (*address, key), shape[key], by_key[key])
    for index, part in enumerate(shape.get("parts", ())):
        if part:
            _resize_shape(transaction, body, (*address, "parts", index), part, factors)


def _capsule_mid_height(radius: float, height: float, factors: Array) -> float:
    """Returns a resized capsule's height between its caps."""
    return max((height + 2 * radius) * factors[1] - 2 * radius * factors[0], 0)


def _write_scaled(transaction: Transaction, node: Node, address: Address, old: Any, factors: Array | float) -> None:
    _write_if_changed(transaction, node, address, old, np.multiply(old, factors))


def _write_if_changed(transaction: Transaction, node: Node, address: Address, old: Any, new: Array | float) -> None:
    pairs = zip(np.ravel(old).tolist(), np.ravel(new).tolist(), strict=True)
    if not all(math.isclose(first, second, rel_tol=1e-5, abs_tol=1e-8) for first, second in pairs):
        write_value(
            transaction, node, address, round_for_file(new, 3 if address[-1] == "scale" else node.tree.dimension)
        )
