"""Builds the inspector's rows for a node or a scene from its field declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from editor.readouts import readouts
from editor.script_notes import READABLE, readable_values, script_note
from editor.values import inherited, written
from runtime.nodes.node import Node
from runtime.nodes.spatial import Lift
from runtime.physics.world import PhysicsWorld
from runtime.scene.addresses import MISSING, Address, as_json, describe, with_value
from runtime.scene.containers import UNDECLARED, ListOf, MapOf, Record, Switchable, Values, Variant
from runtime.scene.fields import Field, Fields, Number, Span, Vector
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.problems import excerpt
from runtime.scene.settings import ACTION, ASSET, SETTINGS
from runtime.scene.urls import INNER_OVERRIDES
from runtime.tree.reading import NODE, PROP_ALIASES
from runtime.tree.scene_tree import SceneTree
from runtime.tree.validation import stray_overrides

KEPT = "Kept, not acted on"
ENGINE = "In the Engine"
READOUT = Field(None, "What the physics engine holds.")
ADD_ITEM = Field(None, "Adds one like the last.")
REMOVE_ITEM = Field(None, "Takes this one out of the list.")
ADD_ENTRY = Field(None, "Adds one under the name that you type.")

SCRIPT = Field(
    None, "A built-in behaviour, or one of the project's scripts. A node has one, and more go on its children."
)
NOTE = Field(None, "")
GROUPS = NODE.fields["groups"]
CONNECTION = Field(None, "When the signal is emitted, the handler is called. Click to change it.")
ADD_CONNECTION = Field(None, "Calls a handler when a node emits a signal.")

_BEHAVIOUR = "Behaviour"
_CONNECTIONS = "Connections"
_LAST_SECTIONS = (_CONNECTIONS, "Node", KEPT)
_LIFT = Number(0.0, "How far above the terrain it sits.", unit="m")
_STRAY = Field(None, "It overrides a node that the prefab no longer has.")
_SHOWN_ELSEWHERE = Field(None, "", when=lambda _: False)


@dataclass(frozen=True)
class Row:
    """One row of the inspector. Rows are equal when they need the same widgets, whatever their values."""

    section: str
    label: str
    address: Address
    declared: Field[Any]
    parts: tuple[str, ...] = ()
    can_only_remove: bool = False
    is_switch: bool = False  # a checkbox that sets its address to `initial_value`, or removes the value
    starter: Json = field(default=None, compare=False)
    value: Json = field(default=None, compare=False)
    can_reset: bool = field(default=False, compare=False)
    is_override: bool = field(default=False, compare=False)  # the value differs from the prefab's

    @property
    def is_removed_by_reset(self) -> bool:
        return self.can_only_remove or isinstance(self.address[-1], int)

    @property
    def is_shareable(self) -> bool:
        """Whether the row can be edited on several nodes at once."""
        is_in_list = any(isinstance(step, int) for step in self.address)
        is_own = self.declared in (ADD_ITEM, REMOVE_ITEM, ADD_ENTRY, ADD_CONNECTION, NOTE)
        return not (self.can_only_remove or is_in_list or is_own)


@lru_cache(1024)
def label_of(name: str) -> str:
    """Turns castShadow into Cast Shadow. A trailing Deg is dropped and Seconds becomes Time, as the unit is shown."""
    name = re.sub(r"(?<=[a-z])Deg$", "", name).replace("Seconds", "Time")
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return re.sub(r"\b(Fov|Fps|Ibl)\b", lambda match: match[0].upper(), words[:1].upper() + words[1:])


def rows_of(tree: SceneTree, node: Node | None, physics: PhysicsWorld | None = None) -> list[Row]:
    """Returns a node's rows, or with no node those of the scene's settings, grouped by section."""
    builder = _Lister(tree, node)
    rows = list(builder.node_rows(node) if node else builder.settings_rows())
    if node and physics:
        rows += [Row(ENGINE, label, ("engine", label), READOUT, value=text) for label, text in readouts(physics, node)]
    order = [section for section in dict.fromkeys(row.section for row in rows) if section not in _LAST_SECTIONS]
    parts = [section for section in order if section.startswith("Part ")]
    if node:
        leading = ["Transform", "Collider", *parts]
        if "collider" in node.fields:
            leading.append(ENGINE)
        leading.append(node.type_name)
    else:
        leading = ["Scene", "Physics", "Environment"]
    order = [*leading, *order, *_LAST_SECTIONS]
    return sorted(rows, key=lambda row: order.index(row.section))


class _Lister:
    def __init__(self, tree: SceneTree, node: Node | None) -> None:
        self._tree = tree
        self._node = node

    def node_rows(self, node: Node) -> Iterator[Row]:
        own_first = [it.name for base in type(node).__mro__ for it in vars(base).values() if isinstance(it, Field)]
        fields = {name: node.field_as_shown(node.fields[name]) for name in own_first}
        values = {name: node.get(name) for name in fields}
        yield from self._record(node.type_name, ("props",), fields, values, owner=node)
        yield from self._script_rows(node)
        yield from self._connection_rows(node)
        yield Row("Node", "Groups", ("groups",), GROUPS, value=node.groups, can_reset=self._has(("groups",)))
        yield from self._kept((), NODE.fields)
        for path in stray_overrides(node, node.sources[0].raw):
            at = (INNER_OVERRIDES, path)
            yield _removable(KEPT, describe(at), at, _STRAY, excerpt(written(self._tree, node, at), 600))

    def settings_rows(self) -> Iterator[Row]:
        declared, values = SETTINGS[self._tree.dimension].fields, self._tree.settings
        for name in ("name", "physics", "environment"):
            yield from self._field("Scene", (name,), declared[name], values[name], values)
        for name, action in values["input"].items():
            yield from _binding_rows(name, action)
        for key, asset in values["assets"].items():
            yield Row("Assets", key, ("assets", key, "url"), ASSET.fields["url"], value=asset["url"])
        yield from self._connection_rows(None)
        yield from self._kept((), declared)

    def _script_rows(self, node: Node) -> Iterator[Row]:
        yield Row(_BEHAVIOUR, "Script", ("script", "name"), SCRIPT, value=node.script)
        if node.script:
            fields = node.behavior.props(node.tree.dimension).fields if node.behavior else {}
            yield Row(_BEHAVIOUR, "", ("script", "note"), NOTE, value=script_note(node))
            for name, text in readable_values(node):
                yield Row(_BEHAVIOUR, label_of(name), ("script", "readable", name), READABLE, value=text)
            yield from self._record(_BEHAVIOUR, ("script", "props"), fields, node.script_values, node.behavior)

    def _connection_rows(self, node: Node | None) -> Iterator[Row]:
        """Yields the connections to or from a node, or with no node, all of them."""
        for number, connection in enumerate(self._tree.settings["connections"]):
            ends = [self._tree.find(connection[end]) for end in ("from", "to")]
            if node is None or node in ends:
                sender, receiver = (
                    "" if node and end is node else f"{end.name if end else connection[key]}."
                    for end, key in zip(ends, ("from", "to"), strict=True)
                )
                if receiver == sender:
                    receiver = ""
                text = f"{sender}{connection['signal']} → {receiver}{connection['handler']}"
                yield _removable(_CONNECTIONS, "", ("connections", number), CONNECTION, text)
        yield Row(_CONNECTIONS, "Connect a Signal…", ("connections",), ADD_CONNECTION)

    def _record(self, section: str, at: Address, fields: Fields, values: Json, owner: Any) -> Iterator[Row]:
        for name, declared in fields.items():
            if not declared.kept and (declared.when is None or declared.when(owner)):
                yield from self._field(declared.group or section, (*at, name), declared, values[name], owner)
        yield from self._kept(at, fields)

    def _field(self, section: str, at: Address, declared: Field[Any], value: Json, owner: Any) -> Iterator[Row]:
        label = label_of(at[-1]) if isinstance(at[-1], str) else section
        label = label.removeprefix(f"{section} ")
        if isinstance(declared, ListOf) and isinstance(declared.item, Record | Variant):
            yield from self._items(label, at, declared.item, value)
        elif isinstance(declared, ListOf) and isinstance(declared.item, Vector):
            yield from self._points(section, at, declared.item, value)
        elif isinstance(declared, MapOf) and isinstance(declared.item, Record):
            yield from self._entries(section, label, at, declared.item, value)
        elif isinstance(declared, MapOf):
            for key, entry in (dict.fromkeys(declared.usual_keys, declared.item.default) | value).items():
                yield self._row(label, label_of(key), (*at, key), declared.item, entry)
        elif isinstance(declared, Span):
            initial = as_json(declared.starter(owner))
            yield Row(section, label, at, declared, is_switch=True, starter=initial, value=bool(value))
            if value:
                yield Row(section, "Range", at, declared, tuple(declared.parts(owner)), value=value)
        elif isinstance(declared, Lift):
            yield Row(section, label, at, declared, is_switch=True, starter=0, value=value is not False)
            if value is not False:
                yield Row(section, "Lift", at, _LIFT, value=0 if value is True else value)
        elif isinstance(declared, Variant):
            yield self._row(label, label_of(declared.tag), at, declared, value)
            if value:
                fields = {declared.tag: _SHOWN_ELSEWHERE, **declared.cases[value[declared.tag]].fields}
                yield from self._record(label, at, fields, value, value)
        elif isinstance(declared, Record):
            if isinstance(declared, Switchable):
                yield Row(label, "Enabled", at, declared, is_switch=True, starter=declared.starter, value=bool(value))
            if value:
                yield from self._record(label, at, declared.fields, value, value)
        else:
            parts = tuple(declared.parts(owner)) if isinstance(declared, Vector) else ()
            yield self._row(section, label, at, declared, value, parts)

    def _row(
        self, section: str, label: str, at: Address, declared: Field[Any], value: Json, parts: tuple[str, ...] = ()
    ) -> Row:
        differs = self._differs(at, declared)
        is_override = differs and self._node is not None and self._node.has_prefab
        return Row(section, label, at, declared, parts, value=value, can_reset=differs, is_override=is_override)

    def _items(self, label: str, at: Address, item: Record | Variant, values: Json) -> Iterator[Row]:
        """Yields a section for each list item, numbered from 0 to match the file and a vehicle's Wheel nodes."""
        noun = section = label.removesuffix("s")
        for index, value in enumerate(values):
            section = f"{noun} {index}"
            yield from self._field(section, (*at, index), item, value, value)
            if len(values) > 1:
                yield Row(section, f"Remove {section}", (*at, index), REMOVE_ITEM, value=MISSING)
        if values:
            yield Row(section, f"Add {noun}", (*at, len(values)), ADD_ITEM, value=_plain(item, values[-1]))
        else:
            yield Row(section, f"Add {noun}", at, ADD_ITEM, value=[_plain(item, {})])

    def _entries(self, section: str, label: str, at: Address, item: Record, values: Values) -> Iterator[Row]:
        """Yields a section for each map entry.

        Adding or removing one writes the whole map, so that an instance can remove an entry of its prefab.
        """
        noun = label.removesuffix("s")
        layers = (written(self._tree, self._node, at), self._inherited(at))
        stored = next((it for it in layers if isinstance(it, dict)), {})
        raw = {  # a running game's values may differ from the file's
            key: stored[key] if key in stored and item.read(stored[key], at, Notes()) == value else _plain(item, value)
            for key, value in values.items()
        }
        yield Row(section, f"New {noun}", at, ADD_ENTRY, value=raw)
        for key, value in values.items():
            title = f"{noun} {excerpt(key, 24)}"
            yield from self._record(title, (*at, key), item.fields, value, value)
            yield Row(title, "Remove", at, REMOVE_ITEM, (key,), value=with_value(raw, (key,), MISSING))

    def _points(self, section: str, at: Address, item: Vector, points: Json) -> Iterator[Row]:
        for index, point in enumerate(points):
            parts = tuple(item.parts(None))
            yield Row(section, f"Point {index}", (*at, index), item, parts, value=point, can_reset=True)
        last = np.add(points[-1], np.eye(len(item.default))[0] * item.step * 100).tolist() if points else item.default
        yield Row(section, "Add Point", at, ADD_ITEM, value=as_json([*points, last]))

    def _kept(self, at: Address, fields: Fields) -> Iterator[Row]:
        """Yields the stored keys that have no effect: undeclared ones, and those declared as only preserved."""
        raw = written(self._tree, self._node, at) if at else self._raw()
        if not isinstance(raw, dict):
            return
        for name, value in raw.items():
            declared = fields.get(name) or fields.get(PROP_ALIASES.get(name, ""), UNDECLARED)
            if declared is UNDECLARED or (declared.kept and value != declared.default):
                yield _removable(KEPT, describe((*at, name)), (*at, name), declared, excerpt(value, 600))

    def _raw(self) -> Json:
        return self._node.sources[0].raw if self._node else self._tree.scope.file.data

    def _has(self, at: Address) -> bool:
        return written(self._tree, self._node, at) is not MISSING

    def _inherited(self, at: Address) -> Json:
        return inherited(self._node, at) if self._node else MISSING

    def _differs(self, at: Address, declared: Field[Any]) -> bool:
        own, base = written(self._tree, self._node, at), self._inherited(at)
        if own is MISSING or (declared.required and base is MISSING):
            return False
        return bool(own != (as_json(declared.default) if base is MISSING else base))


def _plain(item: Record | Variant, value: Values) -> Json:
    """Returns the JSON of a list item without its defaults. An empty value gives the JSON of a new item."""
    if isinstance(item, Variant):
        name = value.get(item.tag) or next(iter(item.cases))
        return {item.tag: name} | _plain(item.cases[name], value)
    given = {name: value.get(name, it.default) for name, it in item.fields.items()}
    return as_json({name: given[name] for name, it in item.fields.items() if it.required or given[name] != it.default})


def _binding_rows(name: str, action: Values) -> Iterator[Row]:
    if not action:
        return
    at, declared = ("input", name, "keys"), ACTION.cases[action["type"]].fields["keys"]
    if isinstance(declared, Record):
        for direction, keys in declared.fields.items():
            yield Row("Input", f"{name} {direction}", (*at, direction), keys, value=action["keys"][direction])
    else:
        yield Row("Input", name, at, declared, value=action["keys"])


def _removable(section: str, label: str, at: Address, declared: Field[Any], text: str) -> Row:
    return Row(section, label, at, declared, can_only_remove=True, value=text, can_reset=True)
