"""Commands that group, ungroup, align, distribute and hide nodes."""

from collections.abc import Sequence

import numpy as np

from diorama.editor.document.node_path_updates import keep_node_paths
from diorama.editor.document.property_layers import inherited_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import (
    insert_node,
    keep_world_placement,
    move_under,
    relink,
    require_movable,
    undo_label,
)
from diorama.editor.operations.names import ChildNames
from diorama.editor.transform.surface_snap import SurfaceSnapper
from diorama.editor.transform.world_pose import local_position, translate_nodes, world_matrices
from diorama.runtime.geometry.free_camera import enclosing_box
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
from diorama.runtime.scene.json_address import MISSING

GROUP_TYPES = (Node, Node2D, Node3D)


def is_group(node: Node) -> bool:
    return type(node) in GROUP_TYPES and not node.belongs_to_prefab_instance


def default_parent(edited_scene: EditedScene) -> Node:
    """Returns the parent for new nodes: the plain group nearest the selection, since bodies are seldom nested."""
    root = edited_scene.tree.root
    start = edited_scene.selection.primary or root
    return next(filter(is_group, start.self_and_ancestors()), root)


def group(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    """Puts the nodes under a new parent, which is at their centre and takes the first node's position in the tree."""
    chosen = set(require_movable(nodes, "grouped"))
    dimension = edited_scene.tree.dimension
    members = [node for node in edited_scene.tree.root.walk() if node in chosen]
    first = next(
        it
        for it in members[0].self_and_ancestors()
        if it.parent and all(it.parent in member.self_and_ancestors() for member in members)
    )
    assert first.parent
    centre = world_matrices(members)[:, :3, 3].mean(axis=0)
    position = local_position(first.parent, centre, dimension)
    raw = {"name": "Group", "type": f"Node{dimension}D", "uid": "", "props": {"position": position}}
    with (
        edited_scene.document.begin(undo_label("Group", members)) as transaction,
        keep_node_paths(edited_scene.tree, transaction),
    ):
        group_node = insert_node(
            edited_scene, transaction, raw, first.parent, edited_scene.document.parent_and_index(first.key.handle)[1]
        )
        move_under(transaction, members, group_node)
        edited_scene.selection.set([group_node])


def ungroupable(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if is_group(node) and node.parent and node.children and not node.script]


def ungroup(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    groups = require_movable(ungroupable(nodes), "ungrouped")
    children = [child for group_node in groups for child in group_node.children]
    names = ChildNames()
    with (
        edited_scene.document.begin(undo_label("Ungroup", groups)) as transaction,
        keep_node_paths(edited_scene.tree, transaction),
        keep_world_placement(transaction, children),
    ):
        for group_node in groups:
            assert group_node.parent
            relink(transaction, group_node.children.copy(), group_node.parent, group_node, names)
            transaction.remove(group_node.key.handle)
        edited_scene.selection.set(children)


def align(edited_scene: EditedScene, nodes: Sequence[Node], axis: int, share: float) -> None:
    """Aligns the nodes' minimum sides at a `share` of 0, their centres at 0.5, and their maximum sides at 1."""
    roots, spans = _axis_extents(edited_scene, nodes, axis, fewest=2)
    weights = np.array([1 - share, share])
    target = np.array([spans.min(), spans.max()]) @ weights
    _translate_along_axis(edited_scene, "Align", roots, axis, target - spans @ weights)


def distribute(edited_scene: EditedScene, nodes: Sequence[Node], axis: int) -> None:
    """Makes the gaps between the nodes equal. The first and last nodes do not move."""
    roots, spans = _axis_extents(edited_scene, nodes, axis, fewest=3)
    order = np.argsort(spans.mean(axis=1), kind="stable")
    spans, widths = spans[order], np.ptp(spans[order], axis=1)
    gap = (spans[-1, 1] - spans[0, 0] - widths.sum()) / (len(roots) - 1)
    starts = spans[0, 0] + np.cumsum(widths + gap) - widths - gap
    _translate_along_axis(edited_scene, "Distribute", [roots[index] for index in order], axis, starts - spans[:, 0])


def toggle_hidden(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    nodes = [node for node in nodes if "visible" in node.fields]
    visible = not any(node.get("visible") for node in nodes)
    with edited_scene.document.begin(undo_label("Show" if visible else "Hide", nodes)) as transaction:
        for node in nodes:
            is_default = visible and inherited_value(node, ("props", "visible")) is MISSING
            write_value(transaction, node, ("props", "visible"), MISSING if is_default else visible)


def _axis_extents(edited_scene: EditedScene, nodes: Sequence[Node], axis: int, fewest: int) -> tuple[list[Node], Array]:
    roots: list[Node] = list(edited_scene.transformable(nodes))
    if len(roots) < fewest:
        raise EditError(f"Select at least {fewest} nodes that can be moved.")
    return roots, np.array([enclosing_box(edited_scene.stage.world_bounds([root]))[:, axis] for root in roots])


def _translate_along_axis(edited_scene: EditedScene, verb: str, roots: list[Node], axis: int, distances: Array) -> None:
    with edited_scene.document.begin(undo_label(verb, roots)) as transaction:
        translate_nodes(transaction, roots, np.outer(distances, np.eye(3)[axis]))


def drop_to_floor(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    """Drops each node onto the surface below it, lowest first, so that a stack stays a stack."""
    roots = edited_scene.transformable(nodes)
    if not roots:
        raise EditError("The selection is locked, or has no position.")
    unsupported = []
    with edited_scene.document.begin(undo_label("Drop", roots)) as transaction:
        for root in sorted(roots, key=lambda it: float(edited_scene.up @ it.world_matrix[:3, 3])):
            transaction.raise_if_cancelled()
            if (offset := SurfaceSnapper(edited_scene, [root]).offset_to_floor()) is None:
                unsupported.append(root)
            else:
                translate_nodes(transaction, [root], offset)
    if unsupported:
        raise EditError(f"There is nothing solid under '{unsupported[0].name}'.")
