"""The fields of numbers and vectors."""

import copy
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Self, Unpack, cast, overload

import numpy as np

from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.editable_copies import SetAsArray, SetAsList, is_read_by_engine, vector_copy
from diorama.runtime.scene.fields.field import Field, FieldOptions, FieldOwner, T
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

Vec = tuple[float, ...]

MAX_NUMBER = 1e9


def is_number(value: Json) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


class RangeOptions(FieldOptions, total=False):
    minimum: float
    maximum: float
    positive: bool  # zero or less is an error, whereas leaving the range is only a warning
    strict: bool  # a count or a size: code may not set it below the range to 0 or less, nor a count above it
    zero_in_code: bool  # although it is `positive` in a file, code may set it to zero or less
    step: float  # the change for each pixel that the value is dragged


class Numeric(Field[T]):
    def __init__(self, default: T, help: str, **options: Unpack[RangeOptions]) -> None:
        self.minimum = options.pop("minimum", -MAX_NUMBER)
        self.maximum = options.pop("maximum", MAX_NUMBER)
        self.positive = options.pop("positive", False)
        self.strict = options.pop("strict", False)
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
        when the opacity is below 0 would otherwise never end. A huge one means "no limit", so it is clamped.
        """
        try:
            number = math.nan if isinstance(value, str | bytes) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if self.minimum <= number <= self.maximum:
            return number
        if math.isnan(number):
            self.refuse(whole, at)
        if self.positive and number < 1 / MAX_NUMBER and not self.zero_in_code:
            self.refuse(whole, at, "above 0" if number <= 0 else f"at least {1 / MAX_NUMBER:g}")
        if math.isinf(number) and Affects.POSE in self.affects:
            self.refuse(whole, at, "finite")
        if abs(number) > MAX_NUMBER:
            if self.affects & (Affects.VELOCITY | Affects.SHAPE):
                self.refuse(whole, at, f"within ±{MAX_NUMBER:.0e}")
            return self.clamp(number)
        if self.strict and (number <= 0 or isinstance(self, Integer)):
            self.refuse(
                whole, at, f"at least {self.minimum:g}" if number < self.minimum else f"at most {self.maximum:g}"
            )
        return number

    def _within_range(self, value: float, at: Address, diagnostics: Diagnostics) -> float:
        if self.minimum <= value <= self.maximum:
            return float(value)
        if self.positive and value <= 0:
            diagnostics.error("out-of-range", f"'{format_address(at)}' must be above 0, not {excerpt(value)}.", at)
        elif abs(value) > MAX_NUMBER or math.isnan(value):
            diagnostics.error(
                "out-of-range", f"'{format_address(at)}' is beyond ±{MAX_NUMBER:.0e}: {excerpt(value)}.", at
            )
        else:
            message = f"'{format_address(at)}' is out of range: {excerpt(value)} counts as {self.clamp(value):g}."
            diagnostics.warn("out-of-range", message, at)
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
        number = self._coerce_number(value, at, value)
        return value if type(value) is int and value == number else number

    def accepts(self, value: Json) -> bool:
        return is_number(value)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> float:
        return self._within_range(value, at, diagnostics)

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

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> int:
        return int(super().convert(value, at, diagnostics))

    def constraints(self) -> dict[str, Json]:
        return self._number_schema() | {"type": "integer"}


class Vector(Numeric[Vec]):
    """A list of as many numbers as the default has."""

    @property
    def expected(self) -> str:  # type: ignore[override]
        return f"a list of {len(self.default)} numbers"

    def coerce(self, value: Any, at: Address) -> Vec:
        """Takes any sequence of numbers. Two and three stand for each other, since a 2D ray hit has three."""
        if self._is_stored_form(value):
            return cast(Vec, value)
        parts = self._coerce_parts(value, at)
        if len(parts) != len(self.default):
            if {len(parts), len(self.default)} != {2, 3}:
                self.refuse(value, at)
            parts = (*parts, *self.default[2:])[: len(self.default)]
        if isinstance(value, list):
            return SetAsList(parts)
        return SetAsArray(parts) if isinstance(value, np.ndarray) else parts

    @overload
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: FieldOwner, owner: type) -> Vec: ...
    def __get__(self, holder: FieldOwner | None, owner: type) -> Any:
        if holder is None:
            return self
        value = holder.get(self.name)
        if type(value) in (SetAsList, SetAsArray) and not is_read_by_engine():
            return vector_copy(value, partial(holder.set, self.name))
        return value

    if TYPE_CHECKING:  # a type checker should accept whatever `coerce` does

        def __set__(self, holder: FieldOwner, value: Iterable[float]) -> None: ...

    def _is_stored_form(self, value: Any) -> bool:
        """Returns whether a value needs no converting. Thousands of moving nodes may each set one on every tick."""
        if type(value) is not tuple or len(value) != len(self.default):
            return False
        for part in value:  # noqa: SIM110, since `all` takes twice as long
            if type(part) is not float or not self.minimum <= part <= self.maximum:
                return False
        return True

    def _coerce_parts(self, value: Any, at: Address) -> Vec:
        try:
            return tuple([self._coerce_number(part, at, value) for part in value])
        except TypeError:
            self.refuse(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, (list, tuple)) and len(value) == len(self.default) and all(map(is_number, value))

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Vec:
        return tuple([self._within_range(part, at, diagnostics) for part in value])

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

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Vec:
        if value and value[0] > value[1]:
            diagnostics.error(
                "out-of-range", f"'{format_address(at)}' must have the lower number first: {excerpt(value)}.", at
            )
        return super().convert(sorted(value), at, diagnostics)

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"maxItems": 2, "not": {"minItems": 1, "maxItems": 1}}

    def component_labels(self, around: Any) -> Sequence[str]:
        return ("min", "max")
