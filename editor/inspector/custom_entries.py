"""The changes that a user makes to a custom property, apart from its value: its type, its choices and its name."""

import csv
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.custom_properties import VALUE_FIELDS, items_of, make_entry
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json


class ValueType(NamedTuple):
    """A type as the user picks it. The file's `vector` is two of them."""

    title: str
    icon: str
    name: str
    size: int = 0

    @property
    def default(self) -> Json:
        return [0] * self.size if self.size else VALUE_FIELDS[self.name].default


VALUE_TYPES = (
    ValueType("Number", "numeric", "number"),
    ValueType("Text", "format-text", "text"),
    ValueType("Flag", "checkbox-marked-outline", "flag"),
    ValueType("Colour", "palette-outline", "color"),
    ValueType("Choice", "form-dropdown", "choice"),
    ValueType("Vector 2D", "arrow-top-right", "vector", 2),
    ValueType("Vector 3D", "axis-arrow", "vector", 3),
    ValueType("Node", "target", "node"),
    ValueType("File", "file-outline", "file"),
)


def value_type_of(entry: Values) -> ValueType:
    """Returns the type of an entry's value, or of its list's first item. An empty list of vectors counts as 2D."""
    size = len(next(iter(items_of(entry)), (0, 0))) if entry["type"] == "vector" else 0
    return next(it for it in VALUE_TYPES if (it.name, it.size) == (entry["type"], size))


def new_entry(value_type: ValueType, is_list: bool) -> Values:
    """A list starts with one item, which shows the user what its items are like."""
    return make_entry(value_type.name, [value_type.default] if is_list else value_type.default, is_list)


def new_item(entry: Values) -> Json:
    return next(iter(entry.get("choices", ())), value_type_of(entry).default)


def retyped(entry: Values, value_type: ValueType, is_list: bool) -> Values:
    """Returns an entry of another type, with as much of the value as that type can hold."""
    items = [_converted(item, entry["type"], value_type) for item in items_of(entry)]
    choices = entry.get("choices") or [it for it in dict.fromkeys(items) if it] if value_type.name == "choice" else ()
    return make_entry(value_type.name, items if is_list else next(iter(items), value_type.default), is_list, choices)


def with_choices(entry: Values, choices: Sequence[str]) -> Values:
    """Returns a choice with other choices. Its value follows one that is renamed in its place, or else is the first."""
    old = list(entry.get("choices", ()))
    renames = dict(zip(old, choices, strict=True)) if len(old) == len(choices) else {}

    def followed(item: str) -> str:
        if item in choices:
            return item
        return renames[item] if item in renames and renames[item] not in old else next(iter(choices), "")

    items = list(map(followed, items_of(entry)))
    return make_entry("choice", items if entry.get("list") else items[0], bool(entry.get("list")), list(choices))


def renamed(entries: Values, old: str, new: str) -> Values:
    return {new if name == old else name: entry for name, entry in entries.items()}


def swapped(entries: Values, first: str, second: str) -> Values:
    """Returns the entries with two of them in each other's places, if it has both."""
    places = {first: second, second: first} if first in entries and second in entries else {}
    return {name: entries[name] for name in (places.get(it, it) for it in entries)}


def choices_as_text(choices: Sequence[str]) -> str:
    """Joins choices with commas. One that holds a comma or a quotation mark is quoted, as in a CSV file."""
    return ", ".join('"' + it.replace('"', '""') + '"' if re.search('[,"]', it) else it for it in choices)


def choices_from_text(text: str) -> list[str]:
    try:
        words = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    except csv.Error:  # a word of more than 128 KB
        words = text.split(",")
    return list(dict.fromkeys(word.strip() for word in words if word.strip()))


def _converted(item: Any, old_type: str, new: ValueType) -> Json:
    if old_type == new.name and not new.size:
        return item
    text = value_as_text(item)
    numbers = [float(item)] if isinstance(item, bool) else numbers_in(text)
    if new.name == "flag":
        return text.strip().lower() not in ("", "0", "false", "no", "off")
    if new.name == "number":
        candidate = as_json(next(iter(numbers), 0))
    elif new.name == "vector":
        candidate = as_json([*numbers, 0, 0, 0][: new.size])
    else:
        candidate = text if new.name in ("text", "choice") or old_type in ("text", "choice") else new.default
    diagnostics = Diagnostics()
    converted = VALUE_FIELDS[new.name].read(candidate, (), diagnostics)
    return new.default if diagnostics.entries else as_json(converted)


def value_as_text(item: Any) -> str:
    if isinstance(item, list | tuple):
        return ", ".join(map(value_as_text, item))
    if isinstance(item, bool):
        return str(item).lower()
    return str(as_json(item) if is_number(item) else item)


def numbers_in(text: str) -> list[float]:
    try:
        numbers = list(map(float, text.replace(",", " ").split()))
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []
