"""The Draw Outline tool, which draws a 2D polygon or an open chain by clicks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.tools.common.gizmo_parts import circle_points, format_lengths
from diorama.editor.tools.tool import Hover, OverlayItem, Tool, ViewportPointer
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.world_pose import round_for_file, set_world_pose
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.geometry import polygons, wireframes
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody, body_of
from diorama.runtime.scene.fields.field import Flag

_COLOR = (1.0, 0.55, 0.16)
_CLOSING_COLOR = (0.44, 0.86, 0.55)
_PICK_PIXELS = 8
_FREEHAND_PIXELS = 16
_MAX_DOTS = 100


class OutlineTool(Tool):
    id = "outline"
    name = "Draw Outline"
    icon = "vector-polyline-edit"
    shortcut = "O"
    hint = "Click or drag to add points. The first point closes a polygon, and Enter ends a chain. Backspace goes back."
    menu = "Physics"
    order = 305
    selects_on_click = False

    on_selected_body = Flag(False, "Replaces the selected body's collider. When off, it makes a new static body.")

    def __init__(self) -> None:
        self._points: list[Array] = []  # in world space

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
            return Hover("Click again to end the chain", lambda view: [_ring(view, last, 8)])
        band = np.array([[last, point]])
        readout = format_lengths(float(np.linalg.norm(point - last)), pointer.view)
        return Hover(readout, lambda view: [OverlayItem(_COLOR, view.project(band), width=1), _ring(view, point, 5)])

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        if self._closes(pointer):
            self._finish(edited_scene, "polygon")
        elif self._ends(pointer):
            self._finish(edited_scene, "chain")
        else:
            self._add_point(edited_scene, pointer)

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        if not self._points:
            return {}
        end, go_back = partial(self._finish, edited_scene, "chain"), self._points.pop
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

    def _finish(self, edited_scene: EditedScene, shape: str) -> None:
        """Writes the outline. Raises EditError, and keeps the points, if they make no such shape."""
        points = np.array(self._points)
        if shape == "polygon" and (points[0] == points[-1]).all():
            points = points[:-1]
        if shape == "polygon" and not polygons.is_simple(points[:, :2]):
            raise EditError("A polygon's edges can't cross. Backspace goes back, and Enter makes a chain.")
        if len(points) < 2:
            raise EditError("A chain needs a second point.")
        body = self._selected_body(edited_scene, shape) if self.on_selected_body else None
        with edited_scene.document.begin(f"Draw {shape.title()}") as transaction:
            if body is None:
                raw = {"name": shape.title(), "type": "StaticBody2D"}
                added = insert_node(edited_scene, transaction, raw, default_parent(edited_scene))
                assert isinstance(added, Body)
                body, pose = added, np.eye(4)
                pose[:3, 3] = np.round((points.min(axis=0) + points.max(axis=0)) / 2)
                set_world_pose(transaction, body, pose)
            local = transform_points(np.linalg.inv(body.rigid_matrix), points)[:, :2]
            collider = {"shape": shape, "vertices": round_for_file(local.ravel(), 2)}
            one_way = {"oneWay": True} if body.collider.get("oneWay") else {}
            write_value(transaction, body, COLLIDER_ADDRESS, collider | one_way)
            edited_scene.selection.set([body])
        self.reset()

    def _selected_body(self, edited_scene: EditedScene, shape: str) -> Body:
        node = edited_scene.selection.primary
        body = body_of(node) if node else None
        if body is None or isinstance(body, GeneratedShapeBody) or edited_scene.is_locked(body):
            raise EditError("Select an unlocked body first, or turn off On Selected Body.")
        if not type(body).collider.allows(shape, body):
            raise EditError(f"A chain can't move, and '{body.name}' does. Click the first point to close a polygon.")
        return body


def _ring(view: View, point: Array, radius: float) -> OverlayItem:
    return OverlayItem(_COLOR, polygon=circle_points(view.project(point), radius), is_filled=False)
