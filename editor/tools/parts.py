"""The parts that gizmos share: dots, arrows, and drags that are constrained to a line or a plane."""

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

Slid = Callable[[Array, Pointer, Transaction], str]  # takes the world displacement, and returns a read-out

FREE_COLOR = (0.92, 0.93, 0.96)  # for a handle that is not constrained to an axis

_FARTHEST_PIXELS = 1e5  # a ray that grazes the plane meets it absurdly far away
_SHORTEST_ARROW_PIXELS = 12
_SMALL_ARROW_PIXELS = 40
_ROUNDING = {3: (0.01, 0.1), 2: (1.0, 10.0)}  # by dimension: the step without snapping, and with it


def ring(pixel: Array, radius: float = 5.5, sides: int = 16) -> Array:
    angles = np.linspace(0, math.tau, sides, endpoint=False)
    return pixel + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def arrow(view: View, start: Array, end: Array, head: float = 15) -> tuple[Array, Array] | None:
    """Returns an arrow's shaft and head in pixels, or None if it points at the camera and so can't be dragged."""
    tail, tip = view.project(np.array([start, end]))
    if not np.linalg.norm(tip - tail) > _SHORTEST_ARROW_PIXELS:
        return None
    forward = normalized(tip - tail) * head
    sideways = forward[::-1] * (0.4, -0.4)
    return np.array([[tail, tip]]), np.array([tip + forward, tip + sideways, tip - sideways])


def rounded(length: Array | float, pointer: Pointer) -> Array:
    """Rounds to a centimetre (in 2D, a pixel), or to ten of them while snapping."""
    fine, coarse = _ROUNDING[2 if pointer.view.is_flat else 3]
    step = coarse if pointer.snaps else fine
    return np.round(np.divide(length, step)) * step


def say_lengths(lengths: Array | float, view: View) -> str:
    dimension = 2 if view.is_flat else 3
    decimals, unit = DECIMALS[dimension], UNITS[dimension]
    return ", ".join(f"{round(length, decimals) + 0.0:.{decimals}f}" for length in np.ravel(lengths)) + f" {unit}"


class Guide:
    """Constrains the cursor's movement to one direction, or to the plane of two perpendicular directions."""

    def __init__(self, pivot: Array, directions: Array, pointer: Pointer) -> None:
        self._pivot = pivot
        self._onto = directions.T @ directions
        # For one direction, the plane is the one through it that faces the camera most directly.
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
    """A drag along a line or in a plane, which passes its displacement to a callback."""

    def __init__(self, label: str, pivot: Array, directions: Array, on_slide: Slid, pointer: Pointer) -> None:
        self.label = label
        self._guide = Guide(pivot, directions, pointer)
        self._slid = on_slide

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        transaction.rewind()
        return self._slid(self._guide.shift(pointer), pointer, transaction)


def small_arrows(view: View, name: str, label: str, pivot: Array, axes: Array, on_slide: Slid) -> list[Mark]:
    """Returns handles that move a point along each row of `axes`, and in 2D also freely."""
    marks: list[Mark] = []
    length = _SMALL_ARROW_PIXELS * view.pixel_size(pivot)
    for index, axis in enumerate(axes[: 2 if view.is_flat else 3]):
        if shaft_and_head := arrow(view, pivot + axis * length / 4, pivot + axis * length, head=11):
            start = partial(Slide, label, pivot, axis[None], on_slide)
            marks.append(
                Handle(AXIS_COLORS[index], *shaft_and_head, width=2, name=f"{name} {AXIS_NAMES[index]}", start=start)
            )
    if view.is_flat:
        square = ring(view.project(pivot), 8, 4)
        start = partial(Slide, label, pivot, axes[:2], on_slide)
        marks.insert(0, Handle(AXIS_COLORS[2], polygon=square, is_solid=False, name=name, start=start))
    return marks
