"""Which properties of a node a track can drive, and reading and writing them by a track's `property`."""

from collections.abc import Iterator, Mapping
from typing import Any

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node
from diorama.runtime.scene.fields.containers import Record, Variant
from diorama.runtime.scene.fields.editable_copies import with_entries
from diorama.runtime.scene.fields.field import Field, Fields, Flag
from diorama.runtime.scene.fields.numbers import Interval, Number, Vector
from diorama.runtime.scene.fields.text import Color


def animatable_properties(node: Node) -> dict[str, Field[Any]]:
    """Returns each number, vector, colour and flag of a node and its behaviour, by the name that a track gives it."""
    found = dict(_animatable(node.fields, node, ""))
    if node.behavior:
        found.update(_animatable(node.behavior.props(node.tree.dimension).fields, node.behavior, SCRIPT_PREFIX))
    return found


def _animatable(fields: Fields, holder: Any, prefix: str) -> Iterator[tuple[str, Field[Any]]]:
    for name, field in fields.items():
        if field.kept or isinstance(field, Interval):
            continue
        if isinstance(field, Number | Vector | Color | Flag):
            yield prefix + name, field
        elif isinstance(field, Record | Variant) and isinstance(value := holder.get(name), Mapping) and value:
            record = field.cases[value[field.tag]] if isinstance(field, Variant) else field
            yield from _animatable(record.fields, value, f"{prefix}{name}.")


def split_property(node: Node, name: str) -> tuple[Node | Behavior, str, tuple[str, ...]]:
    """Returns the node or behaviour that holds a property, its prop, and the keys that lead on into that prop."""
    prop, *inner = name.removeprefix(SCRIPT_PREFIX).split(".")
    return (node.behavior if node.behavior and name.startswith(SCRIPT_PREFIX) else node), prop, tuple(inner)


def read_property(node: Node, name: str) -> Any:
    if "." not in name:  # the usual case, which a game meets in every step
        return node.get(name)
    holder, prop, inner = split_property(node, name)
    value = holder.get(prop)
    for key in inner:
        value = value[key]
    return value


def write_property(node: Node, name: str, value: Any) -> None:
    holder, prop, inner = split_property(node, name)
    holder.set(prop, with_entries(holder.get(prop), inner[:-1], {inner[-1]: value}) if inner else value)
