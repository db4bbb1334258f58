"""The handles of a selected joint: its anchors, its axis and its limits."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from editor.placement import point_in, tidy
from editor.tools.parts import Slide, ring, rounded, say_lengths, small_arrows
from editor.tools.tool import Drag, Handle, Mark, Pointer
from editor.transaction import Transaction
from editor.values import write
from runtime.geometry import rotations
from runtime.geometry.rotations import Array, cross, normalized
from runtime.geometry.view import View
from runtime.nodes.joints import Joint
from runtime.render.inspection import LAYER_COLORS, Layer
from runtime.render.sketches import JointSketch, path

JOINT_COLOR = LAYER_COLORS[Layer.JOINTS]

_ARC_PIXELS = 72
_SNAP_DEGREES = 15
_AXIS_REACH = 1.35  # as a multiple of the arc's radius
_ON_AN_AXIS = math.cos(math.radians(12))
_ANCHORS = ("anchor", "targetAnchor")
_SAME_PLACE_METRES = 0.005


def joint_marks(joint: Joint, view: View) -> list[Mark]:
    sketch = JointSketch(joint, view, _ARC_PIXELS)
    marks = [
        *_limit_marks(sketch, view),
        *_axis_marks(sketch, view),
        Mark(JOINT_COLOR, view.project(sketch.tie()), width=2),
    ]
    anchors_coincide = not joint.is_tether and joint.gap < _SAME_PLACE_METRES * sketch.bodies[0].metre
    anchor_groups = [[0, 1]] if anchors_coincide else [[0], [1]]
    for ends in anchor_groups:
        on_slide = partial(_move_anchors, sketch, ends)
        marks += small_arrows(view, _ANCHORS[ends[0]], "Move Anchor", sketch.anchors[ends[0]], np.eye(3), on_slide)
    return marks


def _move_anchors(
    sketch: JointSketch, ends: list[int], shift: Array, pointer: Pointer, transaction: Transaction
) -> str:
    shift = rounded(shift, pointer)
    if shift.any():
        for end in ends:
            anchor = point_in(sketch.bodies[end], sketch.anchors[end] + shift)
            write(transaction, sketch.joint, ("props", _ANCHORS[end]), anchor)
    return f"Anchor {say_lengths(sketch.joint.get(_ANCHORS[ends[0]]), pointer.view)}"


def _axis_marks(sketch: JointSketch, view: View) -> Iterator[Mark]:
    if sketch.joint.uses_axis:
        ends = view.project(sketch.anchors[1] + np.outer([-0.5, _AXIS_REACH], sketch.axis) * sketch.radius)
        yield Mark(JOINT_COLOR, ends[None], width=2)
        yield Handle(JOINT_COLOR, polygon=ring(ends[1], 8, 4), name="axis", start=lambda _: _AimAxis(sketch))


def _limit_marks(sketch: JointSketch, view: View) -> Iterator[Mark]:
    joint = sketch.joint
    if not joint.has_freedom:
        return
    pixels, pivot = view.project(sketch.range()), view.project(sketch.anchors[1])
    if joint.is_hinge and joint.limits:
        yield Mark(JOINT_COLOR, polygon=np.vstack([pivot, pixels]), is_solid=False)
    yield Mark(JOINT_COLOR, path(pixels), width=2)
    if joint.is_hinge:
        yield Mark((1.0, 1.0, 1.0), np.array([[pivot, view.project(sketch.at(joint.angle))]]), width=1.5)
    for index, limit in enumerate(joint.limits):
        point = sketch.at(limit)
        slide = partial(Slide, "Change Limits", point, sketch.axis[None], partial(_slide_limit, sketch, index, limit))
        start = partial(_TurnLimit, sketch, index) if joint.is_hinge else slide
        yield Handle(JOINT_COLOR, polygon=ring(view.project(point), 6.5), name=("min", "max")[index], start=start)


def _set_limit(joint: Joint, index: int, value: float, transaction: Transaction) -> float:
    """Writes one limit, clamped so that it does not pass the other. Returns the value written."""
    limits = list(joint.limits)
    limits[index] = min(value, limits[1]) if index == 0 else max(value, limits[0])
    write(transaction, joint, ("props", "limits"), tidy(limits))
    return limits[index]


def _slide_limit(
    sketch: JointSketch, index: int, old: float, shift: Array, pointer: Pointer, transaction: Transaction
) -> str:
    new = _set_limit(sketch.joint, index, float(rounded(old + shift @ sketch.axis, pointer)), transaction)
    return say_lengths(new, pointer.view)


class _TurnLimit(Drag):
    label = "Change Limits"

    def __init__(self, sketch: JointSketch, index: int, pointer: Pointer) -> None:
        self._sketch = sketch
        self._index = index
        self._degrees = sketch.joint.limits[index]
        self._zero = normalized(sketch.at(0) - sketch.anchors[1])

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        pivot, axis = self._sketch.anchors[1], self._sketch.axis
        if (point := pointer.ray.meet_plane(pivot, axis)) is not None:
            angle = math.degrees(math.atan2((point - pivot) @ cross(axis, self._zero), (point - pivot) @ self._zero))
            self._degrees += math.remainder(angle - self._degrees, 360)
        step = _SNAP_DEGREES if pointer.snaps else 1
        limit = _set_limit(self._sketch.joint, self._index, round(self._degrees / step) * step, transaction)
        return f"{limit:g}°"


class _AimAxis(Drag):
    """Drags the tip of the joint's axis over a sphere around the anchor. It snaps to the body's local axes."""

    label = "Aim Axis"

    def __init__(self, sketch: JointSketch) -> None:
        self._sketch = sketch

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        sketch, ray = self._sketch, pointer.ray
        offset = ray.at(float((sketch.anchors[1] - ray.origin) @ ray.direction)) - sketch.anchors[1]
        depth = 0 if pointer.view.is_flat else math.sqrt(max((_AXIS_REACH * sketch.radius) ** 2 - offset @ offset, 0))
        to_local = rotations.inverse(sketch.bodies[0].rigid_pose[3:])
        axis = rotations.rotate(to_local, normalized(offset - ray.direction * depth))
        if np.abs(axis).max() > _ON_AN_AXIS or pointer.snaps:
            axis = np.sign(axis) * (np.arange(3) == np.abs(axis).argmax())
        if axis.any():
            write(transaction, sketch.joint, ("props", "axis"), tidy(axis[: sketch.joint.tree.dimension]))
        return "Axis " + ", ".join(f"{part:.2f}" for part in sketch.joint.axis)
