"""Builds the inspector's rows for a node or a scene from its field declarations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from diorama.editor.document.property_layers import cleared_value, effective_value, inherited_value, stored_value
from diorama.editor.inspector.behavior_info import READABLE, readable_values, script_description
from diorama.editor.inspector.physics_info import physics_readouts
from diorama.editor.inspector.project_rows import project_summary
from diorama.editor.inspector.shown_properties import properties_of_nodes
from diorama.editor.wiring.lookup import prefab_connections_of
from diorama.editor.wiring.offers import involves
from diorama.editor.wiring.summaries import summarize
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import GroundOffset
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.visual.model_parts import PartSettings
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import UNDECLARED, ListOf, MapOf, OptionalRecord, Record, Values, Variant
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, CustomProperties
from diorama.runtime.scene.fields.field import Field, Fields
from diorama.runtime.scene.fields.geometry import PointList
from diorama.runtime.scene.fields.numbers import Interval, Number, Vector, is_number
from diorama.runtime.scene.json_address import MISSING, Address, as_json, format_address, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.scene_settings import ACTION, ASSET, SETTINGS
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.loading.node_reader import NODE_RECORD, PROP_ALIASES
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import unused_overrides

TRANSFORM_SECTION = "Transform"
UNUSED_SECTION = "Kept, not acted on"
ENGINE_SECTION = "In the Engine"
READOUT = Field(None, "What the physics engine holds.")
ADD_ITEM = Field(None, "Adds a copy of the last item.")
REMOVE_ITEM = Field(None, "Removes this item from the list.")
ADD_ENTRY = Field(None, "Adds an entry with the name that you type.")

NOTE = Field(None, "")
BEHAVIOR = Field(None, "")  # the first row of a behaviour's section
GROUPS = NODE_RECORD.fields["groups"]
CONNECTION = Field(None, "When the signal is emitted, the handler is called. Click to change it.")
PREFAB_CONNECTION = Field(None, "A connection of the prefab. Open the prefab to change it.")
ADD_CONNECTION = Field(None, "Calls a handler when a node emits a signal.")

_CONNECTIONS_SECTION = "Connections"
_LAST_SECTIONS = (_CONNECTIONS_SECTION, "Node", UNUSED_SECTION)
_MAX_PIECES_LISTED = 8
_LIFT = Number(0.0, "How far above the terrain it sits.", unit="m")
_ORPHAN_OVERRIDE = Field(None, "It overrides a node that the prefab no longer has.")
_SHOWN_ELSEWHERE = Field(None, "", when=lambda _: False)


@dataclass(frozen=True)
class InspectorRow:
    """One row of the inspector. Rows are equal when they need the same widgets, whatever their values."""

    section: str
    label: str
    address: Address
    definition: Field[Any]
    parts: tuple[str, ...] = ()
    can_only_remove: bool = False
    is_toggle: bool = False  # a checkbox that sets its address to `initial_value`, or removes the value
    is_of_visual: bool = False  # it shows a prop of the selected body's mesh, and not of the body
    extra: str = ""  # the name of the selected node's ExtraBehavior that it belongs to, if any
    initial_value: Json = field(default=None, compare=False)
    value: Json = field(default=None, compare=False)
    can_reset: bool = field(default=False, compare=False)
    is_override: bool = field(default=False, compare=False)  # the value differs from the prefab's

    @property
    def is_removed_by_reset(self) -> bool:
        return self.can_only_remove or isinstance(self.address[-1], int)

    @property
    def supports_multi_edit(self) -> bool:
        """Whether the row can be edited on several nodes at once."""
        is_in_list = any(isinstance(step, int) for step in self.address)
        is_own = self.definition in (ADD_ITEM, REMOVE_ITEM, ADD_ENTRY, ADD_CONNECTION, NOTE)
        return not (self.can_only_remove or is_in_list or is_own)


@lru_cache(1024)
def label_of(name: str) -> str:
    """Turns castShadow into Cast Shadow. A trailing Deg is dropped and Seconds becomes Time, as the unit is shown."""
    name = re.sub(r"(?<=[a-z])Deg$", "", name).replace("Seconds", "Time")
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return re.sub(r"\b(Fov|Fps|Ibl)\b", lambda match: match[0].upper(), words[:1].upper() + words[1:])


def label_of_address(address: Address) -> str:
    """Returns a prop's name in the inspector's words, such as Material Color or Wheel 0 Radius."""
    if address[:2] == ("props", CUSTOM_PROPERTIES) and address[2:]:
        return format_address(tuple(step for index, step in enumerate(address[2:]) if (index, step) != (1, "value")))
    words: list[str] = []
    for step in address[address.index("props") + 1 :]:
        if isinstance(step, int):
            words[-1] = f"{words[-1].removesuffix('s')} {step}"
        else:
            words.append(label_of(step))
    return " ".join(words)


def behavior_section(name: str) -> str:
    return f"Behaviour: {name}"


def after_behaviors(rows: list[InspectorRow], added: list[InspectorRow]) -> list[InspectorRow]:
    """Returns a node's rows, with others inserted after its transform and its behaviours."""
    leading = {TRANSFORM_SECTION, *_behavior_sections(rows)}
    place = sum(row.section in leading for row in rows)
    return [*rows[:place], *added, *rows[place:]]


