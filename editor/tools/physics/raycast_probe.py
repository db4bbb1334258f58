"""The Probe tool, which casts a ray or a sphere into the physics world, as a game would."""

from functools import lru_cache, partial

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.units import DECIMALS, UNITS
from diorama.editor.tools.common.gizmo_parts import circle_points, project_arrow
from diorama.editor.tools.tool import Hover, OverlayItem, Tool, ToolOption, ViewportPointer
from diorama.editor.transform.surface_snap import MAX_RAY_METRES
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.nodes.physics.bodies import body_of
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.tree.scene_layers import layers_in

_COLOR = (1.0, 1.0, 1.0)
_NORMAL_COLOR = (0.42, 0.70, 1.0)
_NORMAL_PIXELS = 48
_MISS_PIXELS = 4000
_SURFACE_OFFSET_METRES = 0.01
_RADIUS_HELP = "At 0 the probe is a ray, and above that a ball."
_RADIUS_FIELDS = {  # by dimension
    3: Number(0.0, _RADIUS_HELP, unit="m", minimum=0, maximum=20, step=0.005),
    2: Number(0.0, _RADIUS_HELP, unit="px", minimum=0, maximum=2000, step=0.5),
}
_ANY_LAYER = "Hits any layer"
_AS_SELECTED = "Hits what the selection meets"


@lru_cache(maxsize=8)
def _hits_field(layers: tuple[str, ...]) -> Choice:
    choices = [_ANY_LAYER, _AS_SELECTED, *map(_only, layers)]
    return Choice(_ANY_LAYER, choices, "Which bodies stop the probe, by their collision layers.")


def _only(layer: str) -> str:
    return f"Hits only '{layer}'"


class ProbeTool(Tool):
    id = "probe"
    name = "Probe"
    icon = "ray-start-arrow"
    shortcut = "P"
    hint = "Point to cast from the camera (in 2D, downward), or drag to cast from there. A click selects what it hits."
    menu = "Physics"
    order = 320
    selects_on_click = False

    def __init__(self) -> None:
        self.radius_metres = 0.0
        self.hits = _ANY_LAYER

    def options(self, edited_scene: EditedScene) -> list[ToolOption]:
        def set_radius(radius: float) -> None:
            self.radius_metres = radius / edited_scene.metre

        declared = _RADIUS_FIELDS[edited_scene.tree.dimension]
        hits = _hits_field(tuple(layers_in(edited_scene.tree).names))
        return [
            ToolOption("radius", declared, self._radius(edited_scene), set_radius),
            ToolOption(
                "hits", hits, self.hits if self.hits in hits.choices else _ANY_LAYER, partial(setattr, self, "hits")
            ),
        ]

    def cast(
        self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None = None
    ) -> tuple[Ray, RayHit | None]:
        ray = self._ray_for(edited_scene, pointer, press)
        max_distance = MAX_RAY_METRES * edited_scene.metre
        mask = [it for it in layers_in(edited_scene.tree).names if _only(it) == self.hits] or None
        selected = edited_scene.selection.nodes[-1:] if self.hits == _AS_SELECTED else []
        body = body_of(selected[0]) if selected else None
        return ray, edited_scene.physics.cast_sphere(
            *ray, self._radius(edited_scene), max_distance, mask=mask, for_body=body
        )

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        ray, hit = self.cast(edited_scene, pointer, press)
        return Hover(_describe(hit), partial(_cast_items, ray, hit, self._radius(edited_scene)))

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        _, hit = self.cast(edited_scene, pointer)
        edited_scene.selection.set([hit.node] if hit else [])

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


def _cast_items(ray: Ray, hit: RayHit | None, radius: float, view: View) -> list[OverlayItem]:
    marks: list[OverlayItem] = []
    end = ray.at(hit.distance if hit else _MISS_PIXELS * max(view.pixel_size(ray.origin), 0))
    if view.is_2d or not np.allclose(ray.origin, view.eye):
        ends = view.project(np.array([ray.origin, end]))
        marks += [
            OverlayItem(_COLOR, ends[None], width=1.5),
            OverlayItem(_COLOR, polygon=circle_points(ends[0], 3)),
        ]
    if hit and radius and view.pixel_size(end) > 0:
        pixels = radius / view.pixel_size(end)
        marks.append(OverlayItem(_COLOR, polygon=circle_points(view.project(end), pixels, 48), is_filled=False))
    if hit:
        tip = hit.point + hit.normal * _NORMAL_PIXELS * view.pixel_size(hit.point)
        if shaft_and_head := project_arrow(view, hit.point, tip, head=11):
            marks.append(OverlayItem(_NORMAL_COLOR, *shaft_and_head, width=2))
        marks.append(OverlayItem(_NORMAL_COLOR, polygon=circle_points(view.project(hit.point), 4)))
    return marks


def _describe(hit: RayHit | None) -> str:
    if hit is None:
        return "Nothing solid"
    dimension = hit.node.tree.dimension
    decimals, unit = DECIMALS[dimension] + 1, UNITS[dimension]
    layers = hit.node.collision_layer
    title = hit.node.path + ("" if layers == (DEFAULT_LAYER,) else f"\nLayers  {', '.join(layers) or 'none'}")
    if not hit.normal.any():
        return f"{title}\nIt starts inside, so the distance is 0"
    slope = np.degrees(np.arccos(np.clip(hit.normal @ hit.node.up, -1, 1)))
    return (
        f"{title}\nDistance  {hit.distance:.{decimals}f} {unit}\n"
        f"Point  {_format_vector(hit.point[:dimension], decimals)}\n"
        f"Normal  {_format_vector(hit.normal[:dimension], 2)}  ({slope:.0f}° slope)"
    )


def _format_vector(vector: Array, decimals: int) -> str:
    return ", ".join(f"{part:.{decimals}f}" for part in vector.round(decimals) + 0.0)
