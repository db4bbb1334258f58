"""The props and script of a resolved node, with every default filled in."""

from collections.abc import Callable, Iterator
from typing import Any

from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.scene.fields.containers import Record, Values
from diorama.runtime.scene.fields.custom_properties import CustomProperties
from diorama.runtime.scene.fields.field import Field, Fields
from diorama.runtime.scene.json_address import value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.loading.node_reader import PROP_ALIASES

_KEPT_KEYS = ("tags", "network")


class PropResolver:
    def __init__(self) -> None:
        self._defaults: dict[Field[Any], Json] = {}  # shared by every node that leaves the prop alone
        self._base_types: dict[type[Node], str] = {}

    def resolve(self, node: Node) -> Json:
        """Returns the keys to add to the node's data."""
        if type(node) not in self._base_types:
            self._base_types[type(node)] = next(it.__name__ for it in type(node).__mro__ if it in BUILT_IN_TYPES)
        return {
            "baseType": self._base_types[type(node)],
            "props": {name: self._as_json(field, node.get(name)) for name, field in node.fields.items()},
            "changedProps": list(changed_names(node.fields, node.values, node.default_of)),
            "kept": _kept_values(node),
            "script": _script(node) if node.script else None,
        }

    def _as_json(self, field: Field[Any], value: Any) -> Json:
        if value is not field.default:
            return to_json_value(value)
        if field not in self._defaults:
            self._defaults[field] = to_json_value(value)
        return self._defaults[field]


def changed_names(fields: Fields, values: Values, default_of: Callable[[str], Any] | None = None) -> Iterator[str]:
    """Yields the names of the values that have an effect and are not at their default, as `material.color`."""
    for name, value in values.items():
        field = fields.get(name)
        if not field or field.kept or same_value(value, default_of(name) if default_of else field.default):
            continue
        inner = list(changed_names(field.fields, value)) if isinstance(field, Record) else []
        if inner:
            yield from (f"{name}.{key}" for key in inner)
        elif not isinstance(field, Record) or not field.default:  # a record that is switched on by being there
            yield name


def kept_settings(fields: Fields, written: Json) -> Json:
    """Returns the settings that a file holds and Diorama does not act on, by names such as `environment.rendering`."""
    kept = {}
    for name, value in written.items():
        field = fields.get(name)
        if not field or (field.kept and not same_value(value, field.default)):
            kept[name] = to_json_value(value)
        elif isinstance(field, Record):
            kept |= {f"{name}.{key}": entry for key, entry in kept_settings(field.fields, value).items()}
    return kept


def _kept_values(node: Node) -> Json:
    """Returns what the file holds for a node and Diorama does not act on."""
    kept = {}
    for layer in reversed(node.prop_layers):
        for name, value in layer.props.items():
            field = node.fields.get(name) or node.fields.get(PROP_ALIASES.get(name, ""))
            if not field or field.kept or field.name not in node.values:
                kept[name] = value
            elif isinstance(field, CustomProperties) and (unread := _unread_entries(value, node.get(name))):
                kept[name] = unread
        kept |= {key: layer.raw[key] for key in _KEPT_KEYS if key in layer.raw}
    return to_json_value(kept)


def _unread_entries(written: Json, entries: Values) -> Json:
    """Returns the data of its own that a scene keeps under the name of the custom properties."""
    return {name: raw for name, raw in written.items() if name not in entries} if isinstance(written, dict) else written


def _script(node: Node) -> Json:
    written = next(value_at(it.raw, ("script", "props")) for it in node.sources if it.raw.get("script"))
    props = (written if isinstance(written, dict) else {}) | node.script_values
    return {"name": node.script, "props": to_json_value(props), "isKnown": node.behavior is not None}
