"""The base class of the tools that draw a flat outline by clicks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import circle_points, format_lengths
from diorama.editor.tools.tool import Hover, OverlayItem, Tool, ViewportPointer
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View

_COLOR = (1.0, 0.55, 0.16)
_CLOSING_COLOR = (0.44, 0.86, 0.55)
_PICK_PIXELS = 8
_FREEHAND_PIXELS = 16
_MAX_DOTS = 100


class PointClickingTool(Tool):
    """Collects points, until a click on the first one closes the outline, or Enter or a click on the last ends it."""

    selects_on_click = False
    ending_readout = ""  # shown over the last point

    def __init__(self) -> None:
        self._points: list[Array] = []  # in world space

    def finish(self, edited_scene: EditedScene, points: Array, is_closed: bool) -> None:
        """Makes something of the points, which are in world space. If it raises EditError, they are kept."""
        raise NotImplementedError

    def is_available(self, edited_scene: EditedScene) -> bool:
        return edited_scene.tree.dimension == 2

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        if not self._points:
            return []
        pixels = view.project(np.array(self._points))
        dots = [OverlayItem(_COLOR, polygon=circle_points(it, 3.5)) for it in pixels[1:][-_MAX_DOTS:]]
        start = OverlayItem(_CLOSING_COLOR, polygon=circle_points(pixels[0], 6))
        return [OverlayItem(_COLOR, wireframes.loop(pixels)[:-1], width=2), *dots, start]

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        if press and not self._points:
            self._add_point(edited_scene, press)
        if press and self._pixels_to(-1, pointer) >= _FREEHAND_PIXELS:
            self._add_point(edited_scene, pointer)
        point = self._point_at(edited_scene, pointer)
        if not self._points:
            return Hover(overlay_items=lambda view: [_ring(view, point, 5)])
        if self._closes(pointer):
            corners = np.array(self._points)
            return Hover(
                "Close the polygon",
                lambda view: [OverlayItem(_CLOSING_COLOR, polygon=view.project(corners), is_filled=False)],
            )
        last = self._points[-1]
        if self._ends(pointer):
            return Hover(self.ending_readout, lambda view: [_ring(view, last, 8)])
        band = np.array([[last, point]])
        readout = format_lengths(float(np.linalg.norm(point - last)), pointer.view)
        return Hover(readout, lambda view: [OverlayItem(_COLOR, view.project(band), width=1), _ring(view, point, 5)])

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        if self._closes(pointer):
            self._finish(edited_scene, is_closed=True)
        elif self._ends(pointer):
            self._finish(edited_scene, is_closed=False)
        else:
            self._add_point(edited_scene, pointer)

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        if not self._points:
            return {}
        end, go_back = partial(self._finish, edited_scene, is_closed=False), self._points.pop
        return {"Return": end, "Num+Enter": end, "Backspace": go_back, "Ctrl+Z": go_back}

    def reset(self) -> bool:
        had_points = bool(self._points)
        self._points = []
        return had_points

    def _point_at(self, edited_scene: EditedScene, pointer: ViewportPointer) -> Array:
        point = pointer.ray.origin * (1, 1, 0)
        return snap_grid(edited_scene).snap(point) if pointer.snaps else np.round(point)

    def _add_point(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        point = self._point_at(edited_scene, pointer)
        if not self._points or (point != self._points[-1]).any():
            self._points.append(point)

    def _pixels_to(self, index: int, pointer: ViewportPointer) -> float:
        return float(np.linalg.norm(pointer.view.project(self._points[index]) - pointer.pixel))

    def _closes(self, pointer: ViewportPointer) -> bool:
        return len(self._points) > 2 and self._pixels_to(0, pointer) <= _PICK_PIXELS

    def _ends(self, pointer: ViewportPointer) -> bool:
        return len(self._points) > 1 and self._pixels_to(-1, pointer) <= _PICK_PIXELS

    def _finish(self, edited_scene: EditedScene, is_closed: bool) -> None:
        points = np.array(self._points)
        self.finish(edited_scene, points[:-1] if is_closed and (points[0] == points[-1]).all() else points, is_closed)
        self.reset()


def _ring(view: View, point: Array, radius: float) -> OverlayItem:
    return OverlayItem(_COLOR, polygon=circle_points(view.project(point), radius), is_filled=False)
