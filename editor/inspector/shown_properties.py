"""The custom properties of one or several nodes or tiles, as one list to show."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.custom_entries import ValueType, value_type_of
from diorama.runtime.nodes.core.custom_values import custom_entries
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value


class ShownProperty(NamedTuple):
    name: str
    entry: Values  # that of the last holder that has the property
    value_type: ValueType | None  # None if the holders' types differ
    value: Json  # MIXED in each place where the holders differ
    choices: Json
    missing_count: int  # how many of the holders lack it
    is_inherited: bool  # a prefab declares it, so only its value can change here
    is_overridden: bool

    @property
    def is_list(self) -> bool:
        return "list" in self.entry


def shown_properties(
    holders: Sequence[Values], inherited: Collection[str] = (), overridden: Collection[str] = ()
) -> list[ShownProperty]:
    """Returns each property that any holder has, given the entries of each holder."""
    by_name: dict[str, list[Values]] = {}
    for entries in reversed(holders):
        for name, entry in entries.items():
            by_name.setdefault(name, []).append(entry)
    shown = []
    for name, found in by_name.items():
        unlike = found[:1] if found.count(found[0]) == len(found) else found
        is_one_type = len({(value_type_of(it), "list" in it) for it in unlike}) == 1
        choices = {it.get("choices", ()) for it in unlike}
        shown.append(
            ShownProperty(
                name,
                as_json(found[0]),
                value_type_of(found[0]) if is_one_type else None,
                _merged([it["value"] for it in unlike]),
                choices.pop() if len(choices) == 1 else MIXED,
                len(holders) - len(found),
                name in inherited,
                name in overridden,
            )
        )
    return shown


def properties_of_nodes(nodes: Sequence[Node]) -> list[ShownProperty]:
    holders = list(map(custom_entries, nodes))
    inherited: set[str] = set()
    overridden: set[str] = set()
    for node, entries in zip(nodes, holders, strict=True):
        if entries and node.belongs_to_prefab_instance:
            own, of_prefabs = _written_names(node, in_scene=True), _written_names(node, in_scene=False)
            inherited |= of_prefabs
            overridden |= own & of_prefabs
    return shown_properties(holders, inherited, overridden)


def _written_names(node: Node, in_scene: bool) -> set[str]:
    layers = (it for it in node.prop_layers if (it.scope is node.tree.scope) == in_scene)
    written = (layer.props.get(CUSTOM_PROPERTIES) for layer in layers)
    return {name for entries in written if isinstance(entries, dict) for name in entries}


def _merged(values: list[Json]) -> Json:
    if all(same_value(value, values[0]) for value in values):
        return as_json(values[0])
    if all(isinstance(value, tuple) and len(value) == len(values[0]) for value in values):
        return [_merged(list(parts)) for parts in zip(*values, strict=True)]
    return MIXED
