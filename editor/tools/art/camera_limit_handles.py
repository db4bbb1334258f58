"""The handles on a selected 2D camera's limits."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import cleared_value, write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.camera_limits import LIMIT_PROPS, level_bounds
from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.tool import Handle, OverlayItem, ToolDrag, ViewportPointer
from diorama.editor.transform.world_pose import round_for_file
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.visual.cameras import Camera2D

Edge = tuple[int, int]  # an axis, and 0 for its lower limit or 1 for its higher one

_COLOR = (1.0, 0.9, 0.35)
_EDGE_NAMES = {(0, 0): "Left", (0, 1): "Right", (1, 0): "Top", (1, 1): "Bottom"}
_SQUARE = np.array([[-5, -5], [5, -5], [5, 5], [-5, 5]])
_LEVEL_SNAP_PIXELS = 8
_ADD_HINT = "Drag to limit the camera"
_LIMIT_HINT = "Drag the limit. Shift+click removes both"


def camera_limit_overlay(edited_scene: EditedScene, camera: Camera2D, view: View) -> Iterator[OverlayItem]:
    """Yields a line for each limit. An axis with no limits has hollow dots on the camera's frame, which add them."""
    if edited_scene.is_locked(camera):
        return
    limits = _limits_or_frame(camera)
    is_limited = [bool(camera.get(prop)) for prop in LIMIT_PROPS]
    pixels = view.project(np.pad(limits, ((0, 0), (0, 1))))
    for x, y in itertools.product(range(2), repeat=2) if all(is_limited) else ():  # first, so that they win a tie
        name = f"limit {_EDGE_NAMES[1, y]} {_EDGE_NAMES[0, x]}".lower()
        start = partial(_LimitDrag, edited_scene, camera, [(0, x), (1, y)])
        yield Handle(_COLOR, polygon=np.array([pixels[x, 0], pixels[y, 1]]) + _SQUARE, name=name, start_drag=start)
    for (axis, side), name in _EDGE_NAMES.items():
        across = 1 - axis
        is_endless = is_limited[axis] and not is_limited[across]
        ends = np.empty((2, 2))
        ends[:, axis] = pixels[side, axis]
        ends[:, across] = np.clip((-np.inf, np.inf) if is_endless else pixels[:, across], 0, view.size[across])
        if ends[0, across] == ends[1, across]:  # all of it is out of view
            continue
        start = partial(_LimitDrag, edited_scene, camera, [(axis, side)])
        middle, name = ends.mean(axis=0), f"limit {name.lower()}"
        if is_limited[axis]:
            remove = partial(_remove_limits, edited_scene, camera, axis)
            yield Handle(
                _COLOR,
                ends[None],
                middle + _SQUARE,
                width=1.5,
                name=name,
                start_drag=start,
                remove=remove,
                hint=_LIMIT_HINT,
            )
        else:
            yield Handle(
                _COLOR, polygon=circle_points(middle), is_filled=False, name=name, start_drag=start, hint=_ADD_HINT
            )


class _LimitDrag(ToolDrag):
    """Moves one limit or two. Each snaps to the grid while snapping is on, and otherwise to the level's edges."""

    label = "Move Camera Limit"

    def __init__(self, edited_scene: EditedScene, camera: Camera2D, edges: list[Edge], pointer: ViewportPointer):
        self._camera = camera
        self._edges = edges
        self._grid = snap_grid(edited_scene)
        self._level = level_bounds(edited_scene)
        self._start = _limits_or_frame(camera)
        self._press = pointer.ray.origin
        for axis, side in edges:
            if self._level is not None and not camera.get(LIMIT_PROPS[axis]):  # the other new limit cuts nothing off
                farthest = min if side else max
                self._start[1 - side, axis] = farthest(self._start[1 - side, axis], self._level[1 - side, axis])

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        transaction.rollback()
        readouts = []
        for axis, side in self._edges:
            limits = self._start[:, axis].copy()
            point = pointer.ray.origin * (1, 1, 0)
            point[axis] += limits[side] - self._press[axis]
            value = self._snapped(point, axis, pointer)
            limits[side] = max(value, limits[0] + 1) if side else min(value, limits[1] - 1)
            stored = round_for_file(limits - self._camera.limit_origin[axis], 2)
            write_value(transaction, self._camera, ("props", LIMIT_PROPS[axis]), stored)
            readouts.append(f"{_EDGE_NAMES[axis, side]} {round(limits[side], 2) + 0:g} px")
        return "   ".join(readouts)

    def _snapped(self, point: Array, axis: int, pointer: ViewportPointer) -> float:
        if pointer.snaps:
            return float(self._grid.snap(point)[axis])
        reach = _LEVEL_SNAP_PIXELS * pointer.view.pixel_size(point)
        level_edges = [] if self._level is None else self._level[:, axis].tolist()
        return next((edge for edge in level_edges if abs(edge - point[axis]) <= reach), round(point[axis]))


def _limits_or_frame(camera: Camera2D) -> Array:
    """Returns the lowest and highest x and y that a camera may show, or on an axis with no limits, does show."""
    frame = camera.guide().reshape(-1, 3).round()
    columns = [
        limits or (frame[:, axis].min(), frame[:, axis].max()) for axis, limits in enumerate(camera.world_limits)
    ]
    return np.array(columns, float).T


def _remove_limits(edited_scene: EditedScene, camera: Camera2D, axis: int) -> None:
    with edited_scene.document.begin("Remove Camera Limits") as transaction:
        write_value(transaction, camera, ("props", LIMIT_PROPS[axis]), cleared_value(camera, LIMIT_PROPS[axis]))
