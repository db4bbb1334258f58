"""The Probe tool, which casts a ray or a sphere into the physics world, as a game would."""

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.units import DECIMALS, UNITS
from diorama.editor.tools.common.gizmo_parts import circle_points, project_arrow
from diorama.editor.tools.tool import OverlayItem, Tool, ViewportPointer
from diorama.editor.transform.surface_snap import MAX_RAY_METRES
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.physics.hits import RayHit

_COLOR = (1.0, 1.0, 1.0)
_NORMAL_COLOR = (0.42, 0.70, 1.0)
_NORMAL_PIXELS = 48
_MISS_PIXELS = 4000
_SURFACE_OFFSET_METRES = 0.01


class ProbeTool(Tool):
    name = "Probe"
    icon = "ray-start-arrow"
    shortcut = "P"
    hint = "Point to cast from the eye (in 2D, downward), or drag to cast from there. A click selects what it hits."
    selects_on_click = False

    def __init__(self) -> None:
        self.radius_metres = 0.0
        self.hit: RayHit | None = None
        self._ray: Ray | None = None

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        ray, hit = self._ray, self.hit
        if ray is None:
            return []
        marks: list[OverlayItem] = []
        end = ray.at(hit.distance if hit else _MISS_PIXELS * max(view.pixel_size(ray.origin), 0))
        if view.is_2d or not np.allclose(ray.origin, view.eye):
            ends = view.project(np.array([ray.origin, end]))
            marks += [
                OverlayItem(_COLOR, ends[None], width=1.5),
                OverlayItem(_COLOR, polygon=circle_points(ends[0], 3)),
            ]
        if hit and self.radius_metres and view.pixel_size(end) > 0:
            pixels = self._radius(edited_scene) / view.pixel_size(end)
            marks.append(OverlayItem(_COLOR, polygon=circle_points(view.project(end), pixels, 48), is_filled=False))
        if hit:
            tip = hit.point + hit.normal * _NORMAL_PIXELS * view.pixel_size(hit.point)
            if shaft_and_head := project_arrow(view, hit.point, tip, head=11):
                marks.append(OverlayItem(_NORMAL_COLOR, *shaft_and_head, width=2))
            marks.append(OverlayItem(_NORMAL_COLOR, polygon=circle_points(view.project(hit.point), 4)))
        return marks

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer | None, press: ViewportPointer | None) -> str:
        self._ray = self._ray_for(edited_scene, pointer, press) if pointer else None
        if self._ray is None:
            return ""
        max_distance = MAX_RAY_METRES * edited_scene.metre
        hit = self.hit = edited_scene.physics.cast_sphere(*self._ray, self._radius(edited_scene), max_distance)
        if hit is None:
            return "Nothing solid"
        dimension = edited_scene.tree.dimension
        decimals, unit = DECIMALS[dimension] + 1, UNITS[dimension]
        if not hit.normal.any():
            return f"{hit.node.path}\nIt starts inside, so the distance is 0"
        slope = np.degrees(np.arccos(np.clip(hit.normal @ hit.node.up, -1, 1)))
        return (
            f"{hit.node.path}\nDistance  {hit.distance:.{decimals}f} {unit}\n"
            f"Point  {_format_vector(hit.point[:dimension], decimals)}\n"
            f"Normal  {_format_vector(hit.normal[:dimension], 2)}  ({slope:.0f}° slope)"
        )

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        self.hover(edited_scene, pointer, None)
        edited_scene.selection.set([self.hit.node] if self.hit else [])

    def reset(self) -> bool:
        self._ray = self.hit = None
        return False

    def _radius(self, edited_scene: EditedScene) -> float:
        return self.radius_metres * edited_scene.metre

    def _ray_for(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Ray:
        if pointer.view.is_2d:
            start = (press or pointer).ray.origin * (1, 1, 0)
            end = pointer.ray.origin * (1, 1, 0)
            return Ray(start, normalized(end - start) if (end - start).any() else np.array([0.0, 1.0, 0.0]))
        start_hit = edited_scene.physics.cast_ray(*press.ray, MAX_RAY_METRES) if press else None
        if start_hit is None:
            return pointer.ray
        end_hit = edited_scene.physics.cast_ray(*pointer.ray, MAX_RAY_METRES)
        clearance = self._radius(edited_scene) + _SURFACE_OFFSET_METRES
        start = start_hit.point + start_hit.normal * clearance
        end = end_hit.point if end_hit else pointer.ray.at(start_hit.distance)
        return Ray(start, normalized(end - start))


def _format_vector(vector: Array, decimals: int) -> str:
    return ", ".join(f"{part:.{decimals}f}" for part in vector.round(decimals) + 0.0)
