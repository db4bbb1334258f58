"""Joints, built from the few constraints that pybullet offers: it has no hinge, limit or motor between two bodies.

It does have them inside a multibody. So a hinge or slider is a shapeless helper multibody of a base and one link, each
welded to a body. A weld holds only between similar masses, so a body shares its mass equally with each helper part that
is welded to it.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.backend import JointSpec, MotionType
from diorama.runtime.physics.bullet.ropes_and_springs import solve_ropes_and_springs

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

_UNLIMITED_FORCE = 1e9
_OVERSHOOT = 0.002  # Bullet's own limit holds a joint that is past its stop, but never brings it back
_IDENTITY_POSE = np.array([0.0, 0.0, 0.0, *IDENTITY])


@dataclass(eq=False)
class _BulletJoint:
    spec: JointSpec  # a second body that never moves is replaced by the world
    pair: frozenset[int]  # the bodies that it keeps from colliding, if any
    constraints: list[int] = field(default_factory=list)
    helper: int | None = None
    motor: tuple[float, float] = (0.0, 0.0)


class BulletJoints:
    def __init__(self, backend: BulletBackend) -> None:
        self._engine = backend
        self._client = backend.client
        self._rigid: dict[Any, _BulletJoint] = {}
        self._tethers: dict[Any, _BulletJoint] = {}
        # For each body, the helpers' parts that are welded to it.
        self._mass_sharers: dict[int, list[tuple[int, int]]] = {}
        self._collision_exceptions: Counter[frozenset[int]] = Counter()

    def shares_mass(self, body: int) -> bool:
        return body in self._mass_sharers

    def has_collision_exception(self, first: int, second: int) -> bool:
        return bool(self._collision_exceptions) and frozenset((first, second)) in self._collision_exceptions

    def add(self, spec: JointSpec) -> object:
        pair = frozenset(() if spec.collide or spec.second is None else (spec.first, spec.second))
        if spec.second is not None and self._engine.bodies[spec.second].motion_type in (
            MotionType.STATIC,
            MotionType.SENSOR,
        ):
            in_world = compose(self._engine.poses([spec.second])[0], spec.frames[1])
            spec = spec._replace(second=None, frames=(spec.frames[0], in_world))
        joint = _BulletJoint(spec, pair)
        self._count_collision_exception(pair, 1)
        table = self._rigid if spec.type in self._engine.multibody_joint_types else self._tethers
        table[joint] = joint
        if spec.type in (JointType.REVOLUTE, JointType.PRISMATIC):
            self._build_helper(joint)
        elif spec.type in (JointType.FIXED, JointType.SPHERICAL):
            kind = self._client.JOINT_FIXED if spec.type is JointType.FIXED else self._client.JOINT_POINT2POINT
            self._constrain(joint, kind, (spec.first, -1), -1 if spec.second is None else spec.second, *spec.frames)
        return joint

    def remove(self, handle: object) -> None:
        joint = self._rigid.pop(handle, None) or self._tethers.pop(handle)
        for constraint in joint.constraints:
            self._client.removeConstraint(constraint)
        if joint.helper is not None:
            self._client.remove_body(joint.helper)
            for body in {joint.spec.first, joint.spec.second} & self._mass_sharers.keys():
                assert body is not None
                self._share_mass(body, [part for part in self._mass_sharers[body] if part[0] != joint.helper])
        self._count_collision_exception(joint.pair, -1)

    def set_motor(self, handle: object, speed: float, force: float) -> None:
        self._rigid[handle].motor = (speed, abs(force))

    def before_step(self, dt: float) -> None:
        for joint in self._rigid.values():
            if joint.helper is not None:
                speed, force = self._limit_motor(joint, dt) or joint.motor
                self._client.setJointMotorControl2(
                    joint.helper, 0, self._client.VELOCITY_CONTROL, targetVelocity=speed, force=force
                )
        if self._tethers:
            solve_ropes_and_springs(self._engine, [joint.spec for joint in self._tethers.values()], dt)

    def _limit_motor(self, joint: _BulletJoint, dt: float) -> tuple[float, float] | None:
        """Returns the motor speed and force that hold a joint within its limits, or None if it needs no braking.

        Bullet's own limits act only once they are passed.
        """
        if not joint.spec.limits:
            return None
        low, high = joint.spec.limits
        position, rate, _, _ = self._client.getJointState(joint.helper, 0)
        for stop, outward in ((low, -1), (high, 1)):
            beyond = (position - stop) * outward
            if beyond > _OVERSHOOT or (beyond < _OVERSHOOT / 10 < beyond + rate * outward * dt):
                return (stop - position) / dt * (0.2 if beyond > 0 else 1), _UNLIMITED_FORCE
        return None

    def _build_helper(self, joint: _BulletJoint) -> None:
        backend, client, spec = self._engine, self._client, joint.spec
        base = _IDENTITY_POSE if spec.second is None else backend.poses([spec.second])[0]
        pivot, centre = spec.frames[1].tolist(), invert(spec.frames[0]).tolist()
        helper = joint.helper = client.createMultiBody(
            baseMass=0 if spec.second is None else 1,
            basePosition=base[:3].tolist(),
            baseOrientation=base[3:].tolist(),
            linkMasses=[1],
            linkCollisionShapeIndices=[-1],
            linkVisualShapeIndices=[-1],
            linkPositions=[pivot[:3]],
            linkOrientations=[pivot[3:]],
            linkInertialFramePositions=[centre[:3]],
            linkInertialFrameOrientations=[centre[3:]],
            linkParentIndices=[0],
            linkJointTypes=[client.JOINT_REVOLUTE if spec.type is JointType.REVOLUTE else client.JOINT_PRISMATIC],
            linkJointAxis=[spec.axis.tolist()],
        )
        client.changeDynamics(helper, -1, linearDamping=0, angularDamping=0, maxJointVelocity=1e4)
        if spec.limits:
            low, high = spec.limits
            client.changeDynamics(
                helper, 0, jointLowerLimit=low, jointUpperLimit=high, jointLimitForce=_UNLIMITED_FORCE
            )
        client.resetJointState(helper, 0, spec.position, spec.rate)
        for link, body in ((0, spec.first), (-1, spec.second)):
            client.setCollisionFilterGroupMask(helper, link, 0, 0)
            if body is None:
                continue
            self._constrain(joint, client.JOINT_FIXED, (helper, link), body, _IDENTITY_POSE, _IDENTITY_POSE)
            if backend.bodies[body].motion_type.is_dynamic:
                self._share_mass(body, [*self._mass_sharers.get(body, ()), (helper, link)])
            else:  # a kinematic body bears any load, so the base is as heavy as what swings on it
                mass_properties = backend.mass_properties(spec.first)
                moment = mass_properties.moments.max() + mass_properties.mass * float(
                    np.sum((mass_properties.centre - base[:3]) ** 2)
                )
                client.changeDynamics(
                    helper, -1, mass=mass_properties.mass, localInertiaDiagonal=[max(moment, mass_properties.mass)] * 3
                )
        if spec.second is not None:
            client.resetBaseVelocity(helper, *client.getBaseVelocity(spec.second))

    def _share_mass(self, body: int, parts: list[tuple[int, int]]) -> None:
        record = self._engine.bodies[body]
        shares = len(parts) + 1
        assert record.unit_moments is not None
        mass = record.params.mass / shares
        self._client.changeDynamics(body, -1, mass=mass, localInertiaDiagonal=self._engine.moments(body) / shares)
        for helper, link in parts:
            self._client.changeDynamics(helper, link, mass=mass, localInertiaDiagonal=record.unit_moments * mass)
        self._mass_sharers[body] = parts
        if not parts:
            del self._mass_sharers[body]

    def _constrain(
        self, joint: _BulletJoint, kind: int, part: tuple[int, int], body: int, own: Array, other: Array
    ) -> None:
        constraint = self._client.createConstraint(
            *part, body, -1, kind, (0, 0, 0), own[:3], other[:3], own[3:], other[3:]
        )
        self._client.changeConstraint(constraint, maxForce=_UNLIMITED_FORCE)
        joint.constraints.append(constraint)

    def _count_collision_exception(self, pair: frozenset[int], change: int) -> None:
        if pair:
            first, second = sorted(pair)
            self._collision_exceptions += Counter({pair: change})
            self._engine.filters.update_pair(first, second)
