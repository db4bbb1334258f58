"""Declarations of properties that hold other properties."""

import copy
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Self, Unpack, overload

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.editable_copies import editable_copy, is_read_by_engine, with_entries
from diorama.runtime.scene.fields.field import Field, FieldOptions, FieldOwner, Fields, T
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, is_number
from diorama.runtime.scene.fields.references import AnyJson
from diorama.runtime.scene.json_address import Address, as_json, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean, excerpt
from diorama.runtime.scene.values import FrozenDict

Values = dict[str, Any]

UNDECLARED = AnyJson(None, "")


class ContainerField(Field[T]):
    """A field whose value may hold records. The stored ones are frozen, so the attribute gives editable copies."""

    @overload
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: FieldOwner, owner: type) -> T: ...
    def __get__(self, holder: FieldOwner | None, owner: type) -> Any:
        if holder is None:
            return self
        value = holder.get(self.name)
        return value if is_read_by_engine() else editable_copy(value, partial(self._write_entries, holder))

    def _write_entries(self, holder: FieldOwner, at: Address, changes: Mapping[str, Any]) -> None:
        holder.set(self.name, with_entries(holder.get(self.name), at, changes))


class Record(ContainerField[Values]):
    """An object with declared keys. Reading it gives every key, with defaults filled in."""

    expected = "an object"

    def __init__(self, help: str, fields: Fields, open: bool = False, **options: Unpack[FieldOptions]) -> None:
        """An `open` record allows undeclared keys. Any other record keeps them, with a warning."""
        super().__init__(FrozenDict({name: field.default for name, field in fields.items()}), help, **options)
        self._filled = self.default
        self.fields = fields
        self.open = open

    def coerce(self, value: Any, at: Address) -> Values:
        """Fills in the keys that are left out. It keeps an unknown key, unless that may be a misspelt one."""
        if not isinstance(value, Mapping):
            self.refuse(value, at)
        values = dict(self._filled)
        for name, entry in value.items():
            if field := self.fields.get(name):
                values[name] = field.coerce(entry, (*at, name))
            elif (hint := did_you_mean(str(name), self.fields)) or self.fields.keys() - value.keys():
                raise ValueError(f"{self.subject(at)} has no key '{name}'.{hint}")
            else:
                values[name] = entry
        return FrozenDict(values)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, dict)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        values = dict(self._filled)
        for name, entry in value.items():
            if field := self.fields.get(name):
                values[name] = field.read(entry, (*at, name), diagnostics)
            elif self.open:
                UNDECLARED.read(entry, (*at, name), diagnostics)
            else:
                self.report_unknown(name, at, diagnostics)
        for name, field in self.fields.items():
            if field.required and name not in value:
                diagnostics.error("missing-key", f"{self.subject(at)} needs '{name}'.", at)
        return FrozenDict(values)

    def subject(self, at: Address) -> str:
        return f"'{format_address(at)}'" if at else "The file"

    def report_unknown(self, name: str, at: Address, diagnostics: Diagnostics) -> None:
        message = f"{self.subject(at)} has no key '{name}'. It is kept, and not used.{did_you_mean(name, self.fields)}"
        diagnostics.warn("unknown-key", message, (*at, name))

    def constraints(self) -> dict[str, Json]:
        required = [name for name, field in self.fields.items() if field.required]
        properties = {name: field.schema() for name, field in self.fields.items()}
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})


class OptionalRecord(Record):
    """A record that is switched on by being present. A missing one reads as empty."""

    def __init__(self, help: str, fields: Fields, initial_value: Values, **options: Unpack[FieldOptions]) -> None:
        super().__init__(help, fields, **options)
        self.initial_value = initial_value
        self.default = FrozenDict()


