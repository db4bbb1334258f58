"""Converts a behaviour's waypoints to and from world space. They are stored in the space of the moved node's parent."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from editor.placement import local_position, merged, world_matrix
from editor.transaction import Transaction
from editor.values import in_effect, write
from runtime.behaviors.measures import Place
from runtime.geometry.rotations import Array, in_3d, transform_points
from runtime.nodes.node import Node
from runtime.scene.addresses import Address, as_json
from runtime.scene.containers import ListOf
from runtime.scene.jsontext import Json


def in_world(node: Node, points: Sequence[Sequence[float]]) -> Array:
    return transform_points(world_matrix(_space(node)), np.array(list(map(in_3d, points)), float))


def as_place(node: Node, point: Array) -> Json:
    return local_position(_space(node), point, node.tree.dimension)


@contextmanager
def routes_kept(transaction: Transaction, roots: Iterable[Node]) -> Iterator[None]:
    """Keeps the world positions of the nodes' waypoints while the block reparents the nodes."""
    nodes = [node for root in roots for node in (root, *root.children) if node.script and not node.key.inner]
    points = {
        (it, address): in_world(it, [in_effect(it.tree, it, address)])[0] for it in nodes for address in _places(it)
    }
    yield
    for (node, address), point in points.items():
        old = as_json(in_effect(node.tree, node, address))
        if (new := merged(as_place(node, point), old, node.tree.dimension)) != old:
            write(transaction, node, address, new)


def _places(node: Node) -> Iterator[Address]:
    if not node.behavior:
        return
    for name, field in node.behavior.props(node.tree.dimension).fields.items():
        if isinstance(field, Place):
            yield ("script", "props", name)
        elif isinstance(field, ListOf) and isinstance(field.item, Place):
            yield from (("script", "props", name, index) for index in range(len(node.script_values[name])))


def _space(node: Node) -> Node | None:
    moved = node.parent if node.script_values.get("moveParent") and node.parent else node
    return moved.parent
