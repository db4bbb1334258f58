"""The pieces that gizmos share: dots, arrows, and drags that keep to a line or a plane."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from editor.lengths import DECIMALS, UNITS
from editor.tools.tool import AXIS_NAMES, Drag, Handle, Mark, Pointer
from editor.transaction import Transaction
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import View
from runtime.render.grid import AXIS_COLORS

Slid = Callable[[Array, Pointer, Transaction], str]  # takes the shift in the world, and gives a read-out

FREE_COLOR = (0.92, 0.93, 0.96)  # of a handle that keeps to no axis

_FARTHEST_PIXELS = 1e5  # a ray that grazes the plane meets it absurdly far away
_SHORTEST_ARROW_PIXELS = 12
_SMALL_ARROW_PIXELS = 40
_ROUNDING = {3: (0.01, 0.1), 2: (1.0, 10.0)}


def ring(pixel: Array, radius: float = 5.5, sides: int = 16) -> Array:
    angles = np.linspace(0, math.tau, sides, endpoint=False)
    return pixel + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def arrow(view: View, start: Array, end: Array, head: float = 15) -> tuple[Array, Array] | None:
    """Its shaft and head. None if it points at the eye, when it could not be dragged along."""
    tail, tip = view.project(np.array([start, end]))
    if not np.linalg.norm(tip - tail) > _SHORTEST_ARROW_PIXELS:
        return None
    ahead = normalized(tip - tail) * head
    aside = ahead[::-1] * (0.4, -0.4)
    return np.array([[tail, tip]]), np.array([tip + ahead, tip + aside, tip - aside])


def rounded(length: Array | float, pointer: Pointer) -> Array:
    """To a centimetre or pixel, or with Ctrl to ten of them."""
    step = _ROUNDING[2 if pointer.view.is_flat else 3][pointer.snaps]
    return np.round(np.divide(length, step)) * step


def say_lengths(lengths: Array | float, view: View) -> str:
    dimension = 2 if view.is_flat else 3
    decimals, unit = DECIMALS[dimension], UNITS[dimension]
    return ", ".join(f"{round(length, decimals) + 0.0:.{decimals}f}" for length in np.ravel(lengths)) + f" {unit}"


class Guide:
    """Follows the cursor along one direction, or in the plane of two that are at right angles."""

    def __init__(self, pivot: Array, directions: Array, pointer: Pointer) -> None:
        self._pivot = pivot
        self._onto = directions.T @ directions
        # For one direction, the plane is the one through it that faces the eye most squarely.
        self._normal = normalized(pointer.ray.direction - self._onto @ pointer.ray.direction)
        self._grabbed = pointer.ray.meet_plane(pivot, self._normal)
        self._shift = np.zeros(3)

    def shift(self, pointer: Pointer) -> Array:
        point = pointer.ray.meet_plane(self._pivot, self._normal)
        if point is not None and self._grabbed is not None:
            shift = point - self._grabbed
            if np.linalg.norm(shift) < _FARTHEST_PIXELS * pointer.view.pixel_size(self._pivot):
                self._shift = self._onto @ shift
        return self._shift


class Slide(Drag):
    def __init__(self, label: str, pivot: Array, directions: Array, slid: Slid, pointer: Pointer) -> None:
        self.label = label
        self._guide = Guide(pivot, directions, pointer)
        self._slid = slid

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        transaction.rewind()
        return self._slid(self._guide.shift(pointer), pointer, transaction)


def small_arrows(view: View, name: str, label: str, pivot: Array, axes: Array, slid: Slid) -> list[Mark]:
    """Handles that move a point along each row of `axes`, and in 2D also freely."""
    marks: list[Mark] = []
    reach = _SMALL_ARROW_PIXELS * view.pixel_size(pivot)
    for index, axis in enumerate(axes[: 2 if view.is_flat else 3]):
        if drawn := arrow(view, pivot + axis * reach / 4, pivot + axis * reach, head=11):
            start = partial(Slide, label, pivot, axis[None], slid)
            marks.append(Handle(AXIS_COLORS[index], *drawn, width=2, name=f"{name} {AXIS_NAMES[index]}", start=start))
    if view.is_flat:
        square, start = ring(view.project(pivot), 8, 4), partial(Slide, label, pivot, axes[:2], slid)
        marks.insert(0, Handle(AXIS_COLORS[2], polygon=square, is_solid=False, name=name, start=start))
    return marks
