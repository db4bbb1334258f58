"""The `Field` class that declares a prop, and the fields of flags, numbers, vectors and text."""

import copy
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Protocol, Self, TypedDict, TypeVar, Unpack, overload

from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.json_address import Address, as_json, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean, excerpt
from diorama.runtime.scene.values import plain_data

T = TypeVar("T")
Vec = tuple[float, ...]

MAX_NUMBER = 1e9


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

    def read(self, value: Json, at: Address, notes: Diagnostics) -> T:
        """Always returns a usable value, so that a faulty scene can still be shown. Diagnostics go to `notes`."""
        if self.incanto is not Incanto.YES:
            notes.incanto_unsupported.append((self.incanto, at))
        if not self.accepts(value):
            notes.error("wrong-type", f"'{format_address(at)}' must be {self.expected}, not {excerpt(value)}.", at)
            return self.default
        return self.convert(value, at, notes)

    def coerce(self, value: Any, at: Address) -> T:
        """Returns a value from Python code in the form that `read` gives. Raises ValueError if it can't work."""
        notes = Diagnostics()
        converted = self.read(plain_data(value), at, notes)
        if notes.errors:
            raise ValueError(notes.errors[0])
        return converted

    def refuse(self, value: Any, at: Address, expected: str = "") -> NoReturn:
        raise ValueError(f"'{format_address(at)}' must be {expected or self.expected}, not {excerpt(value)}.") from None

    def accepts(self, value: Json) -> bool:
        return True

    def convert(self, value: Json, at: Address, notes: Diagnostics) -> T:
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


def is_number(value: Json) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


class RangeOptions(FieldOptions, total=False):
    minimum: float
    maximum: float
    positive: bool  # zero or less is an error, whereas leaving the range is only a warning
    zero_in_code: bool  # although it is `positive` in a file, code may set it to zero or less
    step: float  # the change for each pixel that the value is dragged


class Numeric(Field[T]):
    def __init__(self, default: T, help: str, **options: Unpack[RangeOptions]) -> None:
        self.minimum = options.pop("minimum", -MAX_NUMBER)
        self.maximum = options.pop("maximum", MAX_NUMBER)
        self.positive = options.pop("positive", False)
        self.zero_in_code = options.pop("zero_in_code", False)
        self.step = options.pop("step", 0.01)
        if self.positive:
            self.minimum = max(self.minimum, 1e-4)
        super().__init__(default, help, **options)  # type: ignore[misc]

    def clamp(self, value: float) -> float:
        return min(max(value, self.minimum), self.maximum)

    def inherit(self, overridden: Field[Any]) -> None:
        super().inherit(overridden)
        if isinstance(overridden, Numeric) and overridden.positive:
            self.positive, self.zero_in_code = True, overridden.zero_in_code
            self.minimum = max(self.minimum, overridden.minimum)

    def _coerce_number(self, value: Any, at: Address, whole: Any) -> float:
        """Checks one number of the value `whole`.

        One that is merely out of range is kept as it is, so that code reads back what it wrote: a fade that ends
        when the opacity is below 0 would otherwise never end. Infinity, as in "no limit", becomes the end of the range.
        """
        try:
            number = math.nan if isinstance(value, str | bytes) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if self.minimum <= number <= self.maximum:
            return number
        if math.isnan(number):
            self.refuse(whole, at)
        if self.positive and number <= 0 and not self.zero_in_code:
            self.refuse(whole, at, "above 0")
        if math.isinf(number) and self.affects & (Affects.POSE | Affects.VELOCITY | Affects.SHAPE):
            self.refuse(whole, at, "finite")
        return self.clamp(number) if math.isinf(number) else number

    def _within_range(self, value: float, at: Address, notes: Diagnostics) -> float:
        if self.minimum <= value <= self.maximum:
            return float(value)
        if self.positive and value <= 0:
            notes.error("out-of-range", f"'{format_address(at)}' must be above 0, not {excerpt(value)}.", at)
        elif abs(value) > MAX_NUMBER or math.isnan(value):
            notes.error("out-of-range", f"'{format_address(at)}' is beyond ±{MAX_NUMBER:.0e}: {excerpt(value)}.", at)
        else:
            message = f"'{format_address(at)}' is out of range: {excerpt(value)} counts as {self.clamp(value):g}."
            notes.warn("out-of-range", message, at)
        return float(self.clamp(value))

    def _number_schema(self) -> dict[str, Json]:
        return {"type": "number"} | ({"exclusiveMinimum": 0} if self.positive else {})