class Variant(ContainerField[Values]):
    """An object whose `tag` key says which record it is. An empty object means none."""

    expected = "an object"

    def __init__(self, help: str, tag: str, cases: Mapping[str, Record], **options: Unpack[FieldOptions]) -> None:
        super().__init__(FrozenDict(), help, **options)
        self.tag = tag
        self.cases = cases

    def accepts(self, value: Json) -> bool:
        return isinstance(value, dict)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        if not value and not self.required:
            return FrozenDict()
        name = value.get(self.tag)
        if not isinstance(name, str) or name not in self.cases:
            cause = f"needs '{self.tag}'" if name is None else f"has no {self.tag} {excerpt(name)}"
            message = f"'{format_address(at)}' {cause}.{self.hint(str(name))} It can be {', '.join(self.cases)}."
            diagnostics.error(f"unknown-{self.tag}", message, at)
            return FrozenDict()
        rest = {key: entry for key, entry in value.items() if key != self.tag}
        case = self.cases[name]
        if case.incanto is not Incanto.YES:
            diagnostics.incanto_unsupported.append((case.incanto, (*at, self.tag)))
        return FrozenDict({self.tag: name} | case.convert(rest, at, diagnostics))

    def _write_entries(self, holder: FieldOwner, at: Address, changes: Mapping[str, Any]) -> None:
        """A new case starts with its required keys, so that code can set the tag first and those keys after it."""
        if not at and (name := changes.get(self.tag)) in tuple(self.cases):
            changes = self._required_defaults(name) | holder.get(self.name) | changes
        super()._write_entries(holder, at, changes)

    def _required_defaults(self, name: str) -> Values:
        return {key: field.default for key, field in self.cases[name].fields.items() if field.required}

    def allows(self, name: str, holder: Any) -> bool:
        return True

    def initial_value(self, name: str, holder: Any) -> Json:
        """Returns the JSON to write when the user picks this case for the node `holder`."""
        return as_json({self.tag: name} | self._required_defaults(name))

    def switch_case(self, old: Values, name: str, holder: Any) -> Json:
        """Returns the initial value of the new case, with the keys that the old value has in common with it."""
        fields = self.cases[name].fields
        shared = {key: old[key] for key in fields if key in old and old[key] != fields[key].default}
        return self.initial_value(name, holder) | as_json(shared)

    def hint(self, name: str) -> str:
        return did_you_mean(name, self.cases)

    def constraints(self) -> dict[str, Json]:
        options: list[Json] = [] if self.required else [{"maxProperties": 0}]
        for name, case in self.cases.items():
            schema = case.schema()
            schema["properties"] = {self.tag: {"const": name}} | schema["properties"]
            options.append(schema | {"required": [self.tag, *schema.get("required", ())]})
        return {"type": "object", "oneOf": options}


class ListOf(ContainerField[tuple[Any, ...]]):
    expected = "a list"

    def __init__(self, item: Field[Any], help: str, **options: Unpack[FieldOptions]) -> None:
        super().__init__((), help, **options)
        self.item = item

    def for_2d(self) -> Self:
        copied = copy.copy(self)
        copied.item = self.item.for_2d()
        return copied

    def coerce(self, value: Any, at: Address) -> tuple[Any, ...]:
        if value is None:
            return ()
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            self.refuse(value, at)
        return tuple([self.item.coerce(entry, (*at, index)) for index, entry in enumerate(value)])

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> tuple[Any, ...]:
        return tuple([self.item.read(entry, (*at, index), diagnostics) for index, entry in enumerate(value)])

    def constraints(self) -> dict[str, Json]:
        return {"type": "array", "items": self.item.schema()}


class MapOf(ContainerField[Values]):
    """An object whose keys the user chooses. The inspector offers `usual_keys` before they are written."""

    expected = "an object"

    def __init__(
        self, item: Field[Any], help: str, usual_keys: tuple[str, ...] = (), **options: Unpack[FieldOptions]
    ) -> None:
        super().__init__(FrozenDict(), help, **options)
        self.item = item
        self.usual_keys = usual_keys

    def coerce(self, value: Any, at: Address) -> Values:
        if value is None:
            return self.default
        if not isinstance(value, Mapping):
            self.refuse(value, at)
        return FrozenDict({key: self.item.coerce(entry, (*at, key)) for key, entry in value.items()})

    def accepts(self, value: Json) -> bool:
        return isinstance(value, dict)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        return FrozenDict({key: self.item.read(entry, (*at, key), diagnostics) for key, entry in value.items()})

    def constraints(self) -> dict[str, Json]:
        return {"type": "object", "additionalProperties": self.item.schema()}


class NumberList(Field[tuple[float, ...]]):
    """A flat list that may be long, such as a mesh's vertices."""

    expected = "a flat list of numbers"

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple) and all(is_number(part) and abs(part) <= MAX_NUMBER for part in value)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> tuple[float, ...]:
        return tuple(value)

    def constraints(self) -> dict[str, Json]:
        return {"type": "array", "items": {"type": "number"}}
