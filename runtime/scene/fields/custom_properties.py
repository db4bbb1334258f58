"""Custom properties: the named, typed values that a user gives a node or a tile.

Each is an entry such as {"type": "number", "value": 3}. `"list": true` makes the value a list, and a choice also has
its `choices`. Reading an entry gives the same form, frozen, with its value filled in.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, Self

from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostics, Incanto, ReferenceKind
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import ListOf, Record, Values
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Number, Vector, is_number
from diorama.runtime.scene.fields.references import LinkedFile, ReferenceField
from diorama.runtime.scene.fields.text import Color, Text
from diorama.runtime.scene.json_address import Address, as_json, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean, excerpt
from diorama.runtime.scene.urls import is_local_url
from diorama.runtime.scene.values import FrozenDict, plain_data

CUSTOM_PROPERTIES = "customProperties"

_MAX_EXACT_NUMBER = 2**53  # ids and bit masks from other editors go far past what a position may be
_KEPT = " It is kept, and not used."


class _AnyNumber(Number):
    expected = "a number of at most 15 digits before the point"

    def accepts(self, value: Json) -> bool:
        return is_number(value) and abs(value) <= _MAX_EXACT_NUMBER

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Any:
        return as_json(value)  # a whole number stays an int, so that a script can count with it


class _AnyVector(Vector):
    expected = "a list of 2 or 3 numbers"

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple) and len(value) in (2, 3) and all(map(is_number, value))

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"maxItems": 3}


class _HexColor(Color):
    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        """Gives #rrggbb or #rrggbbaa for any colour, so that a script or another program has one form to parse."""
        *rgb, alpha = (round(part * 255) for part in parse_color(super().convert(value, at, diagnostics)))
        return "#" + bytes([*rgb, alpha] if alpha < 255 else rgb).hex()


# The field of one value, by the name of its type.
VALUE_FIELDS: Mapping[str, Field[Any]] = {
    "number": _AnyNumber(0, "A number.", minimum=-_MAX_EXACT_NUMBER, maximum=_MAX_EXACT_NUMBER, step=0.1),
    "text": Text("", "Any text."),
    "flag": Flag(False, "On or off."),
    "color": _HexColor("#ffffff", "A colour."),
    "choice": Text("", "One of the choices."),
    "vector": _AnyVector((0.0, 0.0), "Two or three numbers.", step=0.1),
    "node": ReferenceField(ReferenceKind.NODE, "", "A node, by its path from the node that has the property."),
    "file": LinkedFile("", "A file, by its path from the folder of the file that holds the property."),
}


