"""The handles of a selected joint: its anchors, its axis and its limits."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.tools.common.gizmo_parts import (
    SlideDrag,
    circle_points,
    format_lengths,
    round_length,
    translation_handles,
)
from diorama.editor.tools.tool import Handle, OverlayItem, ToolDrag, ViewportPointer
from diorama.editor.transform.world_pose import round_for_file, to_rigid_local
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, DebugLayer
from diorama.runtime.render.debug_lines import JointLines, polyline

JOINT_COLOR = LAYER_COLORS[DebugLayer.JOINTS]

_ARC_PIXELS = 72
_SNAP_DEGREES = 15
_AXIS_LENGTH = 1.35  # as a multiple of the arc's radius
_AXIS_SNAP_COSINE = math.cos(math.radians(12))
_ANCHOR_PROPS = ("anchor", "targetAnchor")
_COINCIDENT_METRES = 0.005


def joint_overlay(joint: Joint, view: View) -> list[OverlayItem]:
    lines = JointLines(joint, view, _ARC_PIXELS)
    marks = [
        *_limit_overlay(lines, view),
        *_axis_overlay(lines, view),
        OverlayItem(JOINT_COLOR, view.project(lines.anchor_link()), width=2),
    ]
    anchors_coincide = (
        not joint.is_distance_joint
        and joint.anchor_distance < _COINCIDENT_METRES * lines.bodies[0].scene_units_per_metre
    )
    anchor_groups = [[0, 1]] if anchors_coincide else [[0], [1]]
    for ends in anchor_groups:
        on_slide = partial(_move_anchors, lines, ends)
        marks += translation_handles(
            view, _ANCHOR_PROPS[ends[0]], "Move Anchor", lines.anchors[ends[0]], np.eye(3), on_slide
        )
    return marks


def _move_anchors(
    lines: JointLines, ends: list[int], shift: Array, pointer: ViewportPointer, transaction: Transaction
) -> str:
    shift = round_length(shift, pointer)
    if shift.any():
        for end in ends:
            anchor = to_rigid_local(lines.bodies[end], lines.anchors[end] + shift)
            write_value(transaction, lines.joint, ("props", _ANCHOR_PROPS[end]), anchor)
    return f"Anchor {format_lengths(lines.joint.get(_ANCHOR_PROPS[ends[0]]), pointer.view)}"


def _axis_overlay(lines: JointLines, view: View) -> Iterator[OverlayItem]:
    if lines.joint.uses_axis:
        ends = view.project(lines.anchors[1] + np.outer([-0.5, _AXIS_LENGTH], lines.axis) * lines.radius)
        yield OverlayItem(JOINT_COLOR, ends[None], width=2)
        yield Handle(
            JOINT_COLOR, polygon=circle_points(ends[1], 8, 4), name="axis", start_drag=lambda _: _JointAxisDrag(lines)
        )


def _limit_overlay(lines: JointLines, view: View) -> Iterator[OverlayItem]:
    joint = lines.joint
    if not joint.has_free_axis:
        return
    pixels, pivot = view.project(lines.range_points()), view.project(lines.anchors[1])
    if joint.is_hinge and joint.limits:
        yield OverlayItem(JOINT_COLOR, polygon=np.vstack([pivot, pixels]), is_filled=False)
    yield OverlayItem(JOINT_COLOR, polyline(pixels), width=2)
    if joint.is_hinge:
        yield OverlayItem((1.0, 1.0, 1.0), np.array([[pivot, view.project(lines.point_at(joint.angle))]]), width=1.5)
    for index, limit in enumerate(joint.limits):
        point = lines.point_at(limit)
        slide = partial(SlideDrag, "Change Limits", point, lines.axis[None], partial(_slide_limit, lines, index, limit))
        start = partial(_AngularLimitDrag, lines, index) if joint.is_hinge else slide
        yield Handle(
            JOINT_COLOR, polygon=circle_points(view.project(point), 6.5), name=("min", "max")[index], start_drag=start
        )


def _set_limit(joint: Joint, index: int, value: float, transaction: Transaction) -> float:
    """Writes one limit, clamped so that it does not pass the other. Returns the value written."""
    limits = list(joint.limits)
    limits[index] = min(value, limits[1]) if index == 0 else max(value, limits[0])
    write_value(transaction, joint, ("props", "limits"), round_for_file(limits))
    return limits[index]


def _slide_limit(
    lines: JointLines, index: int, old: float, shift: Array, pointer: ViewportPointer, transaction: Transaction
) -> str:
    new = _set_limit(lines.joint, index, float(round_length(old + shift @ lines.axis, pointer)), transaction)
    return format_lengths(new, pointer.view)


class _AngularLimitDrag(ToolDrag):
    label = "Change Limits"

    def __init__(self, lines: JointLines, index: int, pointer: ViewportPointer) -> None:
        self._lines = lines
        self._index = index
        self._degrees = lines.joint.limits[index]
        self._zero_direction = normalized(lines.point_at(0) - lines.anchors[1])

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        pivot, axis = self._lines.anchors[1], self._lines.axis
        if (point := pointer.ray.intersect_plane(pivot, axis)) is not None:
            angle = math.degrees(
                math.atan2((point - pivot) @ cross(axis, self._zero_direction), (point - pivot) @ self._zero_direction)
            )
            self._degrees += math.remainder(angle - self._degrees, 360)
        step = _SNAP_DEGREES if pointer.snaps else 1
        limit = _set_limit(self._lines.joint, self._index, round(self._degrees / step) * step, transaction)
        return f"{limit:g}°"


class _JointAxisDrag(ToolDrag):
    """Drags the tip of the joint's axis over a sphere around the anchor. It snaps to the body's local axes."""

    label = "Aim Axis"

    def __init__(self, lines: JointLines) -> None:
        self._lines = lines

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        lines, ray = self._lines, pointer.ray
        offset = ray.at(float((lines.anchors[1] - ray.origin) @ ray.direction)) - lines.anchors[1]
        depth = 0 if pointer.view.is_2d else math.sqrt(max((_AXIS_LENGTH * lines.radius) ** 2 - offset @ offset, 0))
        to_local = rotations.inverse(lines.bodies[0].rigid_pose[3:])
        axis = rotations.rotate(to_local, normalized(offset - ray.direction * depth))
        if np.abs(axis).max() > _AXIS_SNAP_COSINE or pointer.snaps:
            axis = np.sign(axis) * (np.arange(3) == np.abs(axis).argmax())
        if axis.any():
            write_value(transaction, lines.joint, ("props", "axis"), round_for_file(axis[: lines.joint.tree.dimension]))
        return "Axis " + ", ".join(f"{part:.2f}" for part in lines.joint.axis)
