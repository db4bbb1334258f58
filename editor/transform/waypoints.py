"""Converts a behaviour's waypoints to and from world space, and between absolute and relative.

An absolute waypoint is stored in the space of the moved node's parent, and a relative one in the node's own.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.transform.world_pose import keep_unchanged_digits, round_for_file, world_matrix
from diorama.runtime.behaviors.behavior_fields import PositionField
from diorama.runtime.behaviors.motion.routes import RouteBehavior
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, in_3d, transform_points
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from diorama.editor.document.transaction import Transaction


def route_of(node: Node) -> RouteBehavior | None:
    return node.behavior if isinstance(node.behavior, RouteBehavior) else None


def route_holders(moved: Node) -> list[Node]:
    """Returns the nodes whose behaviours hold a route for this node: itself, or its children."""
    return [it for it in (moved, *moved.children) if (route := route_of(it)) and route.body is moved]


def stored_waypoints(route: RouteBehavior) -> dict[str, Array]:
    """Returns each prop that holds waypoints: one point, or a row for each."""
    return {
        name: np.array(route.get(name), float)
        for name, field in route.props(route.node.tree.dimension).fields.items()
        if isinstance(field.item if isinstance(field, ListOf) else field, PositionField) and route.get(name)
    }


def waypoints_to_world(route: RouteBehavior, points: Sequence[Sequence[float]] | Array) -> Array:
    return transform_points(_parent_matrix(route), route.in_parent_space(points))


def world_to_waypoint(route: RouteBehavior, point: Array) -> Json:
    matrix = _parent_matrix(route)
    in_parent_space = np.linalg.pinv(matrix[:3, :3]) @ (point - matrix[:3, 3])
    return _measured_from(route.route_origin(), in_parent_space, route.node.tree.dimension)


def converted_props(route: RouteBehavior, relative: bool, origin: Array | None = None) -> dict[str, Json]:
    """Returns the props that make a route relative or absolute, and leave its waypoints where they are.

    With an `origin`, a route that becomes relative is measured from that pose, and so moves from there to the node.
    """
    props: dict[str, Json] = {"relative": relative}
    dimension = route.node.tree.dimension
    if origin is None:
        origin = route.body_pose()
    for name, stored in stored_waypoints(route).items():
        points = route.in_parent_space(np.atleast_2d(stored))
        rows = [
            _measured_from(origin, it, dimension) if relative else round_for_file(it[:dimension], dimension)
            for it in points
        ]
        props[name] = rows if stored.ndim == 2 else rows[0]
    return props


def set_route_relative(
    transaction: Transaction, route: RouteBehavior, relative: bool, origin: Array | None = None
) -> None:
    """Writes the result of `converted_props`."""
    node = route.script_node
    for name, value in converted_props(route, relative, origin).items():
        write_value(transaction, node, ("script", "props", name), value)
    if not relative and not node.is_instance:  # the file then needs no extension
        write_value(transaction, node, ("script", "props", "relative"), MISSING)


@contextmanager
def keep_world_waypoints(transaction: Transaction, roots: Iterable[Node]) -> Iterator[None]:
    """Keeps the world positions of absolute waypoints while the block reparents the nodes."""
    nodes = [node for root in roots for node in (root, *root.children) if not node.key.inner]
    before = [
        (route.script_node, name, stored, waypoints_to_world(route, np.atleast_2d(stored)))
        for route in filter(None, map(route_of, nodes))
        if not route.relative
        for name, stored in stored_waypoints(route).items()
    ]
    yield
    for node, name, stored, points in before:
        route, old = route_of(node), as_json(stored.tolist())
        assert route
        rows = [world_to_waypoint(route, it) for it in points]
        if (new := keep_unchanged_digits(rows if stored.ndim == 2 else rows[0], old, node.tree.dimension)) != old:
            write_value(transaction, node, ("script", "props", name), new)


def _parent_matrix(route: RouteBehavior) -> Array:
    return world_matrix(route.body.parent if route.body else None)


def _measured_from(pose: Array, point: Array, dimension: int) -> Json:
    offset = np.subtract(in_3d(point.tolist()), pose[:3])
    return round_for_file(rotations.rotate(rotations.inverse(pose[3:]), offset)[:dimension], dimension)
