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

from runtime.geometry.poses import compose, invert
from runtime.geometry.rotations import IDENTITY, Array
from runtime.nodes.joints import JointType
from runtime.physics.bullet.tethers import pull_tethers
from runtime.physics.engine import NewJoint, Role

if TYPE_CHECKING:
    from runtime.physics.bullet.engine import BulletEngine

_UNBREAKABLE = 1e9
_OVERSHOOT = 0.002  # Bullet's own limit holds a joint that is past its stop, but never brings it back
_AT_CENTRE = np.array([0.0, 0.0, 0.0, *IDENTITY])


@dataclass(eq=False)
class _Joint:
    spec: NewJoint  # a second body that never moves is replaced by the world
    pair: frozenset[int]  # the bodies that it keeps from colliding, if any
    constraints: list[int] = field(default_factory=list)
    helper: int | None = None
    motor: tuple[float, float] = (0.0, 0.0)


class BulletJoints:
    def __init__(self, backend: BulletEngine) -> None:
        self._engine = backend
        self._client = backend.client
        self._rigid: dict[Any, _Joint] = {}
        self._tethers: dict[Any, _Joint] = {}
        self._lent: dict[int, list[tuple[int, int]]] = {}  # for each body, the helpers' parts that are welded to it
        self._parted: Counter[frozenset[int]] = Counter()
        self._ruled: dict[int, set[int]] = {}

    @property
    def any_rigid(self) -> bool:
        return bool(self._rigid)

    def shares_mass(self, body: int) -> bool:
        return body in self._lent

    def parts(self, first: int, second: int) -> bool:
        return bool(self._parted) and frozenset((first, second)) in self._parted

    def add(self, spec: NewJoint) -> object:
        pair = frozenset(() if spec.collide or spec.second is None else (spec.first, spec.second))
        if spec.second is not None and self._engine.bodies[spec.second].role in (Role.FIXED, Role.SENSOR):
            in_world = compose(self._engine.poses([spec.second])[0], spec.frames[1])
            spec = spec._replace(second=None, frames=(spec.frames[0], in_world))
        joint = _Joint(spec, pair)
        self._part(pair, 1)
        table = self._rigid if spec.type in self._engine.needs_links else self._tethers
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
            for body in {joint.spec.first, joint.spec.second} & self._lent.keys():
                assert body is not None
                self._lend(body, [part for part in self._lent[body] if part[0] != joint.helper])
        self._part(joint.pair, -1)

    def drive(self, handle: object, speed: float, force: float) -> None:
        self._rigid[handle].motor = (speed, abs(force))

    def refilter(self, body: int) -> None:
        """Sets a body's pair filters again.

        Bullet keeps a pair's filter even for later bodies with the same ids, and the filter overrides their masks.
        """
        bodies = self._engine.bodies
        for other in self._ruled.get(body, set()) & bodies.keys():
            moves = bodies[body].role.is_free or bodies[other].role.is_free
            self._client.setCollisionFilterPair(body, other, -1, -1, moves and self._engine.can_touch(body, other))

    def before_step(self, dt: float) -> None:
        for joint in self._rigid.values():
            if joint.helper is not None:
                speed, force = self._at_stops(joint, dt) or joint.motor
                self._client.setJointMotorControl2(
                    joint.helper, 0, self._client.VELOCITY_CONTROL, targetVelocity=speed, force=force
                )
        if self._tethers:
            pull_tethers(self._engine, [joint.spec for joint in self._tethers.values()], dt)

    def _at_stops(self, joint: _Joint, dt: float) -> tuple[float, float] | None:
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
                return (stop - position) / dt * (0.2 if beyond > 0 else 1), _UNBREAKABLE
        return None

    def _build_helper(self, joint: _Joint) -> None:
        backend, client, spec = self._engine, self._client, joint.spec
        base = _AT_CENTRE if spec.second is None else backend.poses([spec.second])[0]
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
            client.changeDynamics(helper, 0, jointLowerLimit=low, jointUpperLimit=high, jointLimitForce=_UNBREAKABLE)
        client.resetJointState(helper, 0, spec.position, spec.rate)
        for link, body in ((0, spec.first), (-1, spec.second)):
            client.setCollisionFilterGroupMask(helper, link, 0, 0)
            if body is None:
                continue
            self._constrain(joint, client.JOINT_FIXED, (helper, link), body, _AT_CENTRE, _AT_CENTRE)
            if backend.bodies[body].role.is_free:
                self._lend(body, [*self._lent.get(body, ()), (helper, link)])
            else:  # a kinematic body bears any load, so the base is as heavy as what swings on it
                mass_properties = backend.heft(spec.first)
                moment = mass_properties.moments.max() + mass_properties.mass * float(
                    np.sum((mass_properties.centre - base[:3]) ** 2)
                )
                client.changeDynamics(
                    helper, -1, mass=mass_properties.mass, localInertiaDiagonal=[max(moment, mass_properties.mass)] * 3
                )
        if spec.second is not None:
            client.resetBaseVelocity(helper, *client.getBaseVelocity(spec.second))

    def _lend(self, body: int, parts: list[tuple[int, int]]) -> None:
        record = self._engine.bodies[body]
        shares = len(parts) + 1
        assert record.unit_moments is not None
        mass = record.traits.mass / shares
        self._client.changeDynamics(body, -1, mass=mass, localInertiaDiagonal=self._engine.moments(body) / shares)
        for helper, link in parts:
            self._client.changeDynamics(helper, link, mass=mass, localInertiaDiagonal=record.unit_moments * mass)
        self._lent[body] = parts
        if not parts:
            del self._lent[body]

    def _constrain(self, joint: _Joint, kind: int, part: tuple[int, int], body: int, own: Array, other: Array) -> None:
        constraint = self._client.createConstraint(
            *part, body, -1, kind, (0, 0, 0), own[:3], other[:3], own[3:], other[3:]
        )
        self._client.changeConstraint(constraint, maxForce=_UNBREAKABLE)
        joint.constraints.append(constraint)

    def _part(self, pair: frozenset[int], change: int) -> None:
        if pair:
            first, second = sorted(pair)
            self._parted += Counter({pair: change})
            self._ruled.setdefault(first, set()).add(second)
            self._ruled.setdefault(second, set()).add(first)
            self.refilter(first)
