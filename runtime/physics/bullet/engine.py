"""The Bullet backend: it creates, changes and steps bodies. Its queries are in its base class."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from runtime.geometry.rotations import Array, cross
from runtime.geometry.shapes import Shape
from runtime.nodes.joints import JointType
from runtime.physics.bullet.client import BodyRecord
from runtime.physics.bullet.joints import BulletJoints
from runtime.physics.bullet.queries import BulletQueries
from runtime.physics.bullet.surfaces import friction, restitution
from runtime.physics.engine import SLEEP_METRES_A_SECOND, SLEEP_SECONDS, Heft, NewBody, NewJoint, Role, Traits

SOLVER = {
    "numSolverIterations": 20,
    "warmStartingFactor": 0.85,
    "splitImpulsePenetrationThreshold": -1e-5,  # or pushing overlapping bodies apart would give them speed
    "collisionFilterMode": 0,
    "deterministicOverlappingPairs": 1,
}

_ITERATIONS_WITH_JOINTS = 50
_DEAD_SHAPE_BYTES = 32 * 2**20
_TOUCHING = 1e-4
_STILL = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0))


def _is_multibody(shape: Shape, motion_type: Role) -> bool:
    """Returns whether a body must be a Bullet multibody.

    Only a multibody carries riders, holds a joint firmly, or keeps bodies from catching on the edges between its
    triangles. All other bodies use maximal coordinates, which are faster, damp exactly and can sleep.
    """
    return motion_type in (Role.DRIVEN, Role.LINKED) or shape.is_hollow


class BulletEngine(BulletQueries):
    moves_first = False
    needs_links = (JointType.FIXED, JointType.REVOLUTE, JointType.PRISMATIC, JointType.SPHERICAL)

    def __init__(self) -> None:
        super().__init__()
        self.client.setPhysicsEngineParameter(**SOLVER)
        self._joints = BulletJoints(self)
        self._friction = friction(self)
        self._restitution = restitution(self)
        self._free: dict[int, None] = {}
        self._nudged: dict[int, None] = {}  # bodies whose gravity or damping is applied here, and not by Bullet
        self._pushes: dict[int, Array] = {}
        self._owed: dict[int, Array] = {}  # for bodies that share their mass with their joints
        self._time = 0.0
        self._woken_at: dict[int, float] = {}
        self._newly_upright: set[int] = set()
        self._settings: tuple[float, bool] | None = None

    @property
    def is_bloated(self) -> bool:
        return self._shapes.dead_bytes > _DEAD_SHAPE_BYTES

    def repels_overlaps(self, body: int) -> bool:
        return _is_multibody(self.bodies[body].shape, self.bodies[body].role)

    def close(self) -> None:
        self.client.close()

    def set_gravity(self, gravity: Array) -> None:
        self.gravity = gravity
        self.client.setGravity(*gravity)

    def add(self, bodies: Sequence[NewBody]) -> list[int]:
        """Creates bodies. Those that differ only in position are made in one call, which is many times faster."""
        alike: dict[tuple[Shape, Role, float, tuple[float, ...]], list[int]] = {}
        for index, (shape, motion_type, pose, params) in enumerate(bodies):
            alike.setdefault((shape, motion_type, params.mass, tuple(pose[3:])), []).append(index)
        made = [0] * len(bodies)
        for (shape, motion_type, mass, rotation), indices in alike.items():
            shape_id = self._shapes.take(shape, len(indices))
            numbers = self.client.add_bodies(
                [bodies[index].pose[:3] for index in indices],
                baseMass=mass,
                baseCollisionShapeIndex=shape_id,
                baseOrientation=rotation,
                useMaximalCoordinates=not _is_multibody(shape, motion_type),
            )
            for index, body in zip(indices, numbers, strict=True):
                made[index] = body
                self._adopt(body, BodyRecord(shape, shape_id, motion_type, Traits(mass=mass)), bodies[index].traits)
        return made

    def remove(self, body: int) -> None:
        self.client.remove_body(body)
        self._shapes.give_back(self.bodies.pop(body).shape_id)
        for table in (self._free, self._nudged, self._pushes, self._owed, self._woken_at):
            table.pop(body, None)
        self._friction.forget(body)
        self._restitution.forget(body)
        self._newly_upright.discard(body)

    def configure(self, body: int, params: Traits) -> None:
        record = self.bodies[body]
        was_enabled = record.traits.enabled
        record.traits = params
        if record.role is not Role.SENSOR:
            if params.enabled != was_enabled:
                if not params.enabled:
                    group, mask = 0, 0
                elif record.role.is_free:
                    group, mask = 1, -1
                else:
                    group, mask = 2, ~2
                self.client.setCollisionFilterGroupMask(body, -1, group, mask)
            dynamics = self._friction.author(body, params.friction) | self._restitution.author(body, params.restitution)
            # A speculative contact slows a body before it lands, which would weaken its bounce.
            dynamics["contactProcessingThreshold"] = _TOUCHING if params.restitution else 1.0
            self.client.changeDynamics(body, -1, **dynamics)
        if record.role.is_free:
            self._configure_free(body, record)
        self._joints.refilter(body)

    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        velocity = self.client.getBaseVelocity(body) if body in self._free else None
        self.client.resetBasePositionAndOrientation(body, pose[:3], pose[3:])
        if velocity:
            self.wake(body)
            self.client.resetBaseVelocity(body, *velocity)

    def heft(self, body: int) -> Heft:
        return Heft(self.poses([body])[0], self.bodies[body].traits.mass, self.moments(body))

    def moments(self, body: int) -> Array:
        record = self.bodies[body]
        assert record.unit_moments is not None
        if record.traits.fixed_rotation:
            return np.zeros(3)
        return record.unit_moments * record.traits.mass

    def velocity(self, body: int) -> tuple[Array, Array]:
        both = np.array(self.client.getBaseVelocity(body))
        if body in self._owed:
            both += self._owed[body].reshape(2, 3)
        return both[0], both[1]

    def set_velocity(self, body: int, linear: Array, angular: Array) -> None:
        wanted = np.array([linear, angular * (not self.bodies[body].traits.fixed_rotation)])
        self.wake(body)
        self._owed.pop(body, None)
        if self._joints.shares_mass(body):
            self._owed[body] = (wanted - self.client.getBaseVelocity(body)).ravel()
        else:
            self.client.resetBaseVelocity(body, *wanted.tolist())

    def push(self, body: int, impulse: Array, point: Array) -> None:
        arm = point - self.client.getBasePositionAndOrientation(body)[0]
        self.shove(body, np.concatenate([impulse, cross(arm, impulse)]))

    def shove(self, body: int, impulse: Array) -> None:
        """Queues a linear and an angular impulse, which are applied over the next step."""
        self.wake(body)
        self._pushes[body] = self._pushes.get(body, 0) + impulse

    def is_asleep(self, body: int) -> bool:
        """pybullet does not report sleep, but only a sleeping body's velocity is exactly zero."""
        may_be = self.bodies[body].role is Role.FREE and self._time - self._woken_at[body] >= SLEEP_SECONDS
        return may_be and self.client.getBaseVelocity(body) == _STILL

    def wake(self, body: int) -> None:
        if self.bodies[body].role is Role.FREE and self._woken_at[body] != self._time:
            self._woken_at[body] = self._time
            self.client.changeDynamics(body, -1, activationState=self.client.ACTIVATION_STATE_WAKE_UP)

    def join(self, joint: NewJoint) -> object:
        return self._joints.add(joint)

    def unjoin(self, handle: object) -> None:
        self._joints.remove(handle)

    def drive(self, handle: object, speed: float, force: float) -> None:
        self._joints.drive(handle, speed, force)

    def free_among(self, bodies: Collection[int]) -> list[int]:
        """Returns the dynamic ones of `bodies`. It loops over the smaller set, so static bodies cost nothing."""
        few, many = (bodies, self._free) if len(bodies) < len(self._free) else (self._free, bodies)
        return sorted(body for body in few if body in many)

    def can_touch(self, first: int, second: int) -> bool:
        return self.bodies[first].is_solid and self.bodies[second].is_solid and not self._joints.parts(first, second)

    def step(self, dt: float) -> None:
        client = self.client
        settings = (dt, self._joints.any_rigid)
        if self._settings != settings:
            self._settings = settings
            iterations = _ITERATIONS_WITH_JOINTS if self._joints.any_rigid else SOLVER["numSolverIterations"]
            client.setPhysicsEngineParameter(fixedTimeStep=dt, numSolverIterations=iterations)
        self._joints.before_step(dt)
        self._friction.adapt()
        self._restitution.adapt()
        self._apply_pushes(dt)
        # A body's old inertia lasts for one more step, so the rotation from that step is undone.
        locked_rotations = {body: client.getBasePositionAndOrientation(body)[1] for body in self._newly_upright}
        client.stepSimulation()
        for body, rotation in locked_rotations.items():
            self.set_pose(body, (*self.poses([body])[0, :3], *rotation))
            client.resetBaseVelocity(body, angularVelocity=(0, 0, 0))
        self._newly_upright = set()
        self._time += dt

    def _adopt(self, body: int, record: BodyRecord, params: Traits) -> None:
        self.bodies[body] = record
        if record.role is Role.SENSOR:
            self.client.setCollisionFilterGroupMask(body, -1, 0, 0)
        elif record.role.is_free:
            self._free[body] = None
            record.unit_moments = np.array(self.client.getDynamicsInfo(body, -1)[2]) / params.mass
        if record.role is Role.FREE:
            enable_sleeping = self.client.ACTIVATION_STATE_ENABLE_SLEEPING
            self.client.changeDynamics(
                body, -1, activationState=enable_sleeping, sleepThreshold=SLEEP_METRES_A_SECOND**2
            )
            self._woken_at[body] = self._time
        self.configure(body, params)

    def _configure_free(self, body: int, record: BodyRecord) -> None:
        params = record.traits
        is_multibody = record.role is Role.LINKED
        self.wake(body)
        self.client.changeDynamics(
            body,
            -1,
            mass=params.mass,  # without it, a new inertia would zero the mass
            localInertiaDiagonal=self.moments(body).tolist(),
            linearDamping=0 if is_multibody else 1 - math.exp(-params.linear_damping),
            angularDamping=0 if is_multibody else 1 - math.exp(-params.angular_damping),
            maxJointVelocity=1e4,
        )
        if params.fixed_rotation:
            self.client.resetBaseVelocity(body, angularVelocity=(0, 0, 0))
            self._newly_upright.add(body)
        self._nudged.pop(body, None)
        if params.gravity_scale != 1 or (is_multibody and (params.linear_damping or params.angular_damping)):
            self._nudged[body] = None

    def _apply_pushes(self, dt: float) -> None:
        client = self.client
        impulses, self._pushes = self._pushes, {}
        velocity_changes, self._owed = self._owed, {}
        for body in self._nudged:
            record = self.bodies[body]
            change = np.concatenate([self.gravity * (record.traits.gravity_scale - 1) * dt, np.zeros(3)])
            if record.role is Role.LINKED:  # a multibody's own damping grows with its speed
                rates = np.repeat([record.traits.linear_damping, record.traits.angular_damping], 3)
                change += np.ravel(client.getBaseVelocity(body)) * np.expm1(-rates * dt)
                velocity_changes[body] = velocity_changes.get(body, 0) + change
            else:
                impulses[body] = impulses.get(body, 0) + change * record.traits.mass
        for body, change in velocity_changes.items():
            impulses[body] = impulses.get(body, 0) + self.heft(body).inertia @ change
        for body, impulse in impulses.items():
            force = (impulse / dt).tolist()
            centre = client.getBasePositionAndOrientation(body)[0]
            client.applyExternalForce(body, -1, force[:3], centre, client.WORLD_FRAME)
            if any(force[3:]):
                client.applyExternalTorque(body, -1, force[3:], client.WORLD_FRAME)
