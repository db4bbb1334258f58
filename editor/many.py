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
    """Those that all of them have. A value that differs is MIXED, or in a vector just the parts that do."""
    tree, samples = nodes[-1].tree, {_sort_of(node): node for node in nodes}
    others = [{_likeness(row) for row in rows_of(tree, node)} for node in samples.values()]
    shared = []
    for row in rows_of(tree, nodes[-1]):
        if row.is_shareable and all(_likeness(row) in rows for rows in others):
            values = [in_effect(tree, node, row.address) for node in nodes]
            if not any(value is MISSING for value in values):
                is_set = not row.declared.required and any(
                    written(tree, it, row.address) is not MISSING for it in nodes
                )
                shared.append(dataclasses.replace(row, value=_merged(row, values), can_reset=is_set, is_override=False))
    return shared


def _sort_of(node: Node) -> object:
    """Nodes of one sort have the same rows, near enough."""
    words = (node.values.get(name) for name in ("mesh", "type"))
    return type(node), node.script, node.values.get("collider", {}).get("shape"), *words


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
