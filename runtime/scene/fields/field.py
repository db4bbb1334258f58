"""The `Field` class that declares a prop, and the field of a flag."""

import copy
import re
from collections.abc import Callable, Mapping
from typing import Any, Generic, NoReturn, Protocol, Self, TypedDict, TypeVar, Unpack, overload

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.json_address import Address, as_json, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.values import plain_data

T = TypeVar("T")


def camel_case(attribute: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), attribute.rstrip("_"))


class FieldOwner(Protocol):
    def get(self, name: str) -> Any: ...
    def set(self, name: str, value: Any) -> None: ...


class FieldOptions(TypedDict, total=False):
    affects: Affects  # the default, VISUAL, suits any prop that physics does not hold
    unit: str
    group: str  # its heading in the inspector
    incanto: Incanto
    kept: bool  # the file keeps it, but it has no effect
    required: bool  # the default is then only the initial value of a new entry
    when: Callable[[Any], bool]  # given the node or record that holds it, returns whether it has any effect


class Field(Generic[T]):
    """One property. As a class attribute of a node type, it also reads and writes that node's value."""

    expected = "any value"
    name = ""
    is_script_prop = False  # a user's script added it, so nothing of Diorama's depends on its value

    def __init__(self, default: T, help: str, **options: Unpack[FieldOptions]) -> None:
        self.default = default
        self.help = help
        self.unit = options.get("unit", "")
        self.group = options.get("group", "")
        self.incanto = options.get("incanto", Incanto.YES)
        self.kept = options.get("kept", False)
        self.affects = options.get("affects", Affects.NOTHING if self.kept else Affects.VISUAL)
        self.required = options.get("required", False)
        self.when = options.get("when")

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.name = camel_case(attribute)

    @overload
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: FieldOwner, owner: type) -> T: ...
    def __get__(self, holder: FieldOwner | None, owner: type) -> Any:
        return self if holder is None else holder.get(self.name)

    def __set__(self, holder: FieldOwner, value: T) -> None:
        holder.set(self.name, value)

    def with_incanto(self, incanto: Incanto) -> Self:
        copied = copy.copy(self)
        copied.incanto = incanto
        return copied

    def inherit(self, overridden: "Field[Any]") -> None:
        """Takes over what the engine relies on from a base class's field, which this one gives a new default."""
        self.affects = overridden.affects

    def for_2d(self) -> Self:
        """Returns the field as it is declared in a 2D scene."""
        return self

    def read(self, value: Json, at: Address, diagnostics: Diagnostics) -> T:
        """Always returns a usable value, so that a faulty scene can still be shown, and adds to `diagnostics`."""
        if self.incanto is not Incanto.YES:
            diagnostics.incanto_unsupported.append((self.incanto, at))
        if not self.accepts(value):
            diagnostics.error(
                "wrong-type", f"'{format_address(at)}' must be {self.expected}, not {excerpt(value)}.", at
            )
            return self.default
        return self.convert(value, at, diagnostics)

    def coerce(self, value: Any, at: Address) -> T:
        """Returns a value from Python code in the form that `read` gives. Raises ValueError if it can't work."""
        diagnostics = Diagnostics()
        converted = self.read(plain_data(value), at, diagnostics)
        if diagnostics.errors:
            raise ValueError(diagnostics.errors[0])
        return converted

    def refuse(self, value: Any, at: Address, expected: str = "") -> NoReturn:
        raise ValueError(f"'{format_address(at)}' must be {expected or self.expected}, not {excerpt(value)}.") from None

    def accepts(self, value: Json) -> bool:
        return True

    def accepts_argument(self, value: Any) -> bool:
        """Returns whether a handler may be called with this value for a parameter that the field declares."""
        return self.accepts(value) or self.accepts(plain_data(value))

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> T:
        return value

    def constraints(self) -> dict[str, Json]:
        return {}

    def schema(self) -> dict[str, Json]:
        schema: dict[str, Json] = {}
        if self.help:
            schema["description"] = f"{self.help} ({self.unit})" if self.unit else self.help
        schema |= self.constraints()
        if isinstance(self.default, str | float | int | tuple) and not self.required:
            schema["default"] = as_json(self.default)
        return schema


class Flag(Field[bool]):
    """True or false."""

    expected = "true or false"

    def coerce(self, value: Any, at: Address) -> bool:
        try:
            return bool(value)
        except ValueError:  # a NumPy array
            self.refuse(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, bool)

    def constraints(self) -> dict[str, Json]:
        return {"type": "boolean"}


Fields = Mapping[str, Field[Any]]
