"""Scaling that physics can follow. It ignores `scale`, so a body's meshes and collider get new sizes instead."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from editor.checks.colliders import COLLIDER
from editor.checks.meshes import ROUND_AXES
from editor.placement import local_position, point_in, put, tidy
from editor.transaction import Transaction
from editor.values import write
from runtime.geometry import rotations
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body, body_of
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.nodes.shape_records import part_frame
from runtime.nodes.spatial import Spatial
from runtime.nodes.vehicle import Vehicle3D
from runtime.nodes.visuals import ColorRect2D, MeshInstance3D
from runtime.scene.addresses import Address
from runtime.scene.containers import Values

SMALLEST_FACTOR = 0.01

_ASKEW = 1e-3
_ROUND_AXES = ROUND_AXES | {"circle": [0, 1]}

Tie = tuple[set[int], str]  # axes that must scale alike, and why


def turn_of(node: Node) -> Array:
    """Its own axes in the world, as columns."""
    return rotations.to_matrix(node.tree.poses.rigid[node.slot, 3:])


class Resizer:
    """Scales along the columns of `frame`, from the nodes as they are each time that `apply` is called."""

    def __init__(self, tops: Sequence[Spatial], frame: Array) -> None:
        self._tops = tops
        self._frame = frame
        self._dimension = tops[0].tree.dimension
        self._ties = [tie for top in tops for node in top.walk() for tie in self._ties_of(node) if len(tie[0]) > 1]

    def bound(self, axes: Sequence[int]) -> tuple[list[int], str]:
        """Those axes, and any that must scale with them for it to be exact, with the reason."""
        bound, reason = set(axes), ""
        while tie := next((it for it in self._ties if it[0] & bound and it[0] - bound), None):
            bound, reason = bound | tie[0], reason or tie[1]
        names = ["XYZ"[axis] for axis in sorted(bound)]
        return sorted(bound), reason and f"{', '.join(names[:-1])} and {names[-1]} scale evenly: {reason}."

    def apply(self, transaction: Transaction, factors: Array, centre: Array) -> None:
        stretch = self._frame @ np.diag(factors) @ self._frame.T
        nodes = [node for top in self._tops for node in _touched(top)]
        places = {node: centre + stretch @ (node.world_matrix[:3, 3] - centre) for node in nodes}
        bodies: set[Node] = {node for node in nodes if isinstance(node, Body)}
        joints = [it for it in self._tops[0].tree.of_type(Joint) if not bodies.isdisjoint(it.bodies or ())]
        anchors = {joint: joint.world_anchors() for joint in joints}
        for node, place in places.items():
            own = np.linalg.norm(stretch @ turn_of(node), axis=0)
            if isinstance(node, Spatial):
                put(transaction, node, "position", local_position(node.parent, place, self._dimension))
            _resize(transaction, node, own[: self._dimension])
        for joint, points in anchors.items():
            assert joint.bodies
            if bodies.issuperset(joint.bodies):  # otherwise it stays where the other body holds it
                points = centre + (points - centre) @ stretch
                _scale(transaction, joint, ("props", "length"), joint.length, factors.max())
            for name, body, point in zip(("anchor", "targetAnchor"), joint.bodies, points, strict=True):
                put(transaction, joint, name, point_in(body, point))

    def _ties_of(self, node: Node) -> Iterator[Tie]:
        turn = self._frame.T @ turn_of(node)
        if node.visual():
            is_solid_mesh = isinstance(node, MeshInstance3D) and body_of(node) is not None
            yield from self._shape_ties(turn, node.get("mesh") if is_solid_mesh else "", f"'{node.name}'")
        if isinstance(node, Body) and node.collider.get("shape", "auto") != "auto":
            for part in node.collider.get("parts") or [node.collider]:
                within = rotations.to_matrix(np.array(part_frame(part)[1])) if part else np.eye(3)
                yield from self._shape_ties(turn @ within, part.get("shape", ""), f"the collider of '{node.name}'")

    def _shape_ties(self, turn: Array, shape: str, name: str) -> Iterator[Tie]:
        spans = [set(np.flatnonzero(np.abs(column) > _ASKEW).tolist()) for column in turn.T[: self._dimension]]
        yield from ((span, f"{name} is turned, and would shear") for span in spans)
        yield set().union(*(spans[it] for it in _ROUND_AXES.get(shape, ()) if it < self._dimension)), f"{name} is round"


def _has_size(node: Node) -> bool:
    """Whether its `size` is what changes. A round mesh with no body can be squashed by its scale."""
    if isinstance(node, MeshInstance3D):
        return node.mesh == "box" or body_of(node) is not None
    return isinstance(node, ColorRect2D)


def _scales_whole(node: Node) -> bool:
    return isinstance(node, Spatial) and not _has_size(node) and not any(isinstance(it, Body) for it in node.walk())


def _touched(node: Node) -> Iterator[Node]:
    yield node
    for child in () if _scales_whole(node) else node.children:
        yield from _touched(child)


def _resize(transaction: Transaction, node: Node, factors: Array) -> None:
    if _scales_whole(node):
        if node.children or not node.marked:
            _scale(transaction, node, ("props", "scale"), node.get("scale"), factors)
    elif _has_size(node):
        size, new = node.get("size"), node.get("size") * factors
        if isinstance(node, MeshInstance3D) and node.mesh == "capsule":
            new[1] = _straight(size[0], size[1], factors)
        _write(transaction, node, ("props", "size"), size, new)
        if isinstance(node, ColorRect2D):
            _scale(transaction, node, ("props", "cornerRadius"), node.corner_radius, factors.min())
    elif isinstance(node, Body) and node.collider:
        _resize_shape(transaction, node, COLLIDER, node.collider, factors)
    elif isinstance(node, Vehicle3D):
        for index, wheel in enumerate(node.wheels):
            for key, factor in (("position", factors), ("radius", factors[1]), ("rest", factors[1])):
                _scale(transaction, node, ("props", "wheels", index, key), wheel[key], factor)


def _resize_shape(transaction: Transaction, body: Body, at: Address, shape: Values, factors: Array) -> None:
    """`factors` are along the body's axes."""
    turn = rotations.to_matrix(np.array(part_frame(shape)[1]))[: len(factors), : len(factors)]
    own = np.linalg.norm(factors[:, None] * turn, axis=0)
    by_key = {"offset": factors, "translation": factors, "size": own, "radius": own[0], "height": own[1]}
    by_key["vertices"] = np.resize(own, len(shape.get("vertices", ())))
    for key in [key for key in by_key if key in shape]:
        if (key, shape["shape"]) == ("height", "capsule"):
            _write(transaction, body, (*at, key), shape[key], _straight(shape["radius"], shape[key], own))
        else:
            _scale(transaction, body, (*at, key), shape[key], by_key[key])
    for index, part in enumerate(shape.get("parts", ())):
        if part:
            _resize_shape(transaction, body, (*at, "parts", index), part, factors)


def _straight(radius: float, height: float, factors: Array) -> float:
    """A capsule's new length between its caps."""
    return max((height + 2 * radius) * factors[1] - 2 * radius * factors[0], 0)


def _scale(transaction: Transaction, node: Node, address: Address, old: Any, factors: Array | float) -> None:
    _write(transaction, node, address, old, np.multiply(old, factors))


def _write(transaction: Transaction, node: Node, address: Address, old: Any, new: Array | float) -> None:
    if not np.allclose(old, new):
        write(transaction, node, address, tidy(new, 3 if address[-1] == "scale" else node.tree.dimension))
