"""Commands that group, ungroup, align, distribute and hide nodes."""

from collections.abc import Sequence

import numpy as np

from editor.access import Refused
from editor.paths import paths_kept
from editor.placement import local_position, shift_by
from editor.structure import insert, movable, move_under, step_label
from editor.values import inherited, write
from editor.workspace import Workspace
from runtime.geometry.free_camera import enclosing
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.nodes.spatial import Node2D, Node3D
from runtime.scene.addresses import MISSING

GROUP_TYPES = (Node, Node2D, Node3D)


def is_group(node: Node) -> bool:
    return type(node) in GROUP_TYPES and not node.has_prefab


def group_at(workspace: Workspace) -> Node:
    """Returns the parent for new nodes: the plain group nearest the selection, since bodies are seldom nested."""
    root = workspace.tree.root
    start = workspace.selection.primary or root
    return next(filter(is_group, start.lineage()), root)


def group(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """Puts the nodes under a new parent, which is at their centre and takes the first node's position in the tree."""
    chosen = set(movable(nodes, "grouped"))
    dimension = workspace.tree.dimension
    members = [node for node in workspace.tree.root.walk() if node in chosen]
    first = next(it for it in members[0].lineage() if it.parent and all(it.parent in m.lineage() for m in members))
    assert first.parent
    centre = np.mean([member.world_matrix[:3, 3] for member in members], axis=0)
    position = local_position(first.parent, centre, dimension)
    raw = {"name": "Group", "type": f"Node{dimension}D", "uid": "", "props": {"position": position}}
    with workspace.document.begin(step_label("Group", members)) as transaction, paths_kept(workspace.tree, transaction):
        group_node = insert(workspace, transaction, raw, first.parent, workspace.document.place_of(first.key.handle)[1])
        move_under(transaction, members, group_node)
    workspace.selection.set([group_node])


def ungroupable(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if is_group(node) and node.parent and node.children and not node.script]


def ungroup(workspace: Workspace, nodes: Sequence[Node]) -> None:
    groups = movable(ungroupable(nodes), "ungrouped")
    children = []
    with workspace.selection.set_aside(), workspace.document.begin(step_label("Ungroup", groups)) as transaction:
        for group_node in groups:
            assert group_node.parent
            children += group_node.children
            with paths_kept(workspace.tree, transaction):
                move_under(transaction, group_node.children.copy(), group_node.parent, before=group_node)
            transaction.remove(group_node.key.handle)
    workspace.selection.set(children)


def align(workspace: Workspace, nodes: Sequence[Node], axis: int, share: float) -> None:
    """Aligns the nodes' minimum sides at a `share` of 0, their centres at 0.5, and their maximum sides at 1."""
    roots, spans = _spans(workspace, nodes, axis, fewest=2)
    weights = np.array([1 - share, share])
    target = np.array([spans.min(), spans.max()]) @ weights
    _shift(workspace, "Align", roots, axis, target - spans @ weights)


def distribute(workspace: Workspace, nodes: Sequence[Node], axis: int) -> None:
    """Makes the gaps between the nodes equal. The first and last nodes do not move."""
    roots, spans = _spans(workspace, nodes, axis, fewest=3)
    order = np.argsort(spans.mean(axis=1), kind="stable")
    spans, widths = spans[order], np.ptp(spans[order], axis=1)
    gap = (spans[-1, 1] - spans[0, 0] - widths.sum()) / (len(roots) - 1)
    starts = spans[0, 0] + np.cumsum(widths + gap) - widths - gap
    _shift(workspace, "Distribute", [roots[index] for index in order], axis, starts - spans[:, 0])


def toggle_hidden(workspace: Workspace, nodes: Sequence[Node]) -> None:
    nodes = [node for node in nodes if "visible" in node.fields]
    visible = not any(node.get("visible") for node in nodes)
    with workspace.document.begin(step_label("Show" if visible else "Hide", nodes)) as transaction:
        for node in nodes:
            is_default = visible and inherited(node, ("props", "visible")) is MISSING
            write(transaction, node, ("props", "visible"), MISSING if is_default else visible)


def _spans(workspace: Workspace, nodes: Sequence[Node], axis: int, fewest: int) -> tuple[list[Node], Array]:
    roots: list[Node] = list(workspace.posable(nodes))
    if len(roots) < fewest:
        raise Refused(f"Select at least {fewest} nodes that can be moved.")
    return roots, np.array([enclosing(workspace.stage.boxes([root]))[:, axis] for root in roots])


def _shift(workspace: Workspace, verb: str, roots: list[Node], axis: int, distances: Array) -> None:
    with workspace.document.begin(step_label(verb, roots)) as transaction:
        for root, distance in zip(roots, distances, strict=True):
            shift_by(transaction, [root], np.eye(3)[axis] * distance)
