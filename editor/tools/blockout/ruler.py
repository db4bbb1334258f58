"""The Ruler tool, which measures the distance between two points."""

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import format_lengths
from diorama.editor.tools.common.snap_points import MARKER_COLOR, point_marker, snap_point
from diorama.editor.tools.tool import (
    AXIS_NAMES,
    Hover,
    OverlayItem,
    Tool,
    ViewportPointer,
)
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.render.grid import AXIS_COLORS


class RulerTool(Tool):
    id = "ruler"
    name = "Ruler"
    icon = "ruler"
    shortcut = "M"
    hint = "Drag from one point to another to measure. It snaps to corners, and Ctrl snaps to the grid. Esc clears."
    order = 220
    selects_on_click = False

    def __init__(self) -> None:
        self.endpoints: Array | None = None

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        if self.endpoints is None:
            return []
        marks = []
        start, end = self.endpoints
        span = (end - start).round(4)
        axes = np.flatnonzero(span)
        text = format_lengths(float(np.linalg.norm(span)), view)
        if len(axes) > 1:  # a diagonal also shows its length along each axis
            for axis in axes:
                leg = start + np.where(np.arange(3) < [[axis], [axis + 1]], span, 0.0)
                marks.append(OverlayItem(AXIS_COLORS[axis], view.project(leg)[None], width=1.5))
            text += "\n" + "   ".join(f"{AXIS_NAMES[axis]} {format_lengths(abs(span[axis]), view)}" for axis in axes)
        return [
            *marks,
            OverlayItem(MARKER_COLOR, view.project(self.endpoints)[None], width=2),
            point_marker(view, start),
            point_marker(view, end, text=text),
        ]

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        start = self._measured_point(edited_scene, press or pointer, np.zeros(3))
        if press is None:
            return Hover(overlay_items=lambda view: [point_marker(view, start, is_solid=False)])
        self.endpoints = np.array([start, self._measured_point(edited_scene, pointer, start)])
        return Hover()

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        self.endpoints = None

    def reset(self) -> bool:
        had_ends = self.endpoints is not None
        self.endpoints = None
        return had_ends

    def _measured_point(self, edited_scene: EditedScene, pointer: ViewportPointer, ground_point: Array) -> Array:
        point, _ = snap_point(edited_scene, pointer, ground_point)
        return snap_grid(edited_scene).snap(point) if pointer.snaps else point