@cache
def with_unit(field: Numeric[T], unit: str, step: float) -> Numeric[T]:
    copied = copy.copy(field)
    copied.unit, copied.step = unit, step
    return copied


class Number(Numeric[float]):
    """A number."""

    expected = "a number"

    def coerce(self, value: Any, at: Address) -> float:
        if value is None and self.default == 0:  # 0 means none
            return self.default
        return self._coerce_number(value, at, value)

    def accepts(self, value: Json) -> bool:
        return is_number(value)

    def convert(self, value: Json, at: Address, notes: Diagnostics) -> float:
        return self._within_range(value, at, notes)

    def constraints(self) -> dict[str, Json]:
        return self._number_schema()


class Integer(Number):
    """A whole number."""

    expected = "a whole number"

    def coerce(self, value: Any, at: Address) -> float:
        return int(super().coerce(value, at))

    def accepts(self, value: Json) -> bool:
        return is_number(value) and value == int(value)

    def clamp(self, value: float) -> float:
        return round(super().clamp(value))

    def convert(self, value: Json, at: Address, notes: Diagnostics) -> int:
        return int(super().convert(value, at, notes))

    def constraints(self) -> dict[str, Json]:
        return self._number_schema() | {"type": "integer"}


class Vector(Numeric[Vec]):
    """A list of as many numbers as the default has."""

    @property
    def expected(self) -> str:  # type: ignore[override]
        return f"a list of {len(self.default)} numbers"

    def coerce(self, value: Any, at: Address) -> Vec:
        """Takes any sequence of numbers. Two and three stand for each other, since a 2D ray hit has three."""
        parts = self._coerce_parts(value, at)
        if len(parts) == len(self.default):
            return parts
        if {len(parts), len(self.default)} != {2, 3}:
            self.refuse(value, at)
        return (*parts, *self.default[2:])[: len(self.default)]

    if TYPE_CHECKING:  # a type checker should accept whatever `coerce` does

        def __set__(self, holder: FieldOwner, value: Iterable[float]) -> None: ...

    def _coerce_parts(self, value: Any, at: Address) -> Vec:
        try:
            return tuple([self._coerce_number(part, at, value) for part in value])
        except TypeError:
            self.refuse(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, (list, tuple)) and len(value) == len(self.default) and all(map(is_number, value))

    def convert(self, value: Json, at: Address, notes: Diagnostics) -> Vec:
        return tuple([self._within_range(part, at, notes) for part in value])

    def constraints(self) -> dict[str, Json]:
        count = len(self.default)
        return {"type": "array", "items": self._number_schema(), "minItems": count, "maxItems": count}

    def component_labels(self, around: Any) -> Sequence[str]:
        """Returns the labels of the leading components that have an effect."""
        return "xyz"[: len(self.default)]


class SizeXZ(Vector):
    """A width and a depth."""

    def component_labels(self, around: Any) -> Sequence[str]:
        return ("x", "z")


