"""The parts that gizmos share: dots, arrows, and drags that are constrained to a line or a plane."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.inspector.units import DECIMALS, UNITS
from diorama.editor.tools.tool import AXIS_NAMES, Handle, OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.render.grid import AXIS_COLORS

# Takes the world displacement, and returns a read-out.
SlideCallback = Callable[[Array, ViewportPointer, Transaction], str]

FREE_HANDLE_COLOR = (0.92, 0.93, 0.96)  # for a handle that is not constrained to an axis

_MAX_DRAG_PIXELS = 1e5  # a ray that grazes the plane meets it absurdly far away
_MIN_ARROW_PIXELS = 12
_SMALL_ARROW_PIXELS = 40
_ROUNDING_STEPS = {3: (0.01, 0.1), 2: (1.0, 10.0)}  # by dimension: the step without snapping, and with it


def circle_points(pixel: Array, radius: float = 5.5, sides: int = 16) -> Array:
    angles = np.linspace(0, math.tau, sides, endpoint=False)
    return pixel + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def project_arrow(view: View, start: Array, end: Array, head: float = 15) -> tuple[Array, Array] | None:
    """Returns an arrow's shaft and head in pixels, or None if it points at the camera and so can't be dragged."""
    tail, tip = view.project(np.array([start, end]))
    if not np.linalg.norm(tip - tail) > _MIN_ARROW_PIXELS:
        return None
    forward = normalized(tip - tail) * head
    sideways = forward[::-1] * (0.4, -0.4)
    return np.array([[tail, tip]]), np.array([tip + forward, tip + sideways, tip - sideways])


def round_length(length: Array | float, pointer: ViewportPointer) -> Array:
    """Rounds to a centimetre (in 2D, a pixel), or to ten of them while snapping."""
    fine, coarse = _ROUNDING_STEPS[2 if pointer.view.is_2d else 3]
    step = coarse if pointer.snaps else fine
    return np.round(np.divide(length, step)) * step


def format_lengths(lengths: Array | float, view: View) -> str:
    dimension = 2 if view.is_2d else 3
    decimals, unit = DECIMALS[dimension], UNITS[dimension]
    return ", ".join(f"{round(length, decimals) + 0.0:.{decimals}f}" for length in np.ravel(lengths)) + f" {unit}"


def format_size(sides: Array, view: View) -> str:
    return format_lengths(sides, view).replace(",", " ×")


class DragConstraint:
    """Constrains the cursor's movement to one direction, or to the plane of two perpendicular directions."""

    def __init__(self, pivot: Array, directions: Array, pointer: ViewportPointer) -> None:
        self._pivot = pivot
        self._projection = directions.T @ directions
        # For one direction, the plane is the one through it that faces the camera most directly.
        self._normal = normalized(pointer.ray.direction - self._projection @ pointer.ray.direction)
        self._grab_point = pointer.ray.intersect_plane(pivot, self._normal)
        self._displacement = np.zeros(3)

    def displacement(self, pointer: ViewportPointer) -> Array:
        point = pointer.ray.intersect_plane(self._pivot, self._normal)
        if point is not None and self._grab_point is not None:
            shift = point - self._grab_point
            if np.linalg.norm(shift) < _MAX_DRAG_PIXELS * pointer.view.pixel_size(self._pivot):
                self._displacement = self._projection @ shift
        return self._displacement


class SlideDrag(ToolDrag):
    """A drag along a line or in a plane, which passes its displacement to a callback."""

    def __init__(
        self, label: str, pivot: Array, directions: Array, on_slide: SlideCallback, pointer: ViewportPointer
    ) -> None:
        self.label = label
        self._constraint = DragConstraint(pivot, directions, pointer)
        self._on_slide = on_slide

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        transaction.rollback()
        return self._on_slide(self._constraint.displacement(pointer), pointer, transaction)


def translation_handles(
    view: View, name: str, label: str, pivot: Array, axes: Array, on_slide: SlideCallback
) -> list[OverlayItem]:
    """Returns handles that move a point along each row of `axes`, and in 2D also freely."""
    marks: list[OverlayItem] = []
    length = _SMALL_ARROW_PIXELS * view.pixel_size(pivot)
    for index, axis in enumerate(axes[: 2 if view.is_2d else 3]):
        if shaft_and_head := project_arrow(view, pivot + axis * length / 4, pivot + axis * length, head=11):
            start = partial(SlideDrag, label, pivot, axis[None], on_slide)
            marks.append(
                Handle(
                    AXIS_COLORS[index], *shaft_and_head, width=2, name=f"{name} {AXIS_NAMES[index]}", start_drag=start
                )
            )
    if view.is_2d:
        square = circle_points(view.project(pivot), 8, 4)
        start = partial(SlideDrag, label, pivot, axes[:2], on_slide)
        marks.insert(0, Handle(AXIS_COLORS[2], polygon=square, is_filled=False, name=name, start_drag=start))
    return marks
