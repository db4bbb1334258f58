"""The rows of a block's mesh, which the inspector shows on the block itself."""

import dataclasses
from collections.abc import Sequence

from diorama.editor.inspector.multi_edit import shared_rows
from diorama.editor.inspector.rows import UNUSED_SECTION, InspectorRow, after_behaviors, rows_of
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody
from diorama.runtime.nodes.visual.meshes import ColorRect2D, GeometryInstance, MaterialNode3D
from diorama.runtime.tree.scene_tree import tree_of

_SIZED_VISUALS = (MaterialNode3D, ColorRect2D)
_TITLES = {3: "Mesh", 2: "Rectangle"}


def visual_child(node: Node) -> Node | None:
    """Returns the mesh, solid or rectangle of a body that has no other shape among its children."""
    if not isinstance(node, Body) or isinstance(node, GeneratedShapeBody):
        return None
    drawn = [it for it in node.children if isinstance(it, (*_SIZED_VISUALS, GeometryInstance))]
    is_alone = len(drawn) == 1 and isinstance(drawn[0], _SIZED_VISUALS) and not isinstance(drawn[0], Body)
    return drawn[0] if is_alone else None


def visuals_of_blocks(nodes: Sequence[Node]) -> list[Node]:
    """Returns what draws each node, if some are blocks and the rest are meshes themselves. Otherwise it is empty."""
    children = [visual_child(node) for node in nodes]
    visuals = [child or node for child, node in zip(children, nodes, strict=True)]
    is_shown = any(children) and all(isinstance(it, _SIZED_VISUALS) for it in visuals)
    return list(dict.fromkeys(visuals)) if is_shown else []


def with_visual_rows(rows: list[InspectorRow], visuals: Sequence[Node]) -> list[InspectorRow]:
    """Returns a selection's rows with those of its `visuals_of_blocks` after the transform and the behaviours."""
    if not visuals:
        return rows
    last, tree = visuals[-1], tree_of(visuals[-1])
    common = (Node3D if tree.dimension == 3 else Node2D).fields
    added = [
        dataclasses.replace(
            row, section=_TITLES[tree.dimension] if row.section == last.type_name else row.section, is_of_visual=True
        )
        for row in (shared_rows(visuals) if visuals[1:] else rows_of(tree, last))
        if row.address[0] == "props" and row.address[1] not in common and row.section != UNUSED_SECTION
    ]
    return after_behaviors(rows, added)
