"""The handles on a selected lamp: its range, and a spot light's angle."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import (
    SlideCallback,
    SlideDrag,
    circle_points,
    format_lengths,
    round_length,
)
from diorama.editor.tools.tool import Handle, OverlayItem, ViewportPointer
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.visual.lights import Lamp3D, SpotLight3D, lamp_axes

_COLOR = (1.0, 0.78, 0.42)
_MIN_RANGE = 0.1  # since a range of 0 is no limit
_SNAP_DEGREES = 5


def lamp_overlay(edited_scene: EditedScene, lamp: Lamp3D, view: View) -> Iterator[OverlayItem]:
    if edited_scene.is_locked(lamp):
        return
    origin = lamp.world_matrix[:3, 3]

    def handle(name: str, point: Array, direction: Array, on_slide: SlideCallback) -> Handle:
        start = partial(SlideDrag, f"Change Light {name.title()}", point, direction[None], on_slide)
        dot = circle_points(view.project(point))
        return Handle(_COLOR, polygon=dot, name=f"light {name}", start_drag=start, hint=f"Drag the {name}")

    if isinstance(lamp, SpotLight3D):
        axes, length, angle = lamp_axes(lamp.world_matrix), lamp.guide_length, lamp.cone_angles[1]
        forward = -axes[2]
        across = rotations.cross(forward, view.toward_eye(origin))  # the side of the cone that faces across the view
        side = rotations.normalized(across) if np.linalg.norm(across) > 0.05 else axes[0]
        yield handle("range", origin + forward * length, forward, partial(_set_range, lamp, length, forward))
        edge = (forward * math.cos(angle) + side * math.sin(angle)) * length
        tangent = side * math.cos(angle) - forward * math.sin(angle)
        yield handle("angle", origin + edge, tangent, partial(_set_angle, lamp, lamp.angle_deg, tangent / length))
    elif lamp.range:
        right = view.camera[:3, 0]
        yield handle("range", origin + right * lamp.range, right, partial(_set_range, lamp, lamp.range, right))


def _set_range(
    lamp: Lamp3D, start: float, direction: Array, shift: Array, pointer: ViewportPointer, transaction: Transaction
) -> str:
    length = round(max(float(round_length(start + shift @ direction, pointer)), _MIN_RANGE), 2)
    write_value(transaction, lamp, ("props", "range"), length)
    return f"Range {format_lengths(length, pointer.view)}"


def _set_angle(
    lamp: SpotLight3D, start: float, tangent: Array, shift: Array, pointer: ViewportPointer, transaction: Transaction
) -> str:
    """`tangent` is divided by the cone's length, so that the shift along it is the tangent of the turn."""
    step = _SNAP_DEGREES if pointer.snaps else 1
    degrees = SpotLight3D.angle_deg.clamp(round((start + math.degrees(math.atan(shift @ tangent))) / step) * step)
    write_value(transaction, lamp, ("props", "angleDeg"), degrees)
    return f"Angle {degrees:g}°"
