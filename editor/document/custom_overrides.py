"""Which of a node's custom properties come from its prefab, and which ones the scene's own file must store."""

from diorama.runtime.nodes.core.custom_values import has_custom_properties_prop
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, overridden_by_name
from diorama.runtime.scene.json_address import MISSING, Address, as_json, value_at, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.loading.custom_layers import from_scenes_folder

CUSTOM_ADDRESS: Address = ("props", CUSTOM_PROPERTIES)


def is_custom_address(node: Node, address: Address) -> bool:
    return address[:2] == CUSTOM_ADDRESS and has_custom_properties_prop(node)


def inherited_entries(node: Node) -> Json:
    """Returns the entries that a node has from its prefabs, as the scene's file would write them, or MISSING."""
    entries = MISSING
    for layer in reversed(node.prop_layers):
        if layer.scope is not node.tree.scope and CUSTOM_PROPERTIES in layer.props:
            own = from_scenes_folder(readable_entries(layer.props[CUSTOM_PROPERTIES]), layer.scope)
            entries = overridden_by_name(entries, own)
    return as_json(entries)


def readable_entries(properties: Json) -> Values:
    return Node.custom_properties.read(properties, (), Diagnostics()) if isinstance(properties, dict) else {}


def entries_to_store(stored: Json, inherited: Json, inside: Address, value: Json) -> Json:
    """Returns what the file must hold once `value` is at the address `inside` the node's custom properties.

    That is each entry that differs from the prefab's. One that the change does not touch is stored as it was.
    """
    if not inside and value is MISSING:
        return MISSING
    stored, inherited = (it if isinstance(it, dict) else {} for it in (stored, inherited))
    before = as_json(overridden_by_name(inherited, readable_entries(stored)))
    if inside[1:] and inside[0] not in before:
        return stored or MISSING
    if value is MISSING and inside[1:] and isinstance(inside[-1], str):
        value = value_at(inherited, inside)
    own, after = {}, with_value(before, inside, value)
    vanished = [name for name in stored if name in before and name not in after]
    for name, entry in after.items():
        written_as = [name] if name in before else vanished  # an entry that is renamed is stored as it was, too
        if same := [it for it in written_as if it in stored and same_value(entry, before[it])]:
            own[name] = stored[same[0]]
        elif not same_value(entry, inherited.get(name)):
            own[name] = _unknown_keys(stored.get(name)) | _without_inherited_choices(entry, inherited.get(name))
    unreadable = {name: raw for name, raw in stored.items() if name not in readable_entries({name: raw})}
    kept = {name: raw for name, raw in unreadable.items() if name not in own and (name,) != inside}
    return own | kept or MISSING


def are_reordered(first: Json, second: Json) -> bool:
    """Returns whether two equal values hold custom properties in different orders, which equality ignores."""
    if first is second or not isinstance(first, dict):
        return False
    if isinstance(entries := first.get(CUSTOM_PROPERTIES), dict) and list(entries) != list(second[CUSTOM_PROPERTIES]):
        return True
    return any(are_reordered(value, second[key]) for key, value in first.items())


def _without_inherited_choices(entry: Values, inherited: Json) -> Values:
    """An override leaves the choices out, so that it follows when the prefab's are changed."""
    is_same = entry.get("choices") == value_at(inherited, ("choices",))
    return {key: value for key, value in entry.items() if key != "choices" or not is_same}


def _unknown_keys(raw: Json) -> Values:
    is_entry = isinstance(raw, dict) and "type" in raw
    return {key: it for key, it in raw.items() if key not in ("type", "choices", "list", "value")} if is_entry else {}
