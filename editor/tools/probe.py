"""The Probe tool, which casts a ray or a sphere into the physics world, as a game would."""

import numpy as np

from editor.lengths import DECIMALS, UNITS
from editor.surfaces import FARTHEST_METRES
from editor.tools.parts import arrow, ring
from editor.tools.tool import Mark, Pointer, Tool
from editor.workspace import Workspace
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import Ray, View
from runtime.physics.queries import RayHit

_COLOR = (1.0, 1.0, 1.0)
_NORMAL_COLOR = (0.42, 0.70, 1.0)
_NORMAL_PIXELS = 48
_MISS_PIXELS = 4000
_LIFT_METRES = 0.01


class ProbeTool(Tool):
    name = "Probe"
    icon = "ray-start-arrow"
    shortcut = "P"
    hint = "Point to cast from the eye (in 2D, downward), or drag to cast from there. A click selects what it hits."
    selects = False

    def __init__(self) -> None:
        self.radius_metres = 0.0
        self.hit: RayHit | None = None
        self._ray: Ray | None = None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        ray, hit = self._ray, self.hit
        if ray is None:
            return []
        marks: list[Mark] = []
        end = ray.at(hit.distance if hit else _MISS_PIXELS * max(view.pixel_size(ray.origin), 0))
        if view.is_flat or not np.allclose(ray.origin, view.eye):
            ends = view.project(np.array([ray.origin, end]))
            marks += [Mark(_COLOR, ends[None], width=1.5), Mark(_COLOR, polygon=ring(ends[0], 3))]
        if hit and self.radius_metres and view.pixel_size(end) > 0:
            pixels = self._radius(workspace) / view.pixel_size(end)
            marks.append(Mark(_COLOR, polygon=ring(view.project(end), pixels, 48), is_solid=False))
        if hit:
            tip = hit.point + hit.normal * _NORMAL_PIXELS * view.pixel_size(hit.point)
            if shaft_and_head := arrow(view, hit.point, tip, head=11):
                marks.append(Mark(_NORMAL_COLOR, *shaft_and_head, width=2))
            marks.append(Mark(_NORMAL_COLOR, polygon=ring(view.project(hit.point), 4)))
        return marks

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        self._ray = self._aim(workspace, pointer, press) if pointer else None
        if self._ray is None:
            return ""
        max_distance = FARTHEST_METRES * workspace.metre
        hit = self.hit = workspace.physics.cast_sphere(*self._ray, self._radius(workspace), max_distance)
        if hit is None:
            return "Nothing solid"
        dimension = workspace.tree.dimension
        decimals, unit = DECIMALS[dimension] + 1, UNITS[dimension]
        if not hit.normal.any():
            return f"{hit.node.path}\nIt starts inside, so the distance is 0"
        slope = np.degrees(np.arccos(np.clip(hit.normal @ hit.node.up, -1, 1)))
        return (
            f"{hit.node.path}\nDistance  {hit.distance:.{decimals}f} {unit}\n"
            f"Point  {_say(hit.point[:dimension], decimals)}\n"
            f"Normal  {_say(hit.normal[:dimension], 2)}  ({slope:.0f}° slope)"
        )

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        self.hover(workspace, pointer, None)
        workspace.selection.set([self.hit.node] if self.hit else [])

    def forget(self) -> bool:
        self._ray = self.hit = None
        return False

    def _radius(self, workspace: Workspace) -> float:
        return self.radius_metres * workspace.metre

    def _aim(self, workspace: Workspace, pointer: Pointer, press: Pointer | None) -> Ray:
        if pointer.view.is_flat:
            start = (press or pointer).ray.origin * (1, 1, 0)
            end = pointer.ray.origin * (1, 1, 0)
            return Ray(start, normalized(end - start) if (end - start).any() else np.array([0.0, 1.0, 0.0]))
        start_hit = workspace.physics.cast_ray(*press.ray, FARTHEST_METRES) if press else None
        if start_hit is None:
            return pointer.ray
        end_hit = workspace.physics.cast_ray(*pointer.ray, FARTHEST_METRES)
        clearance = self._radius(workspace) + _LIFT_METRES
        start = start_hit.point + start_hit.normal * clearance
        end = end_hit.point if end_hit else pointer.ray.at(start_hit.distance)
        return Ray(start, normalized(end - start))


def _say(vector: Array, decimals: int) -> str:
    return ", ".join(f"{part:.{decimals}f}" for part in vector.round(decimals) + 0.0)