def _behavior_sections(rows: list[InspectorRow]) -> list[str]:
    return [row.section for row in rows if row.address[0] == "script" and row.section != UNUSED_SECTION]


def is_switched_on(value: Json) -> bool:
    """Returns whether a toggle row's value is on. A number always is, since Snap To Ground may have a lift of 0."""
    return is_number(value) or (value is not MISSING and bool(value))


def toggled_value(tree: SceneTree, row: InspectorRow, on: bool, node: Node | None) -> Json:
    """Returns what a toggle row writes to one node. A node that is already switched on keeps its value."""
    if on:
        current = effective_value(tree, node, row.address)
        return as_json(current) if is_switched_on(current) else row.initial_value
    return cleared_value(node, str(row.address[-1])) if node and row.address[:-1] == ("props",) else MISSING


def rows_of(tree: SceneTree, node: Node | None, physics: PhysicsWorld | None = None) -> list[InspectorRow]:
    """Returns a node's rows, or with no node those of the scene's settings, grouped by section."""
    builder = _RowBuilder(tree, node)
    rows = list(builder.node_rows(node) if node else builder.settings_rows())
    if node and physics:
        rows += [
            InspectorRow(ENGINE_SECTION, label, ("engine", label), READOUT, value=text)
            for label, text in physics_readouts(physics, node)
        ]
    order = [section for section in dict.fromkeys(row.section for row in rows) if section not in _LAST_SECTIONS]
    parts = [section for section in order if section.startswith("Part ")]
    if node:
        leading = [TRANSFORM_SECTION, *_behavior_sections(rows), "Collider", *parts, "Collision"]
        if "collider" in node.fields:
            leading.append(ENGINE_SECTION)
        leading.append(node.type_name)
    else:
        leading = ["Scene", "Project", "Autoloads", "Physics", "Environment"]
    order = [*leading, *order, *_LAST_SECTIONS]
    return sorted(rows, key=lambda row: order.index(row.section))


def _are_many_pieces(parts: Json) -> bool:
    """Returns whether a compound was split or traced into so many parts that their rows would bury the body's own."""
    return len(parts) > _MAX_PIECES_LISTED and all("vertices" in part for part in parts)


