"""The Rotate tool, which turns nodes about one axis."""

import math
from functools import partial

import numpy as np

from editor.placement import local_position, merged, put, tidy, world_matrix
from editor.structure import step_label
from editor.tools.tool import (
    AXIS_NAMES,
    GIZMO_PIXELS,
    Drag,
    Gizmo,
    Handle,
    Mark,
    Pointer,
    TransformTool,
)
from editor.transaction import Transaction
from editor.values import write
from runtime.geometry import outlines, rotations
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import View
from runtime.render.grid import AXIS_COLORS

_RING_PIXELS = GIZMO_PIXELS * 0.85
_EDGE_ON = 0.2
_WEDGE_COLOR = (1.0, 0.95, 0.65)


def _ring(axis: int) -> Array:
    angles = np.linspace(0, math.tau, 72, endpoint=False)
    return np.roll(np.stack([np.zeros_like(angles), np.cos(angles), np.sin(angles)], axis=1), axis, axis=1)


class RotateTool(TransformTool):
    name = "Rotate"
    icon = "rotate-right"
    shortcut = "E"
    hint = "Drag a ring to rotate. Ctrl snaps, and Esc cancels."

    def handles(self, view: View, gizmo: Gizmo) -> list[Mark]:
        """Returns the rings. Only the near half of each is drawn, which makes its orientation clear."""
        pivot = gizmo.pivot
        radius = _RING_PIXELS * view.pixel_size(pivot)
        to_camera = view.toward_eye(pivot)
        handles: list[Mark] = []
        axes = [2] if view.is_flat else [0, 1, 2]
        for axis in axes:
            segments = outlines.loop(_ring(axis) @ gizmo.axes)
            near = view.project(pivot + segments[segments.mean(axis=1) @ to_camera > -0.2] * radius)
            start = partial(RotateDrag, gizmo, axis)
            handles.append(Handle(AXIS_COLORS[axis], near, name=AXIS_NAMES[axis], start=start))
        return handles


class RotateDrag(Drag):
    def __init__(self, gizmo: Gizmo, axis: int, pointer: Pointer) -> None:
        self.label = step_label("Rotate", gizmo.nodes)
        self._starts = {node: (node.world_matrix[:3, 3], node.get("rotation")) for node in gizmo.nodes}
        self._pivot = gizmo.pivot
        self._axis, self._first, self._second = np.roll(gizmo.axes, -axis, axis=0)
        self._snap = gizmo.workspace.options.snap_degrees
        self._press = pointer
        self._is_edge_on = abs(pointer.ray.direction @ self._axis) < _EDGE_ON
        self._first_bearing = self._bearing = self._bearing_of(pointer) or 0.0
        self._wedge = np.zeros((0, 2))
        self._radians = 0.0

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        if self._is_edge_on:
            self._radians = float((pointer.pixel - self._press.pixel) @ self._near_tangent()) / _RING_PIXELS
        elif (angle := self._bearing_of(pointer)) is not None:
            self._radians += math.remainder(angle - self._bearing, math.tau)
            self._bearing = angle
        step = self._snap if pointer.snaps else 0.1
        degrees = round(math.degrees(self._radians) / step) * step
        if degrees:
            self._turn(transaction, rotations.to_matrix(rotations.about_axis(self._axis, math.radians(degrees))))
        else:
            transaction.rewind()
        self._wedge = self._swept(pointer.view, math.radians(degrees))
        return f"{degrees:+.1f}°"

    def marks(self) -> list[Mark]:
        return [Mark(_WEDGE_COLOR, polygon=self._wedge, is_solid=False)]

    def _swept(self, view: View, radians: float) -> Array:
        angles = self._first_bearing + np.linspace(0, math.fmod(radians, math.tau), 40)[:, None]
        rim = (np.cos(angles) * self._first + np.sin(angles) * self._second) * view.pixel_size(self._pivot)
        return view.project(np.vstack([self._pivot, self._pivot + rim * _RING_PIXELS]))

    def _turn(self, transaction: Transaction, matrix: Array) -> None:
        for node, (position, rotation) in self._starts.items():
            dimension = node.tree.dimension
            parent = rotations.nearest_rotation(world_matrix(node.parent)[:3, :3])
            start = rotations.to_matrix(np.array(rotations.from_euler(node.euler(rotation))))
            local = parent.T @ matrix @ parent @ start
            value = tidy(node.rotation_value(local, near=node.get("rotation")), dimension)
            write(transaction, node, ("props", "rotation"), merged(value, rotation, dimension))
            new_position = self._pivot + matrix @ (position - self._pivot)
            put(transaction, node, "position", local_position(node.parent, new_position, dimension))

    def _bearing_of(self, pointer: Pointer) -> float | None:
        point = pointer.ray.meet_plane(self._pivot, self._axis)
        if point is None:
            return None
        offset = point - self._pivot
        return math.atan2(offset @ self._second, offset @ self._first)

    def _near_tangent(self) -> Array:
        """Returns the screen direction in which the ring's near side runs."""
        view = self._press.view
        along = np.cross(self._axis, -self._press.ray.direction) * view.pixel_size(self._pivot)
        return normalized(view.project(self._pivot + along) - view.project(self._pivot))
