"""Joint nodes. A joint is the child of one body, and connects that body to its target."""

from __future__ import annotations

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto, ReferenceKind
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Interval, Number, Numeric, Vector, with_unit
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Choice

_AXIS_TOLERANCE_DEGREES = 1.0
_LIMIT_TOLERANCE_DEGREES = 1.0


class JointType(StrEnum):
    FIXED = "fixed"
    REVOLUTE = "revolute"
    PRISMATIC = "prismatic"
    ROPE = "rope"
    SPRING = "spring"
    SPHERICAL = "spherical"


def _has_free_axis(joint: Joint) -> bool:
    return joint.has_free_axis


def _is_spring(joint: Joint) -> bool:
    return joint.type == JointType.SPRING


def _initial_limits(joint: Joint) -> list[float]:
    current = round(joint.position, 2) if joint.bodies else 0
    if joint.is_hinge:
        return [current - 45, current + 45]
    return [current, current + (1 if joint.dimension == 3 else 100)]


def _type_field(choices: list[JointType]) -> Choice:
    help = "A weld, a hinge, a slide, a longest distance, a pull toward a length, or in 3D a ball joint."
    return Choice(JointType.FIXED.value, [it.value for it in choices], help, affects=Affects.JOINT_BODIES)


def _anchor_field(zero: tuple[float, ...], whose: str, unit: str, step: float) -> Vector:
    help = f"Where it holds {whose}, from that body's origin."
    return Vector(zero, help, unit=unit, step=step, group="Anchors", affects=Affects.JOINT)


def _length_field(unit: str, step: float) -> Number:
    help = "At 0, the distance between its anchors when it is made."
    return Number(
        0.0, help, unit=unit, minimum=0, step=step, when=lambda it: it.is_distance_joint, affects=Affects.JOINT
    )


