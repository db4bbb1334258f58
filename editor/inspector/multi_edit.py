"""The inspector's rows for several nodes at once."""

import dataclasses
from collections.abc import Sequence

from diorama.editor.document.property_layers import effective_value, stored_value
from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.rows import InspectorRow, rows_of
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.containers import Variant
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.scene_tree import tree_of


def shared_rows(nodes: Sequence[Node]) -> list[InspectorRow]:
    """Returns the rows that all the nodes have. Values, or components of vectors, that differ are MIXED."""
    tree = tree_of(nodes[-1])
    samples = {_row_layout_key(node): node for node in nodes}
    others = [{_row_key(row) for row in rows_of(tree, node)} for node in samples.values()]
    shared = []
    for row in rows_of(tree, nodes[-1]):
        if not row.supports_multi_edit or not all(_row_key(row) in rows for rows in others):
            continue
        values = [effective_value(tree, node, row.address) for node in nodes]
        if any(value is MISSING for value in values):
            continue
        is_set = not row.definition.required and any(
            stored_value(tree, node, row.address) is not MISSING for node in nodes
        )
        shared.append(dataclasses.replace(row, value=_merged_value(row, values), can_reset=is_set, is_override=False))
    return shared


def _row_layout_key(node: Node) -> object:
    """Returns a key that is equal for nodes that have practically the same rows."""
    variants = (node.values.get(name) for name in ("mesh", "type"))
    return type(node), node.script, node.values.get("collider", {}).get("shape"), *variants


def _row_key(row: InspectorRow) -> object:
    return row.address, type(row.definition), row.definition.unit, row.parts, row.is_toggle


def _merged_value(row: InspectorRow, values: list[Json]) -> Json:
    if row.is_toggle:
        values = list(map(bool, values))
    elif isinstance(row.definition, Variant):
        return values[-1] if len({value.get(row.definition.tag) for value in values}) == 1 else MIXED
    elif row.parts:
        return [parts[0] if len(set(parts)) == 1 else MIXED for parts in zip(*values, strict=False)]
    return values[-1] if all(same_value(value, values[-1]) for value in values) else MIXED