class Interval(Vector):
    """A lowest and a highest value, or an empty list for none."""

    expected = "[] or a list of 2 numbers"

    def __init__(self, help: str, initial_value: Callable[[Any], list[float]], **options: Unpack[RangeOptions]) -> None:
        """`initial_value` takes the node, and returns the values that the field is switched on with."""
        super().__init__((), help, **options)
        self.initial_value = initial_value

    def coerce(self, value: Any, at: Address) -> Vec:
        parts = () if value is None else self._coerce_parts(value, at)
        if len(parts) not in (0, 2):
            self.refuse(value, at)
        return tuple(sorted(parts))

    def accepts(self, value: Json) -> bool:
        return isinstance(value, (list, tuple)) and len(value) in (0, 2) and all(map(is_number, value))

    def convert(self, value: Json, at: Address, notes: Diagnostics) -> Vec:
        if value and value[0] > value[1]:
            notes.error(
                "out-of-range", f"'{format_address(at)}' must have the lower number first: {excerpt(value)}.", at
            )
        return super().convert(sorted(value), at, notes)

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"maxItems": 2, "not": {"minItems": 1, "maxItems": 1}}

    def component_labels(self, around: Any) -> Sequence[str]:
        return ("min", "max")


class Text(Field[str]):
    """One line of text."""

    expected = "text"

    def coerce(self, value: Any, at: Address) -> str:
        """Also takes a number, such as a score to show, a file path, or None for no text."""
        if value is None:
            return ""
        if not isinstance(plain_data(value), str | int | float | os.PathLike):
            self.refuse(value, at)
        return str(value)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, str)

    def constraints(self) -> dict[str, Json]:
        return {"type": "string"}


class MultilineText(Text):
    """Text that may run to several lines."""

    def coerce(self, value: Any, at: Address) -> str:
        """It is only shown, so code may set it to anything that `print` takes."""
        return "" if value is None else str(value)


class Choice(Text):
    """One of a list of texts. With `closed=False`, Incanto may know more choices, so another is only a warning."""

    def __init__(
        self, default: str, choices: Sequence[str], help: str, closed: bool = True, **options: Unpack[FieldOptions]
    ) -> None:
        super().__init__(default, help, **options)
        self.choices = tuple(choices)
        self.closed = closed

    def coerce(self, value: Any, at: Address) -> str:
        if not isinstance(value, str) or value not in self.choices:
            self.refuse(value, at, f"one of {', '.join(map(excerpt, self.choices))}")
        return str(value)

    def convert(self, value: str, at: Address, notes: Diagnostics) -> str:
        if value in self.choices:
            return value
        hint = did_you_mean(value, self.choices) or f" It can be {', '.join(self.choices)}."
        if self.closed:
            notes.error("unknown-choice", f"'{format_address(at)}' can't be '{value}'.{hint}", at)
        else:
            notes.warn(
                "unknown-choice", f"'{format_address(at)}' is '{value}', which counts as {self.default}.{hint}", at
            )
        return self.default

    def constraints(self) -> dict[str, Json]:
        return {"enum": list(self.choices)} if self.closed else {"type": "string", "examples": list(self.choices)}


def as_choice(field: Field[str], value: str, choices: Sequence[str]) -> Choice:
    """Returns a text field as a `Choice` of the values that make sense now, for a node's `field_as_shown`."""
    return _cached_choice(field, tuple(dict.fromkeys([field.default, *choices, value])))


@lru_cache(maxsize=64)
def _cached_choice(field: Field[str], choices: tuple[str, ...]) -> Choice:
    shown = Choice(field.default, choices, field.help, closed=False, group=field.group, incanto=field.incanto)
    shown.name = field.name
    return shown


class Color(Text):
    """A colour as CSS writes it, such as #ff8800 or red."""

    expected = 'a colour such as "#ff8800"'

    def coerce(self, value: Any, at: Address) -> str:
        text = super().coerce(value, at) or self.default
        try:
            parse_color(text or "black")
        except ValueError:
            self.refuse(value, at)
        return text

    def convert(self, value: str, at: Address, notes: Diagnostics) -> str:
        try:
            parse_color(value or self.default or "black")
        except ValueError:
            notes.warn("bad-color", f"'{format_address(at)}' should be {self.expected}, not {excerpt(value)}.", at)
            return self.default
        return value or self.default


Fields = Mapping[str, Field[Any]]
