"""Builds a level's joints in pybullet, which has hinges, sliders, limits and motors only inside a multibody.

So a hinge or a slider is a shapeless helper multibody, with its base welded to one body and its one link to the other.
A weld holds only between similar masses, so a body shares its mass equally with the parts that are welded to it.
"""

import math

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.level.data import Level
from diorama.runtime.loaders.bodies import Axes, LevelBody, pose_at
from diorama.runtime.loaders.bullet.shapes import unit_moments
from diorama.runtime.loaders.joints import LevelJoint
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.bullet.client import BoundClient

MAX_SPEED = 1e4

_UNLIMITED_FORCE = 1e9
_LIFT_RESERVE = 5  # pybullet stores a motor's force as an impulse, so a longer time step set later weakens it
_ROD_SHARE = 0.02  # of the load's mass. Lighter rods would stretch more.
_MIN_BEND = 0.05  # of a rope's length: rods in a straight line could push
_IDENTITY_POSE = pose_at(np.zeros(3))


class JointBuilder:
    def __init__(
        self, client: BoundClient, level: Level, ids: dict[LevelBody, int], axes: Axes, left_out: LeftOut
    ) -> None:
        self._client = client
        self._level = level
        self._ids = ids
        self._axes = axes
        self._left_out = left_out
        self._gravity = axes.vectors(level["gravity"])
        self._welded_parts: dict[LevelBody, list[tuple[int, int]]] = {}

    def add(self, joint: LevelJoint) -> None:
        if joint.second and not joint.data["collide"]:
            other = self._ids[joint.second]
            for link in range(-1, self._client.getNumJoints(other)):
                self._client.setCollisionFilterPair(self._ids[joint.first], other, -1, link, False)
        if joint.type is JointType.SPRING:
            self._left_out.add("Spring joints are left out, since pybullet has none", joint.path)
        elif joint.type is JointType.ROPE:
            self._add_rope(joint)
        elif joint.type in (JointType.REVOLUTE, JointType.PRISMATIC):
            self._add_hinge_or_slider(joint)
        else:
            self._add_weld_or_ball(joint)

    def share_masses(self) -> None:
        """Call it once, after the last joint."""
        for body, parts in self._welded_parts.items():
            mass = body.data["mass"] / (len(parts) + 1)
            moments = self._unit_moments(body) * mass
            own_moments = moments * (not body.data["fixedRotation"])
            self._client.changeDynamics(self._ids[body], -1, mass=mass, localInertiaDiagonal=own_moments.tolist())
            for helper, link in parts:
                self._client.changeDynamics(helper, link, mass=mass, localInertiaDiagonal=moments.tolist())

    def _add_weld_or_ball(self, joint: LevelJoint) -> None:
        own, other = _frames_from_centres(joint)
        kind = self._client.JOINT_POINT2POINT
        if joint.type is JointType.FIXED:  # any anchor will do, and a distant one would make it shake
            kind = self._client.JOINT_FIXED
            own, other = _IDENTITY_POSE, compose(other, invert(own))
        second = self._ids[joint.second] if joint.second else -1
        self._constrain(kind, (self._ids[joint.first], -1), second, own, other)

    def _add_hinge_or_slider(self, joint: LevelJoint) -> None:
        client, data = self._client, joint.data
        helper = self._add_helper(joint)
        own_world, other_world = joint.world_frames()
        axis = rotations.rotate(other_world[3:], joint.axis)
        arm = joint.first.centre_pose[:3] - own_world[:3]
        linear, angular = self._relative_velocity(joint)
        mass = joint.first.data["mass"]
        if joint.type is JointType.REVOLUTE:
            sweep, moment = cross(axis, arm), self._moment_about(joint.first, axis)
            inertia = moment + mass * (sweep @ sweep)
            rate = (moment * (angular @ axis) + mass * (linear @ sweep)) / inertia
        else:
            inertia, rate = mass, linear @ axis
        client.resetJointState(helper, 0, data["position"], rate)
        if joint.limits:
            low, high = joint.limits
            client.changeDynamics(
                helper, 0, jointLowerLimit=low, jointUpperLimit=high, jointLimitForce=_UNLIMITED_FORCE
            )
        if data["motorSpeed"] and data["motorStrength"]:
            # Diorama's motor pushes hardest from rest, and under a steady load it lacks load / strength of its speed.
            is_lift = joint.type is JointType.PRISMATIC and not (joint.second and joint.second.is_dynamic)
            load = float(self._gravity @ axis) if is_lift else 0.0
            speed = data["motorSpeed"] + load / data["motorStrength"]
            force = inertia * max(data["motorStrength"] * abs(data["motorSpeed"]), _LIFT_RESERVE * abs(load))
            client.setJointMotorControl2(helper, 0, client.VELOCITY_CONTROL, targetVelocity=speed, force=force)

    def _add_rope(self, joint: LevelJoint) -> None:
        """A rope is two light rods with ball joints, which fold when it is slack. A slider with a limit can explode."""
        client, ball = self._client, self._client.JOINT_POINT2POINT
        start, end = (frame[:3] for frame in joint.world_frames())
        along = _first_direction(start - end, self._gravity, (1, 0, 0))
        down = _first_direction(*(cross(along, cross(it, along)) for it in (self._gravity, *np.eye(3))))
        bend = math.sqrt(max(joint.length**2 - math.dist(start, end) ** 2, 0))
        elbow = (start + end + down * max(bend, _MIN_BEND * joint.length)) / 2
        mass = _ROD_SHARE * max(body.data.get("mass", 0) for body in (joint.first, joint.second) if body)
        previous = self._ids[joint.first]
        frame, last_frame = _frames_from_centres(joint)
        for near, far in ((start, elbow), (elbow, end)):
            rod = client.createMultiBody(mass, basePosition=((near + far) / 2).tolist())
            moments = [mass * joint.length**2 / 4] * 3
            client.changeDynamics(rod, -1, mass=mass, localInertiaDiagonal=moments, linearDamping=0, angularDamping=0)
            client.setCollisionFilterGroupMask(rod, -1, 0, 0)
            half = normalized(far - near) * joint.length / 4
            self._constrain(ball, (previous, -1), rod, frame, pose_at(-half))
            previous, frame = rod, pose_at(half)
        self._constrain(ball, (previous, -1), self._ids[joint.second] if joint.second else -1, frame, last_frame)

    def _add_helper(self, joint: LevelJoint) -> int:
        client, second = self._client, joint.second
        own, pivot = _frames_from_centres(joint)
        base, centre = second.centre_pose if second else _IDENTITY_POSE, invert(own)
        is_base_free = bool(second and (second.is_dynamic or second.data["kind"] == "character"))
        helper = client.createMultiBody(
            baseMass=int(is_base_free),
            basePosition=base[:3].tolist(),
            baseOrientation=base[3:].tolist(),
            linkMasses=[1],
            linkCollisionShapeIndices=[-1],
            linkVisualShapeIndices=[-1],
            linkPositions=[pivot[:3].tolist()],
            linkOrientations=[pivot[3:].tolist()],
            linkInertialFramePositions=[centre[:3].tolist()],
            linkInertialFrameOrientations=[centre[3:].tolist()],
            linkParentIndices=[0],
            linkJointTypes=[client.JOINT_REVOLUTE if joint.type is JointType.REVOLUTE else client.JOINT_PRISMATIC],
            linkJointAxis=[joint.axis.tolist()],
        )
        client.changeDynamics(helper, -1, linearDamping=0, angularDamping=0, maxJointVelocity=MAX_SPEED)
        client.setJointMotorControl2(helper, 0, client.VELOCITY_CONTROL, force=0)  # it starts with a holding motor
        for link in (-1, 0):
            client.setCollisionFilterGroupMask(helper, link, 0, 0)
        self._weld((helper, 0), joint.first)
        if second and is_base_free:
            self._weld((helper, -1), second)
            client.resetBaseVelocity(helper, *client.getBaseVelocity(self._ids[second]))
            if not second.is_dynamic:  # a character bears any load, so the base is as heavy as what swings on it
                mass = joint.first.data["mass"]
                reach = joint.first.centre_pose[:3] - base[:3]
                moment = mass * max(self._unit_moments(joint.first).max() + reach @ reach, 1)
                client.changeDynamics(helper, -1, mass=mass, localInertiaDiagonal=[moment] * 3)
        return helper

    def _weld(self, part: tuple[int, int], body: LevelBody) -> None:
        self._constrain(self._client.JOINT_FIXED, part, self._ids[body], _IDENTITY_POSE, _IDENTITY_POSE)
        if body.is_dynamic:
            self._welded_parts.setdefault(body, []).append(part)

    def _constrain(self, kind: int, part: tuple[int, int], body: int, own: Array, other: Array) -> None:
        client = self._client
        constraint = client.createConstraint(*part, body, -1, kind, (0, 0, 0), own[:3], other[:3], own[3:], other[3:])
        client.changeConstraint(constraint, maxForce=_UNLIMITED_FORCE)

    def _relative_velocity(self, joint: LevelJoint) -> tuple[Array, Array]:
        """Returns the first body's linear and angular velocity, as the second one sees it."""
        linear, angular = np.array(self._client.getBaseVelocity(self._ids[joint.first]))
        if not joint.second:
            return linear, angular
        other_linear, other_angular = np.array(self._client.getBaseVelocity(self._ids[joint.second]))
        arm = joint.first.centre_pose[:3] - joint.second.centre_pose[:3]
        return linear - other_linear - cross(other_angular, arm), angular - other_angular

    def _moment_about(self, body: LevelBody, axis: Array) -> float:
        local_axis = rotations.rotate(rotations.inverse(body.pose[3:]), axis)
        return body.data["mass"] * float(self._unit_moments(body) @ local_axis**2)

    def _unit_moments(self, body: LevelBody) -> Array:
        return unit_moments(body, self._level, self._axes)


def _frames_from_centres(joint: LevelJoint) -> tuple[Array, Array]:
    """Returns the joint's frames from the bodies' centres of mass, which is where pybullet measures them from."""
    own, other = (frame.copy() for frame in joint.frames)
    own[:3] -= joint.first.centre
    if joint.second:
        other[:3] -= joint.second.centre
    return own, other


def _first_direction(*candidates: Array | rotations.Vec) -> Array:
    return next(normalized(np.array(it, float)) for it in candidates if np.linalg.norm(it) > 1e-6)