class Joint(Node):
    icon = "mdi6.link-variant"

    type: Choice
    anchor: Vector
    target_anchor: Vector
    axis: Vector
    length: Number

    counted_angle: float | None = None  # a hinge's angle after the last step, with its whole turns

    target = ReferenceField(
        ReferenceKind.NODE, "", "The other body.", if_dangling="error", affects=Affects.JOINT_BODIES
    )
    collide = Flag(
        False,
        "Whether its two bodies touch each other. Unless set, only those of a rope or spring do.",
        affects=Affects.JOINT,
    )
    stiffness = Number(
        50.0,
        "The pull for each unit of stretch.",
        unit="kg/s²",
        minimum=0,
        step=0.5,
        when=_is_spring,
        affects=Affects.JOINT,
    )
    damping = Number(
        2.0, "The drag on stretching.", unit="kg/s", minimum=0, step=0.05, when=_is_spring, affects=Affects.JOINT
    )
    limits = Interval(
        "Its stops, as Angle or Travel reads them.",
        _initial_limits,
        when=_has_free_axis,
        group="Limits and Motor",
        affects=Affects.JOINT,
    )
    motor_speed = Number(
        0.0,
        "What the motor aims for. At 0 it is free.",
        when=_has_free_axis,
        group="Limits and Motor",
        affects=Affects.NOTHING,
    )
    motor_strength = Number(
        20.0,
        "Acceleration for each unit of speed that is lacking. Against gravity it lacks g / strength.",
        unit="/s",
        minimum=0,
        step=0.25,
        when=lambda it: it.has_free_axis and it.motor_speed != 0,
        group="Limits and Motor",
        affects=Affects.NOTHING,
    )

    @property
    def is_distance_joint(self) -> bool:
        return self.type in (JointType.ROPE, JointType.SPRING)

    @property
    def is_hinge(self) -> bool:
        return self.type == JointType.REVOLUTE

    @property
    def has_free_axis(self) -> bool:
        """Whether the joint is a hinge or a slide, whose one free axis can have limits and a motor."""
        return self.type in (JointType.REVOLUTE, JointType.PRISMATIC)

    @property
    def uses_axis(self) -> bool:
        return self.has_free_axis and not (self.is_hinge and self.dimension == 2)

    @property
    def bodies(self) -> tuple[Body, Body] | None:
        """The joint's parent and its target, or None unless they are two different bodies."""
        own, other = self.parent, self.tree.find(self.target, self)
        return (own, other) if isinstance(own, Body) and isinstance(other, Body) and own is not other else None

    @property
    def local_axis(self) -> Array:
        return normalized(np.array(in_3d(self.axis) if self.uses_axis else (0.0, 0.0, 1.0)))

    def world_anchors(self) -> Array:
        """Returns the world positions of the parent's anchor and the target's.

        This and the measurements below require `bodies` not to be None.
        """
        poses = self._poses()
        return poses[:, :3] + rotations.rotate(poses[:, 3:], np.array([in_3d(self.anchor), in_3d(self.target_anchor)]))

    def world_axes(self) -> Array:
        return rotations.rotate(self._poses()[:, 3:], self.local_axis)

    @property
    def anchor_distance(self) -> float:
        return math.dist(*self.world_anchors())

    @property
    def angle(self) -> float:
        """The parent's rotation about the axis, relative to the target, in degrees.

        While the game runs it counts whole turns, but never reads more than 180° beyond the limits.
        """
        own, other = self._poses()[:, 3:]
        near = self._starting_angle_estimate() if self.counted_angle is None else self.counted_angle
        if self.limits:
            near = min(max(near, min(self.limits)), max(self.limits))
        return near + math.remainder(float(twist_degrees(own, other, self.local_axis)) - near, 360)

    @property
    def travel(self) -> float:
        return float(np.subtract(*self.world_anchors()) @ self.world_axes()[1])

    @property
    def position(self) -> float:
        """A hinge's angle or a slide's travel. The limits apply to this value."""
        return self.angle if self.is_hinge else self.travel

    @property
    def position_error(self) -> Array:
        """The vector to the parent's anchor from the nearest position that the joint allows."""
        separation = np.subtract(*self.world_anchors())
        if self.is_distance_joint:
            is_stretched = self.type == JointType.ROPE and 0 < self.length < self.anchor_distance
            return normalized(separation) * (self.anchor_distance - self.length) if is_stretched else np.zeros(3)
        return separation - self.world_axes()[1] * self.travel if self.type == JointType.PRISMATIC else separation

    @handler("setMotorSpeed", Number(0.0, "The new speed."), incanto=Incanto.NO)
    def set_motor_speed(self, speed: float) -> None:
        """Sets `motor_speed`."""
        self.motor_speed = speed

    def get(self, name: str) -> Any:
        if name == "collide" and name not in self.values:
            return self.default_of(name)
        if name == "length" and not super().get(name) and self.tree.physics and self.is_distance_joint and self.bodies:
            return self.anchor_distance
        return super().get(name)

    def default_of(self, name: str) -> Any:
        return self.is_distance_joint if name == "collide" else super().default_of(name)

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        length = type(self).length
        unit, step = ("°", 0.5) if self.is_hinge else (length.unit, length.step)
        if isinstance(field, Numeric) and field.name in ("limits", "motorSpeed"):
            return with_unit(field, unit if field.name == "limits" else f"{unit}/s", step)
        return field

    def props_reset_by(self, name: str, value: Any) -> tuple[str, ...]:
        return ("limits", "motorSpeed") if name == "type" and value != self.type else ()

    def readonly_props(self) -> dict[str, Any]:
        if not self.bodies or not self.has_free_axis:
            return {}
        return {"angle" if self.is_hinge else "travel": self.position}

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        other = self.tree.find(self.target, self)
        if not isinstance(self.parent, Body):
            yield Diagnostic("error", "wrong-parent", f"A {self.type_name} must be a direct child of a body.")
        elif not self.target:
            yield Diagnostic("error", "bad-joint-target", "The joint needs a 'target': the other body.")
        elif other is self.parent:
            message = f"'target' is '{self.target}', the joint's own body. It must be the other one."
            yield Diagnostic("error", "bad-joint-target", message)
        elif other and not isinstance(other, Body):
            yield Diagnostic(
                "error", "bad-joint-target", f"'target' must be a body, and {other.path} is a {other.type_name}."
            )
        elif other and self.uses_axis:
            yield from self._check_axis(other)

    def _check_axis(self, other: Node) -> Iterator[Diagnostic]:
        degrees = math.degrees(math.acos(min(max(float(np.dot(*self.world_axes())), -1), 1)))
        if not any(self.axis):
            yield Diagnostic("error", "bad-joint-axis", "'axis' is zero, so it points nowhere.")
        elif degrees > _AXIS_TOLERANCE_DEGREES:
            message = (
                f"The joint's body and {other.path} disagree about 'axis' by {degrees:.0f}°. Their rotations may "
                "differ only by a turn about it: leave the body unturned, and turn the mesh inside it."
            )
            yield Diagnostic("error", "axes-disagree", message)

    def _starting_angle_estimate(self) -> float:
        """Returns an angle within 180° of where the hinge starts.

        If the limits allow the same pose at several angles, the `rotation` props of the bodies choose among them.
        """
        if not self.limits or max(self.limits) - min(self.limits) < 360:
            return sum(self.limits) / 2
        own, other = (body.rotation_prop_to_euler(body.get("rotation")) for body in self.bodies or ())
        written = float(np.subtract(own, other) @ self.local_axis)
        margin = 180 - _LIMIT_TOLERANCE_DEGREES
        return min(max(written, min(self.limits) + margin), max(self.limits) - margin)

    def _poses(self) -> Array:
        bodies = self.bodies
        assert bodies
        return self.tree.poses.rigid[[body.pose_slot for body in bodies]]


