"""Turns a joint node's props into a `JointSpec` for the backend."""

import math

import numpy as np

from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import IDENTITY, Array, in_3d
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.joints import Joint, JointType
from diorama.runtime.physics.backend import JointSpec
from diorama.runtime.physics.simulation.motors import joint_rate_and_inertia
from diorama.runtime.physics.sync.body_registry import BodyRegistry

_MIN_LENGTH = 1e-3


def in_engine_units(joint: Joint, value: float) -> float:
    return math.radians(value) if joint.is_hinge else value


def build_joint_spec(
    joint: Joint, bodies: tuple[Body, Body], rest_rotation: Array, colliders: BodyRegistry
) -> JointSpec | None:
    """Returns the spec of a joint, or None if the joint can't hold anything.

    A second body that has no collider counts as a fixed point in the world, unless it is dynamic.
    """
    first, second = map(colliders.by_node.get, bodies)
    is_skipped = second is None and (bodies[1].kind is BodyKind.DYNAMIC or bodies[1].is_template)
    if (
        first is None
        or not first.motion_type.is_dynamic
        or is_skipped
        or not joint.bodies
        or not joint.local_axis.any()
    ):
        return None
    on_first, on_second = in_3d(joint.anchor), in_3d(joint.target_anchor)
    sense = 1
    if bodies[0] is not joint.parent:
        on_first, on_second = on_second, on_first
        sense = -1
    second_frame = invert(np.array(second.placed.frame)) if second else bodies[1].rigid_pose
    frames = (
        compose(invert(np.array(first.placed.frame)), np.array([*on_first, *IDENTITY])),
        compose(second_frame, np.array([*on_second, *(IDENTITY if joint.is_hinge else rest_rotation)])),
    )
    kind = JointType(joint.type)
    axis = joint.local_axis * sense
    if kind in (JointType.FIXED, JointType.PRISMATIC):  # any anchor will do, and a distant one would make it shake
        centre = np.array([*invert(frames[0])[:3], *IDENTITY])
        frames = (compose(frames[0], centre), compose(frames[1], centre))
    spec = JointSpec(kind, first.body, second.body if second else None, frames, joint.collide, axis)
    if joint.is_distance_joint:
        return spec._replace(length=max(joint.length, _MIN_LENGTH), stiffness=joint.stiffness, damping=joint.damping)
    if joint.has_free_axis:
        limits = tuple(sorted(in_engine_units(joint, limit) for limit in joint.limits))
        position = in_engine_units(joint, joint.position)
        rate, _ = joint_rate_and_inertia(spec, colliders)
        return spec._replace(position=position, rate=rate, limits=limits)
    return spec
