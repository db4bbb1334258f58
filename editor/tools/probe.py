"""The probe: asks the physics world what a ray or a ball meets, as a game would."""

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
        ray, hit, marks = self._ray, self.hit, []
        if ray is None:
            return []
        end = ray.at(hit.distance if hit else _MISS_PIXELS * max(view.pixel_size(ray.origin), 0))
        if view.is_flat or not np.allclose(ray.origin, view.eye):
            ends = view.project(np.array([ray.origin, end]))
            marks += [Mark(_COLOR, ends[None], width=1.5), Mark(_COLOR, polygon=ring(ends[0], 3))]
        if hit and self.radius_metres and view.pixel_size(end) > 0:
            pixels = self._radius(workspace) / view.pixel_size(end)
            marks.append(Mark(_COLOR, polygon=ring(view.project(end), pixels, 48), is_solid=False))
        if hit:
            drawn = arrow(
                view, hit.point, hit.point + hit.normal * _NORMAL_PIXELS * view.pixel_size(hit.point), head=11
            )
            marks += [Mark(_NORMAL_COLOR, *drawn, width=2)] if drawn else []
            marks.append(Mark(_NORMAL_COLOR, polygon=ring(view.project(hit.point), 4)))
        return marks

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        self._ray = self._aim(workspace, pointer, press) if pointer else None
        if self._ray is None:
            return ""
        reach = FARTHEST_METRES * workspace.metre
        hit = self.hit = workspace.physics.cast_sphere(*self._ray, self._radius(workspace), reach)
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
            start, end = ((it.ray.origin * (1, 1, 0)) for it in (press or pointer, pointer))
            return Ray(start, normalized(end - start) if (end - start).any() else np.array([0.0, 1.0, 0.0]))
        base = workspace.physics.cast_ray(*press.ray, FARTHEST_METRES) if press else None
        if base is None:
            return pointer.ray
        aim = workspace.physics.cast_ray(*pointer.ray, FARTHEST_METRES)
        lift = self._radius(workspace) + _LIFT_METRES
        start, end = base.point + base.normal * lift, aim.point if aim else pointer.ray.at(base.distance)
        return Ray(start, normalized(end - start))


def _say(vector: Array, decimals: int) -> str:
    return ", ".join(f"{part:.{decimals}f}" for part in vector.round(decimals) + 0.0)