class Joint3D(Joint):
    """Ties its parent body to another: a weld, hinge, slide, rope, spring or ball joint."""

    dimension = 3

    type = _type_field(list(JointType))
    anchor = _anchor_field((0.0, 0.0, 0.0), "its own body", "m", 0.01)
    target_anchor = _anchor_field((0.0, 0.0, 0.0), "its target", "m", 0.01)
    axis = Vector(
        (0.0, 1.0, 0.0),
        "What it turns about or slides along, in both bodies' own space.",
        when=_has_free_axis,
        group="Anchors",
        affects=Affects.JOINT,
    )
    length = _length_field("m", 0.01)


class Joint2D(Joint):
    """Ties its parent body to another: a weld, hinge, slide, rope or spring."""

    dimension = 2

    type = _type_field([it for it in JointType if it is not JointType.SPHERICAL])
    anchor = _anchor_field((0.0, 0.0), "its own body", "px", 1)
    target_anchor = _anchor_field((0.0, 0.0), "its target", "px", 1)
    axis = Vector(
        (0.0, 1.0),
        "What it slides along. Up is [0, −1].",
        when=lambda it: it.uses_axis,
        group="Anchors",
        affects=Affects.JOINT,
    )
    length = _length_field("px", 1)


def twist_degrees(own: Array, other: Array, axis: Array) -> Array:
    """Returns how far the rotation `own` is turned about `axis` from `other`, give or take whole turns."""
    relative = rotations.multiply(rotations.inverse(other), own)
    return np.degrees(2 * np.arctan2((relative[..., :3] * axis).sum(axis=-1), relative[..., 3]))


def collision_exceptions(first: Body, second: Body) -> list[Joint]:
    """Returns the joints between two bodies that turn off their collisions with each other."""
    return [
        joint
        for pair in ((first, second), (second, first))
        for joint in pair[0].children
        if isinstance(joint, Joint) and not joint.collide and joint.bodies == pair
    ]


def has_collision_exception(first: Body, second: Body) -> bool:
    return bool(collision_exceptions(first, second))