class CustomProperties(Field[Values]):
    expected = "an object of typed values"

    def __init__(self, help: str) -> None:
        super().__init__(FrozenDict(), help, incanto=Incanto.NO, affects=Affects.NOTHING, group="Custom Properties")

    def with_incanto(self, incanto: Incanto) -> Self:
        """Incanto lacks them on every type, even on one whose other props are unknown."""
        return self

    def read(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        """Anything but entries is only warned of, since an older scene may keep its own data under this name."""
        if not isinstance(value, dict):
            diagnostics.warn("unknown-prop", _unused_message(at, self.expected), at)
            return self.default
        return super().read(value, at, diagnostics)

    def coerce(self, value: Any, at: Address) -> Values:
        diagnostics = Diagnostics()
        entries = self.read(plain_data(value), at, diagnostics)
        if refusals := [it.message for it in diagnostics.entries if it.code != "unknown-choice"]:
            raise ValueError(refusals[0].removesuffix(_KEPT))
        return entries

    def accepts(self, value: Json) -> bool:
        return isinstance(value, dict)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        entries = {name: read_entry(raw, (*at, name), diagnostics) for name, raw in value.items()}
        return FrozenDict({name: entry for name, entry in entries.items() if entry})

    def constraints(self) -> dict[str, Json]:
        def case(type_name: str, is_list: bool) -> Json:
            is_marked = {"properties": {"list": {"const": True}}, "required": ["list"]}
            of_type = {"properties": {"type": {"const": type_name}}, "required": ["type"]}
            value = _entry_record(type_name, is_list).fields["value"].constraints()
            condition = {"allOf": [of_type, is_marked if is_list else {"not": is_marked}]}
            return {"if": condition, "then": {"properties": {"value": value}}}

        keys = {
            "type": {"enum": list(VALUE_FIELDS)},
            "list": {"type": "boolean"},
            "choices": {"type": "array", "items": {"type": "string"}},
        }
        cases = [case(type_name, is_list) for type_name in VALUE_FIELDS for is_list in (False, True)]
        return {"additionalProperties": {"properties": keys, "allOf": cases}}


def read_entry(raw: Json, at: Address, diagnostics: Diagnostics) -> Values | None:
    """Returns one property, or None if its type is not known."""
    if not isinstance(raw, dict) or "type" not in raw:
        diagnostics.warn("unknown-key", _unused_message(at, "an object with a 'type' and a 'value'"), at)
        return None
    type_name, is_list = raw["type"], raw.get("list") is True
    if not isinstance(type_name, str) or type_name not in VALUE_FIELDS:
        hint = did_you_mean(str(type_name), VALUE_FIELDS) or f" It can be {', '.join(VALUE_FIELDS)}."
        diagnostics.error("unknown-type", f"'{format_address(at)}' has no type {excerpt(type_name)}.{hint}", at)
        return None
    keys = _entry_record(type_name, is_list).convert(raw, at, diagnostics)
    entry = make_entry(type_name, keys["value"], is_list, keys.get("choices", ()))
    if entry.get("choices") and (message := unknown_choice_message(entry, at)):
        diagnostics.warn("unknown-choice", message, at)
    return FrozenDict(entry)


def make_entry(type_name: str, value: Json, is_list: bool = False, choices: Json = ()) -> Values:
    return {
        "type": type_name,
        **({"choices": choices} if type_name == "choice" and choices else {}),
        **({"list": True} if is_list else {}),
        "value": value,
    }


def unknown_choice_message(entry: Values, at: Address) -> str:
    """Returns what is wrong with a value that is not among the choices, or "". An empty value means none."""
    choices = entry.get("choices", ())
    for item in items_of(entry) if entry["type"] == "choice" else ():
        if item and item not in choices:
            hint = did_you_mean(item, choices)
            return f"'{format_address(at)}' is {excerpt(item)}, which is not one of its choices.{hint}"
    return ""


def items_of(entry: Values) -> tuple[Any, ...]:
    """Returns the items of a list, or else the one value."""
    return tuple(entry["value"]) if entry.get("list") else (entry["value"],)


def converted_value(entry: Values, converters: Mapping[str, Callable[[Any], Any]]) -> Any:
    """Returns an entry's value, with each item passed through the converter for its type, if there is one."""
    if not (convert := converters.get(entry["type"])):
        return entry["value"]
    return tuple(map(convert, entry["value"])) if entry.get("list") else convert(entry["value"])


def file_values(properties: Json, at: Address) -> Iterator[tuple[Address, Json]]:
    """Yields each value of the type `file` with its address. `properties` may be JSON that has not been checked."""
    for name, entry in typed_entries(properties).items():
        if entry["type"] == "file":
            value = entry.get("value")
            if isinstance(value, list | tuple):
                yield from (((*at, name, "value", index), item) for index, item in enumerate(value))
            else:
                yield (*at, name, "value"), value


def with_new_file_urls(entries: Values, new_url: Callable[[str], str]) -> Values:
    """Returns entries that have been read, with each local file's URL converted."""
    converters = {"file": lambda url: new_url(url) if is_local_url(url) else url}
    files = {name: entry for name, entry in entries.items() if entry["type"] == "file"}
    changed = {name: FrozenDict(entry | {"value": converted_value(entry, converters)}) for name, entry in files.items()}
    return FrozenDict(entries | changed)


def typed_entries(properties: Json) -> Values:
    """Returns the entries in JSON that has not been checked, without any other data that a scene keeps there."""
    pairs = properties.items() if isinstance(properties, dict) else ()
    return {name: entry for name, entry in pairs if isinstance(entry, dict) and "type" in entry}


def overridden_by_name(inherited: Json, overrides: Json) -> Values:
    """Returns a prefab's entries with an instance's over them. A choice that lists no choices has the prefab's."""
    merged = dict(inherited) if isinstance(inherited, dict) else {}
    for name, entry in overrides.items() if isinstance(overrides, dict) else ():
        base = merged.get(name)
        lacks_choices = isinstance(entry, dict) and entry.get("type") == "choice" and not entry.get("choices")
        if lacks_choices and isinstance(base, dict) and "choices" in base:
            entry = FrozenDict(entry | {"choices": base["choices"]})
        merged[name] = entry
    return FrozenDict(merged)


def _unused_message(at: Address, expected: str) -> str:
    return f"'{format_address(at)}' should be {expected}.{_KEPT}"


@cache
def _entry_record(type_name: str, is_list: bool) -> Record:
    value = VALUE_FIELDS[type_name]
    fields: dict[str, Field[Any]] = {"type": Text("", ""), "list": Flag(False, "")}
    if type_name == "choice":
        fields["choices"] = ListOf(Text("", ""), "")
    return Record("", fields | {"value": ListOf(value, "") if is_list else value})