class _RowBuilder:
    def __init__(self, tree: SceneTree, node: Node | None) -> None:
        self._tree = tree
        self._node = node

    def node_rows(self, node: Node) -> Iterator[InspectorRow]:
        own_first = [it.name for base in type(node).__mro__ for it in vars(base).values() if isinstance(it, Field)]
        fields = {name: node.inspector_field_for(node.fields[name]) for name in own_first}
        values = {name: node.get(name) for name in fields}
        yield from self._record_rows(node.type_name, ("props",), fields, values, owner=node)
        yield from self._script_rows(node)
        yield from _prefab_connection_rows(node)
        yield from self._connection_rows(node)
        yield InspectorRow(
            "Node", "Groups", ("groups",), GROUPS, value=node.groups, can_reset=self._is_stored(("groups",))
        )
        yield from self._unused_rows((), NODE_RECORD.fields)
        for path in unused_overrides(node, node.sources[0].raw):
            at = (INNER_OVERRIDES, path)
            yield _removable_row(
                UNUSED_SECTION,
                format_address(at),
                at,
                _ORPHAN_OVERRIDE,
                excerpt(stored_value(self._tree, node, at), 600),
            )

    def settings_rows(self) -> Iterator[InspectorRow]:
        declared, values = SETTINGS[self._tree.dimension].fields, self._tree.settings
        yield from self._field_rows("Scene", ("name",), declared["name"], values["name"], values)
        if self._tree.scope.project_file:
            yield InspectorRow("Project", "", ("project", "note"), NOTE, value=project_summary(self._tree))
        if self._tree.scope.project_file or "autoloads" in self._tree.scope.file.data:
            yield from self._field_rows("Project", ("autoloads",), declared["autoloads"], values["autoloads"], values)
        for name in ("physics", "environment"):
            yield from self._field_rows("Scene", (name,), declared[name], values[name], values)
        for name, action in self._tree.scope.own_actions.items():
            yield from _binding_rows(name, action)
        for key, asset in values["assets"].items():
            yield InspectorRow("Assets", key, ("assets", key, "url"), ASSET.fields["url"], value=asset["url"])
        yield from self._connection_rows(None)
        yield from self._unused_rows((), declared)

    def _script_rows(self, node: Node) -> Iterator[InspectorRow]:
        if not node.script:
            return
        section = behavior_section(node.script)
        yield InspectorRow(section, "", ("script", "name"), BEHAVIOR, value=script_description(node))
        for name, text in readable_values(node):
            yield InspectorRow(section, label_of(name), ("script", "readable", name), READABLE, value=text)
        fields = node.behavior.props(node.tree.dimension).fields if node.behavior else {}
        yield from self._record_rows(section, ("script", "props"), fields, node.script_values, node.behavior)

    def _connection_rows(self, node: Node | None) -> Iterator[InspectorRow]:
        """Yields the connections to or from a node, or with no node, all of them."""
        for number, connection in enumerate(self._tree.settings["connections"]):
            if node is None or involves(connection, node):
                summary = summarize(connection, self._tree.scope, seen_from=node)
                yield _removable_row(_CONNECTIONS_SECTION, "", ("connections", number), CONNECTION, summary)
        yield InspectorRow(_CONNECTIONS_SECTION, "Connect a Signal…", ("connections",), ADD_CONNECTION)

    def _record_rows(
        self, section: str, at: Address, fields: Fields, values: Json, owner: Any
    ) -> Iterator[InspectorRow]:
        for name, declared in fields.items():
            if not declared.kept and (declared.when is None or declared.when(owner)):
                yield from self._field_rows(declared.group or section, (*at, name), declared, values[name], owner)
        yield from self._unused_rows(at, fields)

    def _field_rows(
        self, section: str, at: Address, declared: Field[Any], value: Json, owner: Any
    ) -> Iterator[InspectorRow]:
        label = label_of(at[-1]) if isinstance(at[-1], str) else section
        label = label.removeprefix(f"{section} ")
        if at == ("props", "collider", "parts") and _are_many_pieces(value):
            yield InspectorRow(section, label, at, READOUT, value=f"{len(value)} pieces")
        elif at == ("props", "clips") and isinstance(owner, AnimationPlayer):  # the Animation panel edits them
            yield InspectorRow(section, label, ("clips",), READOUT, value=", ".join(value) or "none")
        elif isinstance(declared, CustomProperties):
            yield InspectorRow(section, "", at, declared, value=properties_of_nodes([owner]))
            yield from self._unreadable_property_rows(at, value)
        elif isinstance(declared, PartSettings):
            yield self._row(section, "Visibility and Materials", at, declared, value)
        elif isinstance(declared, ListOf) and isinstance(declared.item, Record | Variant):
            yield from self._list_item_rows(label, at, declared.item, value)
        elif isinstance(declared, ListOf) and isinstance(declared.item, Vector):
            yield from self._point_rows(section, at, declared.item, value)
        elif isinstance(declared, MapOf) and isinstance(declared.item, Record):
            yield from self._map_entry_rows(section, label, at, declared.item, value)
        elif isinstance(declared, MapOf):
            for key, entry in (dict.fromkeys(declared.usual_keys, declared.item.default) | value).items():
                yield self._row(label, label_of(key), (*at, key), declared.item, entry)
        elif isinstance(declared, Interval):
            initial = as_json(declared.initial_value(owner))
            yield InspectorRow(section, label, at, declared, is_toggle=True, initial_value=initial, value=bool(value))
            if value:
                yield InspectorRow(section, "Range", at, declared, tuple(declared.component_labels(owner)), value=value)
        elif isinstance(declared, GroundOffset):
            is_on = is_switched_on(value)
            yield InspectorRow(section, label, at, declared, is_toggle=True, initial_value=0, value=is_on)
            if is_on:
                yield InspectorRow(section, "Lift", at, _LIFT, value=0 if value is True else value)
        elif isinstance(declared, Variant):
            yield self._row(label, label_of(declared.tag), at, declared, value)
            if value:
                fields = {declared.tag: _SHOWN_ELSEWHERE, **declared.cases[value[declared.tag]].fields}
                yield from self._record_rows(label, at, fields, value, value)
        elif isinstance(declared, Record):
            if isinstance(declared, OptionalRecord):
                yield InspectorRow(
                    label,
                    "Enabled",
                    at,
                    declared,
                    is_toggle=True,
                    initial_value=declared.initial_value,
                    value=bool(value),
                )
            if value:
                yield from self._record_rows(label, at, declared.fields, value, value)
        else:
            parts = tuple(declared.component_labels(owner)) if isinstance(declared, Vector) else ()
            yield self._row(section, label, at, declared, value, parts)

    def _row(
        self, section: str, label: str, at: Address, declared: Field[Any], value: Json, parts: tuple[str, ...] = ()
    ) -> InspectorRow:
        differs = self._can_reset(at, declared)
        is_override = differs and self._node is not None and self._node.belongs_to_prefab_instance
        return InspectorRow(
            section, label, at, declared, parts, value=value, can_reset=differs, is_override=is_override
        )

    def _list_item_rows(self, label: str, at: Address, item: Record | Variant, values: Json) -> Iterator[InspectorRow]:
        """Yields a section for each list item, numbered from 0 to match the file and a vehicle's Wheel nodes."""
        noun = section = label.removesuffix("s")
        for index, value in enumerate(values):
            section = f"{noun} {index}"
            yield from self._field_rows(section, (*at, index), item, value, value)
            if len(values) > 1:
                yield InspectorRow(section, f"Remove {section}", (*at, index), REMOVE_ITEM, value=MISSING)
        if values:
            yield InspectorRow(
                section, f"Add {noun}", (*at, len(values)), ADD_ITEM, value=_json_without_defaults(item, values[-1])
            )
        else:
            yield InspectorRow(section, f"Add {noun}", at, ADD_ITEM, value=[_json_without_defaults(item, {})])

    def _map_entry_rows(
        self, section: str, label: str, at: Address, item: Record, values: Values
    ) -> Iterator[InspectorRow]:
        """Yields a section for each map entry.

        Adding or removing one writes the whole map, so that an instance can remove an entry of its prefab.
        """
        noun = label.removesuffix("s")
        layers = (stored_value(self._tree, self._node, at), self._inherited(at))
        stored = next((it for it in layers if isinstance(it, dict)), {})
        raw = {  # a running game's values may differ from the file's
            key: stored[key]
            if key in stored and item.read(stored[key], at, Diagnostics()) == value
            else _json_without_defaults(item, value)
            for key, value in values.items()
        }
        yield InspectorRow(section, f"New {noun}", at, ADD_ENTRY, value=raw)
        for key, value in values.items():
            title = f"{noun} {excerpt(key, 24)}"
            yield from self._record_rows(title, (*at, key), item.fields, value, value)
            yield InspectorRow(title, "Remove", at, REMOVE_ITEM, (key,), value=with_value(raw, (key,), MISSING))

    def _point_rows(self, section: str, at: Address, item: Vector, points: Json) -> Iterator[InspectorRow]:
        for index, point in enumerate(points):
            parts = tuple(item.component_labels(None))
            yield InspectorRow(section, f"Point {index}", (*at, index), item, parts, value=point, can_reset=True)
        last = np.add(points[-1], np.eye(len(item.default))[0] * item.step * 100).tolist() if points else item.default
        yield InspectorRow(section, "Add Point", at, ADD_ITEM, value=as_json([*points, last]))

    def _unused_rows(self, at: Address, fields: Fields) -> Iterator[InspectorRow]:
        """Yields the stored keys that have no effect: undeclared ones, and those declared as only preserved."""
        raw = stored_value(self._tree, self._node, at) if at else self._raw()
        if not isinstance(raw, dict) or self._tree.physics:  # a running game may have another shape than its file
            return
        for name, value in raw.items():
            declared = fields.get(name) or fields.get(PROP_ALIASES.get(name, ""), UNDECLARED)
            if declared is UNDECLARED or (declared.kept and not same_value(value, declared.default)):
                yield _removable_row(
                    UNUSED_SECTION, format_address((*at, name)), (*at, name), declared, excerpt(value, 600)
                )

    def _unreadable_property_rows(self, at: Address, entries: Values) -> Iterator[InspectorRow]:
        stored = MISSING if self._tree.physics else stored_value(self._tree, self._node, at)
        if isinstance(stored, dict):
            unreadable = {(*at, name): raw for name, raw in stored.items() if name not in entries}
        else:
            unreadable = {} if stored is MISSING else {at: stored}
        for address, raw in unreadable.items():
            yield _removable_row(UNUSED_SECTION, format_address(address), address, UNDECLARED, excerpt(raw, 600))

    def _raw(self) -> Json:
        return self._node.sources[0].raw if self._node else self._tree.scope.file.data

    def _is_stored(self, at: Address) -> bool:
        return stored_value(self._tree, self._node, at) is not MISSING

    def _inherited(self, at: Address) -> Json:
        return inherited_value(self._node, at) if self._node else MISSING

    def _can_reset(self, at: Address, declared: Field[Any]) -> bool:
        own, base = stored_value(self._tree, self._node, at), self._inherited(at)
        is_needed = declared.required or isinstance(declared, PointList)  # with no points, there is nothing to drag
        if own is MISSING or (is_needed and base is MISSING):
            return False
        return not same_value(own, as_json(declared.default) if base is MISSING else base)


