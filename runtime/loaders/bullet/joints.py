"""Builds a level's joints in pybullet, which has hinges, sliders, limits and motors only inside a multibody.

So a hinge, a slider or a rope is a shapeless helper multibody, with its base welded to one body and its last link to
the other. A weld holds only between similar masses, so a body shares its mass equally with the parts welded to it.
"""

from typing import NamedTuple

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
_INNER_LINK_SHARE = 1e-3  # of the load's mass
_IDENTITY_POSE = pose_at(np.zeros(3))


class _Link(NamedTuple):
    type: int
    axis: Array
    offset: Array  # its pose in the link before it, while its joint's position is 0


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
        own, other = _frames_from_centres(joint)
        kind = client.JOINT_REVOLUTE if joint.type is JointType.REVOLUTE else client.JOINT_PRISMATIC
        helper = self._add_helper(joint, [_Link(kind, joint.axis, other)], invert(own))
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
            self._limit(helper, 0, *joint.limits)
        if data["motorSpeed"] and data["motorStrength"]:
            # Diorama's motor pushes hardest from rest, and under a steady load it lacks load / strength of its speed.
            is_lift = joint.type is JointType.PRISMATIC and not (joint.second and joint.second.is_dynamic)
            load = float(self._gravity @ axis) if is_lift else 0.0
            speed = data["motorSpeed"] + load / data["motorStrength"]
            force = inertia * max(data["motorStrength"] * abs(data["motorSpeed"]), 2 * abs(load))
            client.setJointMotorControl2(helper, 0, client.VELOCITY_CONTROL, targetVelocity=speed, force=force)

    def _add_rope(self, joint: LevelJoint) -> None:
        """A rope is a telescopic rod, with two hinges at its far end and a ball joint at the first body."""
        client = self._client
        own, other = _frames_from_centres(joint)
        own_world, other_world = joint.world_frames()
        span = own_world[:3] - other_world[:3]
        distance = float(np.linalg.norm(span))
        linear, angular = self._relative_velocity(joint)
        along = _first_direction(span, self._gravity, (1, 0, 0))
        # The two hinges lock if the second turns a right angle, so the first takes the expected swing.
        normal = _first_direction(*(cross(along, it) for it in (self._gravity, linear, *np.eye(3))))
        sideways = cross(along, normal)
        back = rotations.inverse(own_world[3:])  # both frames, and so all the links, start with this rotation
        links = [
            _Link(client.JOINT_REVOLUTE, rotations.rotate(back, normal), other),
            _Link(client.JOINT_REVOLUTE, rotations.rotate(back, sideways), _IDENTITY_POSE),
            _Link(client.JOINT_PRISMATIC, rotations.rotate(back, along), _IDENTITY_POSE),
            _Link(client.JOINT_SPHERICAL, np.zeros(3), _IDENTITY_POSE),
        ]
        helper = self._add_helper(joint, links, invert(own))
        tip = linear + cross(angular, own_world[:3] - joint.first.centre_pose[:3])
        swing = cross(along, tip) / distance if distance else np.zeros(3)
        client.resetJointState(helper, 0, 0, swing @ normal)
        client.resetJointState(helper, 1, 0, swing @ sideways)
        client.resetJointState(helper, 2, distance, tip @ along)
        client.resetJointStateMultiDof(helper, 3, rotations.IDENTITY, rotations.rotate(back, angular - swing).tolist())
        self._limit(helper, 2, -joint.length, joint.length)

    def _add_helper(self, joint: LevelJoint, links: list[_Link], load_centre: Array) -> int:
        """Adds a chain of free links. `load_centre` is the first body's centre of mass, in the last link."""
        client, second = self._client, joint.second
        base = second.centre_pose if second else _IDENTITY_POSE
        centres = [*[_IDENTITY_POSE] * (len(links) - 1), load_centre]
        is_base_free = bool(second and (second.is_dynamic or second.data["kind"] == "character"))
        helper = client.createMultiBody(
            baseMass=int(is_base_free),
            basePosition=base[:3].tolist(),
            baseOrientation=base[3:].tolist(),
            linkMasses=[1] * len(links),
            linkCollisionShapeIndices=[-1] * len(links),
            linkVisualShapeIndices=[-1] * len(links),
            linkPositions=[link.offset[:3].tolist() for link in links],
            linkOrientations=[link.offset[3:].tolist() for link in links],
            linkInertialFramePositions=[centre[:3].tolist() for centre in centres],
            linkInertialFrameOrientations=[centre[3:].tolist() for centre in centres],
            linkParentIndices=list(range(len(links))),
            linkJointTypes=[link.type for link in links],
            linkJointAxis=[link.axis.tolist() for link in links],
        )
        client.changeDynamics(helper, -1, linearDamping=0, angularDamping=0, maxJointVelocity=MAX_SPEED)
        client.setCollisionFilterGroupMask(helper, -1, 0, 0)
        mass = joint.first.data["mass"]
        for index, link in enumerate(links):
            light = mass * _INNER_LINK_SHARE
            client.changeDynamics(helper, index, mass=light, localInertiaDiagonal=[light] * 3)
            client.setCollisionFilterGroupMask(helper, index, 0, 0)
            if link.type == client.JOINT_SPHERICAL:  # each link starts with a motor that holds it still
                client.setJointMotorControlMultiDof(
                    helper, index, client.POSITION_CONTROL, rotations.IDENTITY, force=(0, 0, 0)
                )
            else:
                client.setJointMotorControl2(helper, index, client.VELOCITY_CONTROL, force=0)
        self._weld((helper, len(links) - 1), joint.first)
        if second and is_base_free:
            self._weld((helper, -1), second)
            client.resetBaseVelocity(helper, *client.getBaseVelocity(self._ids[second]))
            if not second.is_dynamic:  # a character bears any load, so the base is as heavy as what swings on it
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

    def _limit(self, helper: int, link: int, low: float, high: float) -> None:
        self._client.changeDynamics(
            helper, link, jointLowerLimit=low, jointUpperLimit=high, jointLimitForce=_UNLIMITED_FORCE
        )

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
