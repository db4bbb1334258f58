"""Reads custom properties, with the enums and classes that a Tiled project defines."""

import math
from typing import NamedTuple

from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.entry import Entry, as_number
from diorama.editor.importers.tiled.reading.model import Properties, Property
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.json_text import Json

_TYPES_OF_JSON = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}
_MAX_EXACT_NUMBER = 2**53
_NO_COLOR = (0, 0, 0, 0)


class Enum(NamedTuple):
    values: tuple[str, ...]
    is_flags: bool


class PropertyReader:
    def __init__(self) -> None:
        self.enums: dict[str, Enum] = {}
        self.classes: dict[str, dict[str, Entry]] = {}  # the members of each, by name
        self._defaults: dict[str, Properties] = {}

    def read(self, owner: Entry, depth: int = 0) -> Properties:
        """Returns the properties that are set on something, without the defaults of its own class."""
        properties: Properties = {}
        if "properties" not in owner:
            owner.ignore("properties", "propertytypes")
        elif isinstance(values := owner.raw("properties"), dict):  # JSON before Tiled 1.2
            types = owner.entry("propertytypes", "property types")
            for name, value in values.items():
                entry = owner.child({"name": name, "type": types.text(name), "value": value}, "property")
                properties |= self._flatten(name, entry, depth)
        else:
            for entry in owner.entries("properties", "property"):
                properties |= self._flatten(entry.text("name"), entry, depth)
        return properties

    def defaults(self, class_name: str, depth: int = 0) -> Properties:
        """Returns the members of a class with their default values, or none if the project has no such class."""
        if class_name not in self._defaults:
            self._defaults[class_name] = {}  # so that a class that holds itself ends
            found: Properties = {}
            for name, member in self.classes.get(class_name, {}).items():
                found |= self._flatten(name, member, depth)
            self._defaults[class_name] = found
        return self._defaults[class_name]

    def count_inherited(self, owner: Entry, class_name: str, *sources: Properties) -> None:
        """Counts what something gets from its class and from `sources`, since the scene will hold a copy of each."""
        for properties in filter(None, (self.defaults(class_name), *sources)):
            _count(owner, properties)

    def _flatten(self, name: str, entry: Entry, depth: int) -> Properties:
        """Returns one property, or one for each member of a class."""
        if depth > limits.MAX_NESTING:
            entry.fail(f"classes and lists nest more than {limits.MAX_NESTING} deep", "too-large")
        kind = entry.text("type") or _TYPES_OF_JSON.get(type(entry.raw("value")), "string")
        custom_type = entry.text("propertytype") or entry.text("propertyType")
        if kind == "class":
            found = {f"{name}.{key}": it for key, it in self._members(entry, custom_type, depth + 1).items()}
        elif kind == "list":
            found = self._list(name, entry, depth + 1)
        else:
            value = self._enum(entry, kind, custom_type) if custom_type else None
            found = {name: value or _plain(entry, kind)}
        _count(entry, found)
        return found

    def _members(self, entry: Entry, class_name: str, depth: int) -> Properties:
        if class_name and class_name not in self.classes:
            entry.leave_out("The default members of classes that no project file defines")
        members = self.defaults(class_name, depth) | self.read(entry, depth)
        values = entry.raw("value")
        if isinstance(values, dict):  # JSON leaves the members' types to the project
            for name, value in values.items():
                declared = self.classes.get(class_name, {}).get(name)
                raw = (declared.values if declared else {}) | {"name": name, "value": value}
                members |= self._flatten(name, entry.child(raw, "member"), depth)
        return members

    def _list(self, name: str, entry: Entry, depth: int) -> Properties:
        """Returns a list of one type as one property, and any other list as a property for each item."""
        is_empty = entry.is_xml and isinstance(entry.raw("value", ""), str)
        items: Properties = {}
        for index, item in enumerate(() if is_empty else entry.entries("value", "item")):
            items |= self._flatten(f"{name}.{index}", item, depth)
        if not items:
            return {name: Property("text", [], is_list=True)}
        first = next(iter(items.values()))
        is_flat = list(items) == [f"{name}.{index}" for index in range(len(items))] and not first.is_list
        if is_flat and all(it._replace(value=None) == first._replace(value=None) for it in items.values()):
            return {name: first._replace(value=[it.value for it in items.values()], is_list=True)}
        return items

    def _enum(self, entry: Entry, kind: str, enum_name: str) -> Property | None:
        if not (enum := self.enums.get(enum_name)) or not enum.values:
            entry.leave_out("The choices of enums that no project file defines")
            return None
        if kind != "int":
            text = entry.text("value")
            chosen = [it for it in text.split(",") if it] if enum.is_flags else [text]
        elif enum.is_flags:
            bits = entry.integer("value", 0, high=2**32)
            chosen = [_at(enum.values, index) for index in range(bits.bit_length()) if bits >> index & 1]
        else:
            chosen = [_at(enum.values, entry.integer("value", 0, low=-MAX_NUMBER))]
        if not all(it in enum.values for it in chosen):
            entry.leave_out("The choices of enums that lack the property's value")
            return None
        return Property("choice", chosen if enum.is_flags else chosen[0], enum.is_flags, enum.values)


def _count(entry: Entry, properties: Properties) -> None:
    letters = sum(len(name) + len(str(it.value)) + sum(map(len, it.choices)) for name, it in properties.items())
    entry.source.budget.spend(limits.PROPERTIES, len(properties))
    entry.source.budget.spend(limits.LETTERS, letters)


def _at(values: tuple[str, ...], index: int) -> str:
    return values[index] if 0 <= index < len(values) else str(index)


def _plain(entry: Entry, kind: str) -> Property:
    value: Json = entry.raw("value", "")
    if kind in ("int", "float"):
        if (number := as_number(value)) is not None and not abs(number) <= _MAX_EXACT_NUMBER:
            entry.leave_out("The type of numbers that are too large to keep exactly, which became text")
            return Property("text", str(value))
        return Property("number", entry.number("value", 0, -math.inf, math.inf) if value != "" else 0)
    if kind == "bool":
        return Property("flag", value != "" and entry.flag("value"))
    if kind == "color":
        return Property("color", entry.color("value") or _NO_COLOR)
    if kind == "file" and "://" not in entry.text("value"):
        return Property("file", entry.path("value"))
    if kind == "object":
        return Property("node", entry.integer("value") if value != "" else 0)
    if kind not in ("string", "file"):
        entry.leave_out("Types of properties that Diorama does not know, whose values became text")
    return Property("text", str(value) if isinstance(value, int | float) else entry.text("value"))
