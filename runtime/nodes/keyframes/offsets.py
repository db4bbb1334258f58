"""What the values of an offset track mean.

A position is measured along the node's own axes, a rotation turns it about them, a scale multiplies, and any other
number or vector is added. `rest` is the property's value with no clip applied, and `rest_rotation` is the node's
`rotation` then.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import add, mul
from typing import Any

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array


def with_offset(name: str, rest: Any, offset: Any, rest_rotation: Any) -> Any:
    """Returns the value that an offset gives the property `name`."""
    if not isinstance(rest, tuple | list):
        return float(rest + offset)
    if name == "scale":
        return tuple(map(mul, rest, offset))
    if name == "position":  # without NumPy, since a game does this for each track in each step
        offset = [sum(map(mul, row, offset)) for row in _axis_rows(_angles(rest_rotation))[: len(rest)]]
    total = tuple(map(add, rest, offset))
    if name == "rotation" and not angles_add_up(rest, offset):
        return rotations.to_euler(_axes(rest, 3) @ _axes(offset, 3), total)
    return total


def angles_add_up(rest: Sequence[float], offset: Sequence[float]) -> bool:
    """Returns whether one XYZ rotation after another is simply their sum.

    It is, if the offset turns about no axis that comes before the last one that the rest rotation turns about.
    """
    return not any(offset[: 2 if rest[2] else 1 if rest[1] else 0])


def offset_between(name: str, rest: Any, value: Any, rest_rotation: Any) -> Any:
    """Returns the offset that gives the property this value, which is what a key of an offset track holds."""
    if name == "scale":
        return _ratio(value, rest, 1.0)
    if name == "position":
        return _plain(np.subtract(value, rest) @ _axes(rest_rotation, len(rest)))
    if _is_euler(name, rest) and any(rest):
        return rotations.to_euler(_axes(rest, 3).T @ _axes(value, 3), np.subtract(value, rest))
    return _plain(np.subtract(value, rest))


def without_offset(name: str, value: Any, offset: Any, rest_rotation: Any) -> Any:
    """Returns the rest value from which an offset gives this value."""
    if name == "scale":
        return _ratio(value, offset, value)
    if _is_euler(name, value):
        return rotations.to_euler(_axes(value, 3) @ _axes(offset, 3).T, np.subtract(value, offset))
    return with_offset(name, value, _plain(np.negative(offset)), rest_rotation)


def _is_euler(name: str, value: Any) -> bool:
    return name == "rotation" and isinstance(value, tuple | list)


def _angles(rotation: Any) -> tuple[float, ...]:
    return tuple(rotation) if isinstance(rotation, tuple | list) else (0.0, 0.0, rotation or 0.0)


def _axes(rotation: Any, dimension: int) -> Array:
    return rotations.to_matrix(np.array(rotations.from_euler(_angles(rotation))))[:dimension, :dimension]


@lru_cache(maxsize=4096)
def _axis_rows(angles: tuple[float, ...]) -> list[list[float]]:
    return list(_axes(angles, 3).tolist())


def _ratio(value: Any, divisor: Any, if_zero: Any) -> Any:
    is_zero = np.equal(divisor, 0)
    return _plain(np.where(is_zero, if_zero, np.divide(value, np.where(is_zero, 1, divisor))))


def _plain(value: Any) -> Any:
    return tuple(value.tolist()) if np.ndim(value) else float(value)
