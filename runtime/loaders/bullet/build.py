"""Adds a level's bodies, joints and meshes to a pybullet client."""

import json
import math
from typing import Any

from diorama.runtime.level.data import Level
from diorama.runtime.loaders.bodies import SCENE_AXES, Z_UP_AXES, LevelBody, read_bodies
from diorama.runtime.loaders.bullet import gravity, surfaces
from diorama.runtime.loaders.bullet.joints import MAX_SPEED, JointBuilder
from diorama.runtime.loaders.bullet.layers import layer_bits
from diorama.runtime.loaders.bullet.shapes import ShapeBuilder, collider_link, fixed_links, unit_moments
from diorama.runtime.loaders.bullet.visuals import VisualBuilder
from diorama.runtime.loaders.joints import read_joints
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.bullet.client import BoundClient

_AXES = {"y": SCENE_AXES, "z": Z_UP_AXES}
_STATIC_GROUP = 2


def build_in_client(level: Level, client_id: int, up: str, left_out: LeftOut) -> dict[str, int]:
    if up not in _AXES:
        raise ValueError(f'up must be "y" or "z", not {up!r}')
    client = BoundClient(client_id)
    if not client.isConnected():
        raise ValueError(f"pybullet has no client {client_id}. Pass what pybullet.connect() returned.")
    return _LevelBuilder(level, client, up, left_out).build()


class _LevelBuilder:
    def __init__(self, level: Level, client: BoundClient, up: str, left_out: LeftOut) -> None:
        self._client = client
        self._left_out = left_out
        self._axes = _AXES[up]
        self._gravity = self._axes.vectors(level["gravity"])
        self._level = level
        self._bodies, owners = read_bodies(level, self._axes)
        self._joints = read_joints(level, self._bodies, self._axes)
        rigid = [joint for joint in self._joints if joint.type is not JointType.SPRING]
        self._jointed = {body for joint in rigid for body in (joint.first, joint.second)}
        self._layer_bits = layer_bits(self._bodies.values(), left_out)
        self._shapes = ShapeBuilder(client, level, self._axes)
        self._visuals = VisualBuilder(client, level, self._axes, owners, left_out)

    def build(self) -> dict[str, int]:
        movers = surfaces.group_by_surface(self._bodies.values())
        bounced = {body: surfaces.groups_to_bounce(body, movers) for body in self._bodies.values()}
        ids = {body: self._add_body(body, len(groups)) for body, groups in bounced.items()}
        for body, groups in bounced.items():
            own = collider_link(body)
            for copy, group in enumerate(groups, own + 1):
                surfaces.set_up_bounce_link(self._client, body, (own, copy), group, ids)
        joints = JointBuilder(self._client, self._level, ids, self._axes, self._left_out)
        for joint in self._joints:
            joints.add(joint)
        joints.share_masses()
        self._visuals.add_scenery()
        gravity.set_gravity(self._client, self._gravity)
        return {body.path: number for body, number in ids.items()}

    def _add_body(self, body: LevelBody, bounce_links: int) -> int:
        client, link = self._client, collider_link(body)
        shape, link_pose = self._shapes.shape_of(body)
        number = client.createMultiBody(
            baseMass=body.data.get("mass", 0),
            baseCollisionShapeIndex=shape if link == -1 else -1,
            baseVisualShapeIndex=self._visuals.shape_of(body),
            basePosition=body.pose[:3].tolist(),
            baseOrientation=body.pose[3:].tolist(),
            baseInertialFramePosition=body.centre.tolist(),
            useMaximalCoordinates=self._needs_maximal_coordinates(body),
            **fixed_links(client, shape, link_pose, link + 1 + bounce_links),
        )
        if body.custom_properties:
            client.addUserData(number, "customProperties", json.dumps(body.custom_properties))
        self._visuals.paint(body, number, link)
        client.changeDynamics(number, link, **surfaces.dynamics_of(body))
        if not body.is_solid:
            client.setCollisionFilterGroupMask(number, link, 0, 0)
        elif body in self._layer_bits:
            client.setCollisionFilterGroupMask(number, link, *self._layer_bits[body])
        elif link != -1:  # pybullet would let a link touch other fixed bodies
            client.setCollisionFilterGroupMask(number, link, _STATIC_GROUP, ~_STATIC_GROUP)
        if body.is_dynamic:
            self._set_motion(body, number)
        elif body.is_carried:
            self._left_out.add("Bodies under a moving body stay where they start in pybullet", body.path)
        return number

    def _needs_maximal_coordinates(self, body: LevelBody) -> bool:
        """Only such a body damps exactly and can have a gravity of its own, but it holds joints poorly."""
        data = body.data
        if not body.is_dynamic or body in self._jointed:
            return False
        return bool(data["gravityScale"] != 1 or data["linearDamping"] or _angular_damping(body))

    def _set_motion(self, body: LevelBody, number: int) -> None:
        client, data = self._client, body.data
        can_rotate = not data["fixedRotation"]
        rates = {"linearDamping": data["linearDamping"], "angularDamping": _angular_damping(body)}
        dynamics: dict[str, Any] = {
            "mass": data["mass"],
            "localInertiaDiagonal": (unit_moments(body, self._level, self._axes) * data["mass"] * can_rotate).tolist(),
            "maxJointVelocity": MAX_SPEED,
        }
        if self._needs_maximal_coordinates(body):
            dynamics |= {name: -math.expm1(-rate) for name, rate in rates.items()}
            gravity.set_gravity_scale(client, number, data["gravityScale"])
        else:
            dynamics |= rates
            if any(rates.values()):
                self._left_out.add("The damping of jointed bodies grows with their speed in pybullet", body.path)
            if data["gravityScale"] != 1:
                self._left_out.add("The gravityScale of jointed bodies is left out in pybullet", body.path)
        client.changeDynamics(number, -1, **dynamics)
        linear, angular = self._axes.vectors([data["linearVelocity"], data["angularVelocity"]])
        client.resetBaseVelocity(number, linear.tolist(), (angular * can_rotate).tolist())


def _angular_damping(body: LevelBody) -> float:
    return 0.0 if body.data["fixedRotation"] else body.data["angularDamping"]
