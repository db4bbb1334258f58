"""The Rotate tool, which turns nodes about one axis."""

import math
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_props
from diorama.editor.document.transaction import Transaction
from diorama.editor.operations.hierarchy import undo_label
from diorama.editor.tools.tool import (
    AXIS_NAMES,
    GIZMO_SIZE_PIXELS,
    Gizmo,
    Handle,
    OverlayItem,
    ToolDrag,
    TransformTool,
    ViewportPointer,
)
from diorama.editor.transform.world_pose import WorldPositions, keep_unchanged_digits, round_for_file, world_matrix
from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.render.grid import AXIS_COLORS
from diorama.runtime.scene.json_text import Json

_RING_PIXELS = GIZMO_SIZE_PIXELS * 0.85
_EDGE_ON_THRESHOLD = 0.2
_WEDGE_COLOR = (1.0, 0.95, 0.65)


def _ring_points(axis: int) -> Array:
    angles = np.linspace(0, math.tau, 72, endpoint=False)
    return np.roll(np.stack([np.zeros_like(angles), np.cos(angles), np.sin(angles)], axis=1), axis, axis=1)


class RotateTool(TransformTool):
    id = "rotate"
    name = "Rotate"
    icon = "rotate-right"
    shortcut = "E"
    hint = "Drag a ring to rotate. Ctrl snaps, and Esc cancels."
    order = 120

    def handles(self, view: View, gizmo: Gizmo) -> list[OverlayItem]:
        """Returns the rings. Only the near half of each is drawn, which makes its orientation clear."""
        pivot = gizmo.pivot
        radius = _RING_PIXELS * view.pixel_size(pivot)
        to_camera = view.toward_eye(pivot)
        handles: list[OverlayItem] = []
        axes = [2] if view.is_2d else [0, 1, 2]
        for axis in axes:
            segments = wireframes.loop(_ring_points(axis) @ gizmo.axes)
            near = view.project(pivot + segments[segments.mean(axis=1) @ to_camera > -0.2] * radius)
            start = partial(RotateDrag, gizmo, axis)
            handles.append(Handle(AXIS_COLORS[axis], near, name=AXIS_NAMES[axis], start_drag=start))
        return handles


class RotateDrag(ToolDrag):
    def __init__(self, gizmo: Gizmo, axis: int, pointer: ViewportPointer) -> None:
        self.label = undo_label("Rotate", gizmo.nodes)
        nodes = gizmo.nodes
        self._dimension = gizmo.edited_scene.tree.dimension
        self._positions = WorldPositions(nodes)
        self._start_rotations = {node: node.get("rotation") for node in nodes}
        angles = [node.rotation_prop_to_euler(rotation) for node, rotation in self._start_rotations.items()]
        self._start_bases = rotations.to_matrix(np.array(list(map(rotations.from_euler, angles))))
        self._parent_bases = rotations.nearest_rotation(np.array([world_matrix(it.parent)[:3, :3] for it in nodes]))
        self._pivot = gizmo.pivot
        self._axis, self._plane_x, self._plane_y = np.roll(gizmo.axes, -axis, axis=0)
        self._snap_degrees = gizmo.edited_scene.options.snap_degrees
        self._press = pointer
        self._is_edge_on = abs(pointer.ray.direction @ self._axis) < _EDGE_ON_THRESHOLD
        self._start_angle = self._last_angle = self._angle_at(pointer) or 0.0
        self._wedge = np.zeros((0, 2))
        self._radians = 0.0

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        if self._is_edge_on:
            self._radians = float((pointer.pixel - self._press.pixel) @ self._near_tangent()) / _RING_PIXELS
        elif (angle := self._angle_at(pointer)) is not None:
            self._radians += math.remainder(angle - self._last_angle, math.tau)
            self._last_angle = angle
        step = self._snap_degrees if pointer.snaps else 0.1
        degrees = round(math.degrees(self._radians) / step) * step
        if degrees:
            self._apply_rotation(
                transaction, rotations.to_matrix(rotations.about_axis(self._axis, math.radians(degrees)))
            )
        else:
            transaction.rollback()
            self._positions.rolled_back()
        self._wedge = self._wedge_polygon(pointer.view, math.radians(degrees))
        return f"{degrees:+.1f}°"

    def overlay_items(self) -> list[OverlayItem]:
        return [OverlayItem(_WEDGE_COLOR, polygon=self._wedge, is_filled=False)]

    def _wedge_polygon(self, view: View, radians: float) -> Array:
        angles = self._start_angle + np.linspace(0, math.fmod(radians, math.tau), 40)[:, None]
        rim = (np.cos(angles) * self._plane_x + np.sin(angles) * self._plane_y) * view.pixel_size(self._pivot)
        return view.project(np.vstack([self._pivot, self._pivot + rim * _RING_PIXELS]))

    def _apply_rotation(self, transaction: Transaction, matrix: Array) -> None:
        bases = self._parent_bases.transpose(0, 2, 1) @ matrix @ self._parent_bases @ self._start_bases
        values: dict[Node, Json] = {}
        for (node, start), basis in zip(self._start_rotations.items(), bases, strict=True):
            value = round_for_file(node.rotation_prop_from_matrix(basis, near=node.get("rotation")), self._dimension)
            values[node] = keep_unchanged_digits(value, start, self._dimension)
        write_props(transaction, "rotation", values)
        self._positions.move_to(transaction, self._pivot + (self._positions.start - self._pivot) @ matrix.T)

    def _angle_at(self, pointer: ViewportPointer) -> float | None:
        point = pointer.ray.intersect_plane(self._pivot, self._axis)
        if point is None:
            return None
        offset = point - self._pivot
        return math.atan2(offset @ self._plane_y, offset @ self._plane_x)

    def _near_tangent(self) -> Array:
        """Returns the screen direction in which the ring's near side runs."""
        view = self._press.view
        along = np.cross(self._axis, -self._press.ray.direction) * view.pixel_size(self._pivot)
        return normalized(view.project(self._pivot + along) - view.project(self._pivot))
