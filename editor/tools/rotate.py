"""The rotate tool: about a world axis."""

import math
from functools import partial

import numpy as np

from editor.placement import local_position, merged, put, tidy, world_matrix
from editor.tools.tool import (
    AXIS_NAMES,
    GIZMO_PIXELS,
    Handle,
    Mark,
    Pointer,
    TransformDrag,
    TransformTool,
)
from editor.transaction import Transaction
from editor.values import write
from runtime.geometry import outlines, rotations
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import View
from runtime.nodes.spatial import Spatial
from runtime.render.grid import AXIS_COLORS

SNAP_DEGREES = 15

_RING_PIXELS = GIZMO_PIXELS * 0.85
_EDGE_ON = 0.2


def _ring(axis: int) -> Array:
    angles = np.linspace(0, math.tau, 72, endpoint=False)
    return np.roll(np.stack([np.zeros_like(angles), np.cos(angles), np.sin(angles)], axis=1), axis, axis=1)


class RotateTool(TransformTool):
    name = "Rotate"
    icon = "rotate-right"
    shortcut = "E"
    hint = "Drag a ring to rotate. Ctrl snaps, and Esc cancels."

    def handles(self, view: View, nodes: list[Spatial], pivot: Array) -> list[Mark]:
        """Only the near half of each ring shows, so that it is plain which way it lies."""
        radius, to_eye = _RING_PIXELS * view.pixel_size(pivot), -view.ray(view.project(pivot)).direction
        handles: list[Mark] = []
        for axis in (2,) if view.is_flat else range(3):
            segments = outlines.loop(_ring(axis))
            near = view.project(pivot + segments[segments.mean(axis=1) @ to_eye > -0.2] * radius)
            start = partial(RotateDrag, nodes, pivot, axis)
            handles.append(Handle(AXIS_COLORS[axis], near, name=AXIS_NAMES[axis], start=start))
        return handles


class RotateDrag(TransformDrag):
    def __init__(self, nodes: list[Spatial], pivot: Array, axis: int, pointer: Pointer) -> None:
        super().__init__("Rotate", nodes)
        self._starts = {node: (node.world_matrix[:3, 3], node.get("rotation")) for node in nodes}
        self._pivot = pivot
        self._axis = np.eye(3)[axis]
        self._press = pointer
        self._is_edge_on = abs(pointer.ray.direction[axis]) < _EDGE_ON
        self._bearing = self._bearing_of(pointer) or 0.0
        self._radians = 0.0

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        if self._is_edge_on:
            self._radians = float((pointer.pixel - self._press.pixel) @ self._near_tangent()) / _RING_PIXELS
        elif (bearing := self._bearing_of(pointer)) is not None:
            self._radians += math.remainder(bearing - self._bearing, math.tau)
            self._bearing = bearing
        step = SNAP_DEGREES if pointer.snaps else 0.1
        degrees = round(math.degrees(self._radians) / step) * step
        if degrees:
            self._turn(transaction, rotations.to_matrix(rotations.about_axis(self._axis, math.radians(degrees))))
        else:
            transaction.rewind()
        return f"{degrees:+.1f}°"

    def _turn(self, transaction: Transaction, turn: Array) -> None:
        for node, (position, rotation) in self._starts.items():
            dimension, parent = node.tree.dimension, rotations.nearest_rotation(world_matrix(node.parent)[:3, :3])
            local = parent.T @ turn @ parent @ rotations.to_matrix(np.array(rotations.from_euler(node.euler(rotation))))
            value = tidy(node.rotation_value(local, near=node.get("rotation")), dimension)
            write(transaction, node, ("props", "rotation"), merged(value, rotation, dimension))
            swung = self._pivot + turn @ (position - self._pivot)
            put(transaction, node, "position", local_position(node.parent, swung, dimension))

    def _bearing_of(self, pointer: Pointer) -> float | None:
        point = pointer.ray.meet_plane(self._pivot, self._axis)
        if point is None:
            return None
        offset = point - self._pivot
        return math.atan2(offset @ np.roll(self._axis, 2), offset @ np.roll(self._axis, 1))

    def _near_tangent(self) -> Array:
        """The way that the ring's near side runs across the screen."""
        view = self._press.view
        along = np.cross(self._axis, -self._press.ray.direction) * view.pixel_size(self._pivot)
        return normalized(view.project(self._pivot + along) - view.project(self._pivot))
