"""Converts a behaviour's waypoints to and from world space. They are stored in the space of the moved node's parent."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from diorama.editor.document.property_layers import effective_value, write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.transform.world_pose import keep_unchanged_digits, local_position, world_matrix
from diorama.runtime.behaviors.behavior_fields import PositionField
from diorama.runtime.geometry.rotations import Array, in_3d, transform_points
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.json_address import Address, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.scene_tree import tree_of


def waypoints_to_world(node: Node, points: Sequence[Sequence[float]]) -> Array:
    return transform_points(world_matrix(_waypoint_space(node)), np.array(list(map(in_3d, points)), float))


def world_to_waypoint(node: Node, point: Array) -> Json:
    return local_position(_waypoint_space(node), point, node.tree.dimension)


@contextmanager
def keep_world_waypoints(transaction: Transaction, roots: Iterable[Node]) -> Iterator[None]:
    """Keeps the world positions of the nodes' waypoints while the block reparents the nodes."""
    nodes = [node for root in roots for node in (root, *root.children) if node.script and not node.key.inner]
    points = {
        (it, address): waypoints_to_world(it, [effective_value(tree_of(it), it, address)])[0]
        for it in nodes
        for address in _waypoint_addresses(it)
    }
    yield
    for (node, address), point in points.items():
        old = as_json(effective_value(tree_of(node), node, address))
        if (new := keep_unchanged_digits(world_to_waypoint(node, point), old, node.tree.dimension)) != old:
            write_value(transaction, node, address, new)


def _waypoint_addresses(node: Node) -> Iterator[Address]:
    if not node.behavior:
        return
    for name, field in node.behavior.props(node.tree.dimension).fields.items():
        if isinstance(field, PositionField):
            yield ("script", "props", name)
        elif isinstance(field, ListOf) and isinstance(field.item, PositionField):
            yield from (("script", "props", name, index) for index in range(len(node.script_values[name])))


def _waypoint_space(node: Node) -> Node | None:
    moved = node.parent if node.script_values.get("moveParent") and node.parent else node
    return moved.parent