def _json_without_defaults(item: Record | Variant, value: Values) -> Json:
    """Returns the JSON of a list item without its defaults. An empty value gives the JSON of a new item."""
    if isinstance(item, Variant):
        name = value.get(item.tag) or next(iter(item.cases))
        return {item.tag: name} | _json_without_defaults(item.cases[name], value)
    given = {name: value.get(name, it.default) for name, it in item.fields.items()}
    return as_json({name: given[name] for name, it in item.fields.items() if it.required or given[name] != it.default})


def _prefab_connection_rows(node: Node) -> Iterator[InspectorRow]:
    for index, it in enumerate(prefab_connections_of(node)):
        shown = (summarize(it.declared, it.scope, seen_from=node), it.scope.file.path.name)
        yield InspectorRow(_CONNECTIONS_SECTION, "", ("prefab", "connections", index), PREFAB_CONNECTION, value=shown)


def _binding_rows(name: str, action: Values) -> Iterator[InspectorRow]:
    if not action:
        return
    at, declared = ("input", name, "keys"), ACTION.cases[action["type"]].fields["keys"]
    if isinstance(declared, Record):
        for direction, keys in declared.fields.items():
            yield InspectorRow("Input", f"{name} {direction}", (*at, direction), keys, value=action["keys"][direction])
    else:
        yield InspectorRow("Input", name, at, declared, value=action["keys"])


def _removable_row(section: str, label: str, at: Address, declared: Field[Any], text: object) -> InspectorRow:
    return InspectorRow(section, label, at, declared, can_only_remove=True, value=text, can_reset=True)
