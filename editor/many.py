"""The inspector's rows for several nodes at once."""

import dataclasses
from collections.abc import Sequence

from editor.access import MIXED
from editor.rows import Row, rows_of
from editor.values import in_effect, written
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING
from runtime.scene.containers import Variant
from runtime.scene.jsontext import Json


def shared_rows(nodes: Sequence[Node]) -> list[Row]:
    """Returns the rows that all the nodes have. Values, or components of vectors, that differ are MIXED."""
    tree = nodes[-1].tree
    samples = {_sort_of(node): node for node in nodes}
    others = [{_likeness(row) for row in rows_of(tree, node)} for node in samples.values()]
    shared = []
    for row in rows_of(tree, nodes[-1]):
        if not row.is_shareable or not all(_likeness(row) in rows for rows in others):
            continue
        values = [in_effect(tree, node, row.address) for node in nodes]
        if any(value is MISSING for value in values):
            continue
        is_set = not row.declared.required and any(written(tree, node, row.address) is not MISSING for node in nodes)
        shared.append(dataclasses.replace(row, value=_merged(row, values), can_reset=is_set, is_override=False))
    return shared


def _sort_of(node: Node) -> object:
    """Returns a key that is equal for nodes that have practically the same rows."""
    variants = (node.values.get(name) for name in ("mesh", "type"))
    return type(node), node.script, node.values.get("collider", {}).get("shape"), *variants


def _likeness(row: Row) -> object:
    return row.address, type(row.declared), row.declared.unit, row.parts, row.is_switch


def _merged(row: Row, values: list[Json]) -> Json:
    if row.is_switch:
        values = list(map(bool, values))
    elif isinstance(row.declared, Variant):
        return values[-1] if len({value.get(row.declared.tag) for value in values}) == 1 else MIXED
    elif row.parts:
        return [parts[0] if len(set(parts)) == 1 else MIXED for parts in zip(*values, strict=False)]
    return values[-1] if all(value == values[-1] for value in values) else MIXED
