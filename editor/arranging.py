"""Commands that tidy several nodes at once."""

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
    """Where new things go: the plain group nearest the selection, since one body is seldom meant to be in another."""
    return next(filter(is_group, (workspace.selection.primary or workspace.tree.root).lineage()), workspace.tree.root)


def group(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """The new parent lies in the middle of them, where the first of them stood in the tree."""
    chosen, dimension = set(movable(nodes, "grouped")), workspace.tree.dimension
    members = [node for node in workspace.tree.root.walk() if node in chosen]
    first = next(it for it in members[0].lineage() if it.parent and all(it.parent in m.lineage() for m in members))
    assert first.parent
    middle = np.mean([member.world_matrix[:3, 3] for member in members], axis=0)
    position = local_position(first.parent, middle, dimension)
    raw = {"name": "Group", "type": f"Node{dimension}D", "uid": "", "props": {"position": position}}
    with workspace.document.begin(step_label("Group", members)) as transaction, paths_kept(workspace.tree, transaction):
        holder = insert(workspace, transaction, raw, first.parent, workspace.document.place_of(first.key.handle)[1])
        move_under(transaction, members, holder)
    workspace.selection.set([holder])


def ungroupable(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if is_group(node) and node.parent and node.children and not node.script]


def ungroup(workspace: Workspace, nodes: Sequence[Node]) -> None:
    groups, freed = movable(ungroupable(nodes), "ungrouped"), []
    with workspace.selection.set_aside(), workspace.document.begin(step_label("Ungroup", groups)) as transaction:
        for holder in groups:
            assert holder.parent
            freed += holder.children
            with paths_kept(workspace.tree, transaction):
                move_under(transaction, holder.children.copy(), holder.parent, before=holder)
            transaction.remove(holder.key.handle)
    workspace.selection.set(freed)


def align(workspace: Workspace, nodes: Sequence[Node], axis: int, share: float) -> None:
    """Lines up their low sides at a `share` of 0, their middles at 0.5, and their high sides at 1."""
    tops, spans = _spans(workspace, nodes, axis, fewest=2)
    weights = np.array([1 - share, share])
    _shift(workspace, "Align", tops, axis, np.array([spans.min(), spans.max()]) @ weights - spans @ weights)


def distribute(workspace: Workspace, nodes: Sequence[Node], axis: int) -> None:
    """Evens the gaps between them. The first and last stay."""
    tops, spans = _spans(workspace, nodes, axis, fewest=3)
    order = np.argsort(spans.mean(axis=1), kind="stable")
    spans, widths = spans[order], np.ptp(spans[order], axis=1)
    gap = (spans[-1, 1] - spans[0, 0] - widths.sum()) / (len(tops) - 1)
    starts = spans[0, 0] + np.cumsum(widths + gap) - widths - gap
    _shift(workspace, "Distribute", [tops[index] for index in order], axis, starts - spans[:, 0])


def toggle_hidden(workspace: Workspace, nodes: Sequence[Node]) -> None:
    nodes = [node for node in nodes if "visible" in node.fields]
    shows = not any(node.get("visible") for node in nodes)
    with workspace.document.begin(step_label("Show" if shows else "Hide", nodes)) as transaction:
        for node in nodes:
            is_default = shows and inherited(node, ("props", "visible")) is MISSING
            write(transaction, node, ("props", "visible"), MISSING if is_default else shows)


def _spans(workspace: Workspace, nodes: Sequence[Node], axis: int, fewest: int) -> tuple[list[Node], Array]:
    tops: list[Node] = list(workspace.posable(nodes))
    if len(tops) < fewest:
        raise Refused(f"Select at least {fewest} nodes that can be moved.")
    return tops, np.array([enclosing(workspace.stage.boxes([top]))[:, axis] for top in tops])


def _shift(workspace: Workspace, verb: str, tops: list[Node], axis: int, distances: Array) -> None:
    with workspace.document.begin(step_label(verb, tops)) as transaction:
        for top, distance in zip(tops, distances, strict=True):
            shift_by(transaction, [top], np.eye(3)[axis] * distance)
