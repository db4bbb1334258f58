"""The inspector's rows for several nodes at once."""

import dataclasses
import functools
from collections.abc import Sequence

from diorama.editor.document.property_layers import effective_value, stored_props_of, stored_value
from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.rows import InspectorRow, is_switched_on, rows_of
from diorama.editor.inspector.shown_properties import properties_of_nodes
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP
from diorama.runtime.scene.fields.containers import Variant
from diorama.runtime.scene.fields.custom_properties import CustomProperties
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.json_address import MISSING, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.scene_tree import tree_of


def shared_rows(nodes: Sequence[Node]) -> list[InspectorRow]:
    """Returns the rows that all the nodes have. Values, or components of vectors, that differ are MIXED."""
    tree = tree_of(nodes[-1])
    samples = {_row_layout_key(node): node for node in nodes}
    others = [{_row_key(row) for row in rows_of(tree, node)} for node in samples.values()]
    values_of = functools.cache(functools.partial(_values_of_prop, nodes))
    stored_props = [props for node in nodes if isinstance(props := stored_props_of(node), dict)]
    stored_names = set().union(*stored_props)
    stored_of = functools.cache(lambda name: _one_if_uniform([it[name] for it in stored_props if name in it]))
    unlike = {_groups_and_script_key(node): node for node in nodes}.values()
    shared: list[InspectorRow] = []
    for row in rows_of(tree, nodes[-1]):
        if not row.supports_multi_edit or not all(_row_key(row) in rows for rows in others):
            continue
        if shared and shared[-1].address == row.address and shared[-1].value is MIXED:
            continue  # a toggle's Range or Lift, which the nodes that are switched off lack
        if isinstance(row.definition, CustomProperties):
            shared.append(dataclasses.replace(row, value=properties_of_nodes(nodes)))
            continue
        if row.address[0] == "props":
            name, inside = row.address[1], row.address[2:]
            values = [value_at(it, inside) for it in values_of(name)] if inside else values_of(name)
            is_stored = name in stored_names and any(value_at(it, inside) is not MISSING for it in stored_of(name))
        else:
            values = [effective_value(tree, node, row.address) for node in unlike]
            is_stored = any(stored_value(tree, node, row.address) is not MISSING for node in unlike)
        if not any(value is MISSING for value in values):
            can_reset = is_stored and not row.definition.required
            shared.append(
                dataclasses.replace(row, value=_merged_value(row, values), can_reset=can_reset, is_override=False)
            )
    return shared


def _values_of_prop(nodes: Sequence[Node], name: str) -> list[Json]:
    try:
        return _one_if_uniform([node.get(name) for node in nodes])
    except KeyError:
        return [MISSING]


def _one_if_uniform(values: list[Json]) -> list[Json]:
    """Returns just one of the values if they all agree, so that the rows of their parts need not compare them."""
    is_uniform = values.count(values[-1]) == len(values) and len(set(map(type, values))) == 1  # since False == 0
    return values[-1:] if is_uniform else values


def _row_layout_key(node: Node) -> object:
    """Returns a key that is equal for nodes that have practically the same rows."""
    values = node.values
    kinds = values.get("collider", {}).get("shape"), values.get("mesh"), values.get("shape"), values.get("type")
    return type(node), node.script, kinds, bool(values.get(MATERIAL_FILE_PROP))


def _groups_and_script_key(node: Node) -> object:
    """Returns a key that is equal for nodes that have the same groups and no script."""
    return node if node.script else (node.groups, "groups" in node.sources[0].raw)


def _row_key(row: InspectorRow) -> object:
    kind = Vector if row.address == ("props", "size") else type(row.definition)  # a box's size is a solid's too
    behavior = row.section if row.address[0] == "script" else ""
    return row.address, kind, row.definition.unit, row.parts, row.is_toggle, behavior


def _merged_value(row: InspectorRow, values: list[Json]) -> Json:
    if row.is_toggle:
        values = list(map(is_switched_on, values))
    elif isinstance(row.definition, Variant):
        return values[-1] if len({value.get(row.definition.tag) for value in values}) == 1 else MIXED
    elif isinstance(row.definition, Number):
        values = [0 if value is True else value for value in values]  # a snapToGround of true is a Lift of 0
    elif row.parts:
        return [parts[0] if len(set(parts)) == 1 else MIXED for parts in zip(*values, strict=False)]
    return values[-1] if all(same_value(value, values[-1]) for value in values) else MIXED
