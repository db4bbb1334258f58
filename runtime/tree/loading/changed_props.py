"""Reads only the props that an edit has changed, which is several times quicker than reading the whole node."""

from collections.abc import Iterator

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import NodeSource, props_key
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_address import MISSING, Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.loading.node_reader import PROP_ALIASES


def changed_plain_props(node: Node, key: str, old: Json, source: NodeSource | None = None) -> Values | None:
    """Returns the values of the props that differ from the JSON `old`, with MISSING for those that were removed.

    It returns None if the whole node must be read again: when `key` does not hold its props, when a changed prop has
    or had a diagnostic or a reference, or when another layer or an alias may decide its value. A caller that gives
    another `source` than the node's own must look at the other layers itself.
    """
    raw, _, old_diagnostics = source or node.sources[0]
    old, new = {} if old is MISSING else old, raw.get(key, {})
    if key != props_key(raw) or not (isinstance(old, dict) and isinstance(new, dict)):
        return None
    values, diagnostics = {}, Diagnostics()
    for name in old | new:
        value = new.get(name, MISSING)
        if name in PROP_ALIASES:
            return None
        if value is old.get(name, MISSING):
            continue
        field = node.fields.get(name)
        if not field or (value is MISSING and node.is_instance and not source):
            return None
        values[name] = value if value is MISSING else field.read(value, (key, name), diagnostics)
    if diagnostics or (
        old_diagnostics and any(len(at) < 2 or at[1] in values for at in _addresses_in(old_diagnostics))
    ):
        return None
    return values


def _addresses_in(diagnostics: Diagnostics) -> Iterator[Address]:
    yield from (it.address for it in diagnostics.entries)
    yield from (it.address for it in diagnostics.references)
    yield from (address for _, address in diagnostics.incanto_unsupported)
