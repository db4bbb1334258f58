"""Chooses the omni and spot lights that shine in a frame, and describes them to the shader."""

import math
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.visual.lights import MAX_SHADOW_LAMPS, Lamp3D, SpotLight3D, lamp_axes
from diorama.runtime.render.frame import Frame
from diorama.runtime.tree.drawing.environment import active_lights, light_color

MAX_LAMPS = 8
SHADOW_NEAR = 0.05

_MAX_SINGLE_VIEW_ANGLE = math.radians(60)  # a wider cone's shadows are drawn as an omni light's are
_FAINTEST_LIGHT = 0.002  # where the shadows of a lamp with no range end
_VIEW_MARGIN = 1.03  # each view is a little wider than it must be, so that filtering stays inside it
_NO_CONE = (0.0, 0.0, 0.0, 1.0)
# The x, y and z of the six views of a cube, which look along +x, −x, +y, −y, +z and −z. lamps.glsl has the same.
_CUBE_VIEWS = np.array([np.roll(np.diag([-sign, 1, 1]), axis, 1)[[1, 2, 0]] for axis in range(3) for sign in (1, -1)])


class Lamp(NamedTuple):
    position: Array
    color: Array
    range: float
    cone: tuple[float, ...]  # its dot product with (the direction to the lamp, 1) goes from 0 to 1 across the soft edge
    shadow_views: Array  # the x, y and z of each view from which its shadows are drawn, with x and y scaled by the zoom

    @property
    def shadow_far(self) -> float:
        return max(self.range or math.sqrt(self.color.max() / _FAINTEST_LIGHT), 2 * SHADOW_NEAR)

    @property
    def depth_terms(self) -> tuple[float, float]:
        """The two terms of the perspective projection, by which depth in clip space is `a + b / distance`."""
        far = self.shadow_far
        return (far + SHADOW_NEAR) / (far - SHADOW_NEAR), -2 * far * SHADOW_NEAR / (far - SHADOW_NEAR)

    def to_clip(self, view: Array) -> Array:
        a, b = self.depth_terms
        rows = np.array([view[0], view[1], -a * view[2], -view[2]])
        return np.column_stack([rows, np.array([0, 0, b, 0]) - rows @ self.position])


def choose_lamps(frame: Frame) -> list[Lamp]:
    """Returns the lamps nearest to the focus: those with one shadow view, then those with six, and then the rest."""
    tree, focus = frame.draw_list.tree, frame.view.focal_point
    nodes = sorted(active_lights(tree, Lamp3D), key=lambda it: math.dist(frame.matrices[it.pose_slot, :3, 3], focus))
    nodes = nodes[:MAX_LAMPS]
    casting = [it for it in nodes if it.cast_shadow and tree.settings["environment"]["shadows"]]
    casting.sort(key=lambda it: _distance_to_line_of_sight(frame.view, frame.matrices[it.pose_slot, :3, 3]))
    lamps = {it: _lamp(it, frame.matrices[it.pose_slot], it in casting[:MAX_SHADOW_LAMPS]) for it in nodes}
    # Ties go by slot, so that a lamp keeps its layers of the shadow maps while the camera moves.
    return [lamps[it] for it in sorted(nodes, key=lambda it: (len(lamps[it].shadow_views) or math.inf, it.pose_slot))]


def lamp_defines(lamps: list[Lamp]) -> dict[str, int]:
    views = [len(it.shadow_views) for it in lamps]
    return {
        "LAMPS": len(lamps),
        "CONES": any(it.cone != _NO_CONE for it in lamps),
        "CONE_SHADOWS": views.count(1),
        "CUBE_SHADOWS": views.count(len(_CUBE_VIEWS)),
    }


def lamp_uniforms(lamps: list[Lamp], shadow_side: int) -> dict[str, Any]:
    uniforms: dict[str, Any] = {
        "lamp_place": [(*it.position, it.range**-2 if it.range > 1e-6 else 0) for it in lamps],
        "lamp_color": [it.color for it in lamps],
        "lamp_cone": [it.cone for it in lamps],
    }
    if casting := [it for it in lamps if len(it.shadow_views)]:
        zooms = [np.linalg.norm(it.shadow_views[0, 0]) for it in casting]
        uniforms |= {
            "lamp_view": np.concatenate([it.shadow_views[0] for it in casting]),
            "lamp_lens": [
                (*it.depth_terms, zoom, 2 / (zoom * shadow_side)) for it, zoom in zip(casting, zooms, strict=True)
            ],
        }
    return uniforms


def _distance_to_line_of_sight(view: View, point: Array) -> float:
    along = min(max(float((point - view.eye) @ view.forward), 0), view.focus)
    return math.dist(point, view.eye + view.forward * along)


def _lamp(node: Lamp3D, matrix: Array, casts_shadow: bool) -> Lamp:
    cone: tuple[float, ...] = _NO_CONE
    views, zoom = _CUBE_VIEWS, 1 / _VIEW_MARGIN
    if isinstance(node, SpotLight3D):
        axes, (inner, outer) = lamp_axes(matrix), node.cone_angles
        steepness = 1 / max(math.cos(inner) - math.cos(outer), 1e-5)
        cone = (*axes[2] * steepness, -math.cos(outer) * steepness)
        if outer <= _MAX_SINGLE_VIEW_ANGLE:
            views, zoom = axes[None], zoom / math.tan(outer)
    views = views * np.array([[zoom], [zoom], [1]])
    return Lamp(matrix[:3, 3], light_color(node), node.range, cone, views if casts_shadow else views[:0])
