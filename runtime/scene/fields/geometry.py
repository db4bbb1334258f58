"""The fields of a rectangle in an image, and of a polygon's corners."""

from collections.abc import Sequence
from typing import Any, Unpack

from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, RangeOptions, Vec, Vector, is_number
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.json_text import Json

MAX_POINTS = 10_000


class ImageRegion(Vector):
    """The x, y, width and height of a part of an image, or an empty list for all of it."""

    expected = "[] or [x, y, width, height]"

    def __init__(self, help: str, **options: Unpack[RangeOptions]) -> None:
        super().__init__((), help, **options)

    def coerce(self, value: Any, at: Address) -> Vec:
        parts = () if value is None else self._coerce_parts(value, at)
        if len(parts) not in (0, 4):
            self.refuse(value, at)
        return parts

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple) and len(value) in (0, 4) and all(map(is_number, value))

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"maxItems": 4, "not": {"minItems": 1, "maxItems": 3}}

    def component_labels(self, around: Any) -> Sequence[str]:
        return ("x", "y", "w", "h")


class PointList(Field[tuple[Vec, ...]]):
    """A list of 2D points that may be long."""

    expected = "a list of [x, y] points"

    def __init__(
        self, default: tuple[Vec, ...], help: str, max_count: int = MAX_POINTS, **options: Unpack[FieldOptions]
    ) -> None:
        super().__init__(default, help, **options)
        self.max_count = max_count

    def accepts(self, value: Json) -> bool:
        return isinstance(value, list | tuple) and all(map(_is_point, value))

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> tuple[Vec, ...]:
        if len(value) > self.max_count:
            message = f"'{format_address(at)}' may have {self.max_count:,} points, and it has {len(value):,}."
            diagnostics.error("out-of-range", message, at)
            return self.default
        return tuple([(float(x), float(y)) for x, y in value])

    def constraints(self) -> dict[str, Json]:
        point = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
        return {"type": "array", "items": point, "maxItems": self.max_count}


def _is_point(value: Json) -> bool:
    is_pair = isinstance(value, list | tuple) and len(value) == 2
    return is_pair and all(is_number(part) and abs(part) <= MAX_NUMBER for part in value)
