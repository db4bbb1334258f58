"""Field types for behaviours' props. Each is declared in metres and 3D, and becomes pixels and 2D in a 2D scene."""

import copy
from collections.abc import Callable
from typing import Any, Self, Unpack

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.scene.diagnostics import Diagnostics, ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.field import FieldOptions, Flag
from diorama.runtime.scene.fields.numbers import Number, RangeOptions, Vec, Vector, is_number
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json


class Length(Number):
    """A distance, declared in metres, which becomes pixels in a 2D scene. With `per="/s"`, it is a speed."""

    def __init__(self, metres: float, help: str, per: str = "", **options: Unpack[RangeOptions]) -> None:
        super().__init__(metres, help, **RangeOptions(unit=f"m{per}", minimum=0, step=0.02) | options)

    def for_2d(self) -> Self:
        return _in_pixels(self, self.default * Node2D.scene_units_per_metre)


class Offset(Vector):
    """A displacement. In the declared default, +y is up."""

    def __init__(self, metres: Vec, help: str, **options: Unpack[RangeOptions]) -> None:
        super().__init__(metres, help, **RangeOptions(unit="m") | options)

    def coerce(self, value: Any, at: Address) -> Vec:
        return super().coerce(value, at) if self._coerce_parts(value, at) else self.default

    def accepts(self, value: Json) -> bool:
        return value == [] or super().accepts(value)

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Vec:
        return super().convert(value, at, diagnostics) or self.default

    def for_2d(self) -> Self:
        return _in_pixels(
            self, (self.default[0] * Node2D.scene_units_per_metre, 0 - self.default[1] * Node2D.scene_units_per_metre)
        )


class Direction(Offset):
    """A direction, which has no unit and whose length does not matter."""

    def __init__(self, help: str) -> None:
        super().__init__((0.0, 0.0, 0.0), help, unit="")

    def for_2d(self) -> Self:
        field_2d = copy.copy(self)
        field_2d.default = self.default[:2]
        return field_2d


class PositionField(Offset):
    """A point in the space of the node's `position`, or of its start if it is `relative`. It has a drag handle."""

    def __init__(self, help: str, **options: Unpack[RangeOptions]) -> None:
        super().__init__((0.0, 0.0, 0.0), help, **options)


class WaypointsLink(ReferenceField):
    """The path of a node whose children are waypoints."""


def seconds_field(default: float, help: str, **options: Unpack[RangeOptions]) -> Number:
    return Number(default, help, **RangeOptions(unit="s", minimum=0) | options)


def parent_flag(name: str, help: str, when: Callable[[Any], object] = lambda _: True) -> Flag:
    """A flag for a behaviour on a plain child. Elsewhere it is needless, so it shows only while it is on."""

    def is_shown(behavior: Behavior) -> bool:
        return bool(when(behavior) and (behavior.get(name) or behavior.script_node.type_name == "Node"))

    return Flag(False, help, when=is_shown)


def node_link(help: str, default: str = "", **options: Unpack[FieldOptions]) -> ReferenceField:
    return ReferenceField(ReferenceKind.NODE, default, help, **options)


def _in_pixels(field: Any, default: object) -> Any:
    field_2d = copy.copy(field)
    field_2d.default = default
    field_2d.unit = field.unit.replace("m", "px", 1)
    field_2d.step = field.step * Node2D.scene_units_per_metre
    return field_2d


def _is_point(value: Json) -> bool:
    return isinstance(value, list | tuple) and len(value) in (2, 3) and all(map(is_number, value))


class PointArgument(ListOf):
    """A handler's parameter: a position or a direction, or an empty list for none."""

    expected = "a list of 2 or 3 numbers"

    def __init__(self, help: str) -> None:
        super().__init__(Number(0.0, ""), help)

    def accepts(self, value: Json) -> bool:
        return super().accepts(value) and (not value or _is_point(value))


class PointsArgument(ListOf):
    expected = "a list of points, each a list of 2 or 3 numbers"

    def __init__(self, help: str) -> None:
        super().__init__(PointArgument(""), help)

    def accepts(self, value: Json) -> bool:
        return super().accepts(value) and all(map(_is_point, value))
