"""The Bullet backend: it creates, changes and steps bodies. Its queries are in its base class."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.mass_properties import MassProperties
from diorama.runtime.geometry.rotations import Array, cross
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.physics.backend import (
    SLEEP_METRES_PER_SECOND,
    SLEEP_SECONDS,
    BodyParams,
    BodySpec,
    ContactPoint,
    JointSpec,
    MotionType,
)
from diorama.runtime.physics.bullet.client import BulletBody, pybullet
from diorama.runtime.physics.bullet.collision_filters import BulletFilters
from diorama.runtime.physics.bullet.friction_restitution import friction_coefficient, restitution_coefficient
from diorama.runtime.physics.bullet.joints import BulletJoints
from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes
from diorama.runtime.physics.bullet.queries import BulletQueries
from diorama.runtime.physics.bullet.seams.smoother import SeamSmoother
from diorama.runtime.physics.bullet.shapes import ShapeCache
from diorama.runtime.scene.progress import poll_cancel
from diorama.runtime.scene.steps import Steps

SOLVER_SETTINGS = {
    "warmStartingFactor": 0.85,
    "splitImpulsePenetrationThreshold": -1e-5,  # or pushing overlapping bodies apart would give them speed
    "collisionFilterMode": 0,
    "deterministicOverlappingPairs": 1,
}

_BODIES_PER_STEP = 1000
_DEAD_SHAPE_BYTES = 32 * 2**20
_TOUCHING_THRESHOLD = 1e-4
_ZERO_VELOCITY = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0))


def _warm_starting_factor(iterations: int) -> float:
    """Returns less for many iterations, or nothing would damp the sway of a stack, and it might never sleep."""
    return float(np.interp(iterations, (100, 150), (SOLVER_SETTINGS["warmStartingFactor"], 0.72)))


def _is_multibody(shape: Shape, motion_type: MotionType) -> bool:
    """Returns whether a body must be a Bullet multibody.

    Only a multibody carries riders, holds a joint firmly, or keeps bodies from catching on the edges between its
    triangles. All other bodies use maximal coordinates, which are faster, damp exactly and can sleep.
    """
    return motion_type in (MotionType.KINEMATIC, MotionType.MULTIBODY) or shape.is_concave


class BulletBackend(BulletQueries):
    moves_before_contacts = False
    reports_progress = True
    multibody_joint_types = (JointType.FIXED, JointType.REVOLUTE, JointType.PRISMATIC, JointType.SPHERICAL)

    def __init__(self, shape_cache: ShapeCache | None = None) -> None:
        super().__init__(shape_cache or prepared_meshes.take())
        self.client.setPhysicsEngineParameter(**SOLVER_SETTINGS)
        self.filters = BulletFilters(self)
        self.seams = SeamSmoother(self)
        self._joints = BulletJoints(self)
        self._friction = friction_coefficient(self)
        self._restitution = restitution_coefficient(self)
        self._dynamic: dict[int, None] = {}
        # Bodies whose gravity or damping is applied here, and not by Bullet.
        self._custom_integrated: dict[int, None] = {}
        self._impulses: dict[int, Array] = {}
        self._pending_velocity_changes: dict[int, Array] = {}  # for bodies that share their mass with their joints
        self._passing_pairs: set[frozenset[int]] = set()
        self._last_contacts: set[tuple[int, int]] = set()
        self._time = 0.0
        self._woken_at: dict[int, float] = {}
        self._newly_rotation_locked: set[int] = set()
        self._settings: tuple[float, int] | None = None

    @property
    def needs_restart(self) -> bool:
        return self.shapes.unused_bytes > _DEAD_SHAPE_BYTES

    def depenetration_adds_speed(self, body: int) -> bool:
        return _is_multibody(self.bodies[body].shape, self.bodies[body].motion_type)

    def close(self) -> None:
        self.client.close()

    def set_gravity(self, gravity: Array) -> None:
        self.gravity = gravity
        self.client.setGravity(*gravity)

    def add_in_steps(self, bodies: Sequence[BodySpec]) -> Steps[list[int]]:
        """Creates bodies. Those that differ only in position are made in one call, which is many times faster."""
        alike: dict[tuple[Shape, MotionType, float, tuple[float, ...]], list[int]] = {}
        for index, (shape, motion_type, pose, params) in enumerate(bodies):
            alike.setdefault((shape, motion_type, params.mass, tuple(pose[3:])), []).append(index)
        made = [0] * len(bodies)
        # Bullet matches a pair's new contacts to its old ones on whichever body it has had for longer. If that is the
        # ground, a sliding box loses contacts and sinks by up to a centimetre.
        dynamic_first = sorted(alike.items(), key=lambda item: not item[0][1].is_dynamic)
        for (shape, motion_type, mass, rotation), indices in dynamic_first:
            if self.reports_progress:
                poll_cancel()
            shape_id = self.shapes.acquire(shape, len(indices))
            numbers = []
            for start in range(0, len(indices), _BODIES_PER_STEP):
                yield
                numbers += self.client.add_bodies(
                    [bodies[index].pose[:3] for index in indices[start : start + _BODIES_PER_STEP]],
                    baseMass=mass,
                    baseCollisionShapeIndex=shape_id,
                    baseOrientation=rotation,
                    useMaximalCoordinates=not _is_multibody(shape, motion_type),
                )
            for index, body in zip(indices, numbers, strict=True):
                made[index] = body
                self._register(
                    body, BulletBody(shape, shape_id, motion_type, BodyParams(mass=mass)), bodies[index].params
                )
                yield
        return made

    def remove(self, body: int) -> None:
        self.seams.forget(body)
        self.client.remove_body(body)
        self.shapes.release(self.bodies.pop(body).shape_id)
        self.heightfields.pop(body, None)
        for table in (
            self._dynamic,
            self._custom_integrated,
            self._impulses,
            self._pending_velocity_changes,
            self._woken_at,
        ):
            table.pop(body, None)
        self.filters.forget(body)
        self._friction.forget(body)
        self._restitution.forget(body)
        self._newly_rotation_locked.discard(body)

    def configure(self, body: int, params: BodyParams) -> None:
        record = self.bodies[body]
        record.params = params
        if record.motion_type is not MotionType.SENSOR:
            self._friction.set_value(body, params.friction)
            self._restitution.set_value(body, params.restitution)
            self.client.changeDynamics(body, -1, **self.material_of(body))
        if record.motion_type.is_dynamic:
            self._configure_dynamic(body, record)
        self.filters.update(body)
        self.seams.body_changed(body)
        self.seams.look_again(body)

    def material_of(self, body: int) -> dict[str, float]:
        """Returns how a body's surface grips and bounces, as the arguments of `changeDynamics`."""
        # A speculative contact slows a body before it lands, which would weaken its bounce.
        record = self.bodies[body]
        threshold = 1.0 if record.has_speculative_contacts and not record.params.restitution else _TOUCHING_THRESHOLD
        stored = self._friction.stored_value(body) | self._restitution.stored_value(body)
        return stored | {"contactProcessingThreshold": threshold}

    def stop_speculative_contacts(self, ball: int) -> None:
        """Call it for a ball on a curved mesh, where such contacts would brake and steer it at every edge."""
        if self.bodies[ball].has_speculative_contacts:
            self.bodies[ball].has_speculative_contacts = False
            self.client.changeDynamics(ball, -1, **self.material_of(ball))
            self.client.setCollisionFilterPair(ball, ball, -1, -1, False)  # so that its pairs are made afresh

    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        velocity = self.client.getBaseVelocity(body) if body in self._dynamic else None
        pybullet.resetBasePositionAndOrientation(body, pose[:3], pose[3:], self.client.id)  # keywords are slow
        self.seams.body_changed(body)
        if velocity:
            self.wake(body)
            self.client.resetBaseVelocity(body, *velocity)

    def mass_properties(self, body: int) -> MassProperties:
        return MassProperties(self.poses([body])[0], self.bodies[body].params.mass, self.moments(body))

    def moments(self, body: int) -> Array:
        record = self.bodies[body]
        assert record.unit_moments is not None
        if record.params.fixed_rotation:
            return np.zeros(3)
        return record.unit_moments * record.params.mass

    def velocity(self, body: int) -> tuple[Array, Array]:
        both = np.array(self.client.getBaseVelocity(body))
        if body in self._pending_velocity_changes:
            both += self._pending_velocity_changes[body].reshape(2, 3)
        return both[0], both[1]

    def coming_velocity(self, body: int) -> tuple[Array, Array]:
        """Returns a dynamic body's velocity, with what the queued impulses will add to it."""
        linear, angular = self.velocity(body)
        if body in self._impulses:
            linear = linear + self._impulses[body][:3] / self.bodies[body].params.mass
        return linear, angular

    def set_velocity(self, body: int, linear: Array, angular: Array) -> None:
        wanted = np.array([linear, angular * (not self.bodies[body].params.fixed_rotation)])
        self.wake(body)
        self.seams.velocity_changed(body, bool(wanted.any()))
        self._pending_velocity_changes.pop(body, None)
        if self._joints.shares_mass(body):
            self._pending_velocity_changes[body] = (wanted - self.client.getBaseVelocity(body)).ravel()
        else:
            self.client.resetBaseVelocity(body, *wanted.tolist())

    def apply_impulse(self, body: int, impulse: Array, point: Array) -> None:
        arm = point - self.client.getBasePositionAndOrientation(body)[0]
        self.queue_impulse(body, np.concatenate([impulse, cross(arm, impulse)]))

    def queue_impulse(self, body: int, impulse: Array) -> None:
        """Queues a linear and an angular impulse, which are applied over the next step."""
        self.wake(body)
        self.seams.body_changed(body)
        self._impulses[body] = self._impulses.get(body, 0) + impulse

    def set_passes_through(self, first: int, second: int, passes: bool) -> None:
        if passes:
            self._passing_pairs.add(frozenset((first, second)))
        else:
            self._passing_pairs.discard(frozenset((first, second)))
        self.filters.update_pair(first, second)
        self.seams.look_again(first)
        self.seams.look_again(second)

    def passes_through(self, first: int, second: int) -> bool:
        return frozenset((first, second)) in self._passing_pairs

    def is_asleep(self, body: int) -> bool:
        """pybullet does not report sleep, but only a sleeping body's velocity is exactly zero."""
        may_be = (
            self.bodies[body].motion_type is MotionType.DYNAMIC and self._time - self._woken_at[body] >= SLEEP_SECONDS
        )
        return may_be and self.client.getBaseVelocity(body) == _ZERO_VELOCITY

    def wake(self, body: int) -> None:
        if self.bodies[body].motion_type is MotionType.DYNAMIC and self._woken_at[body] != self._time:
            self._woken_at[body] = self._time
            self.client.changeDynamics(body, -1, activationState=self.client.ACTIVATION_STATE_WAKE_UP)

    def add_joint(self, joint: JointSpec) -> object:
        return self._joints.add(joint)

    def remove_joint(self, handle: object) -> None:
        self._joints.remove(handle)

    def set_motor(self, handle: object, speed: float, force: float) -> None:
        self._joints.set_motor(handle, speed, force)

    def contact_pairs(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        pairs = {pair for pair in super().contact_pairs(bodies) if pair[0] in self.bodies and pair[1] in self.bodies}
        pairs.update(self.seams.contact_pairs(bodies))
        # A new pair filter clears all the contacts of both bodies, and Bullet finds none again for a sleeping one.
        pairs.update(filter(self._is_sleeping_pair, self._last_contacts - pairs))
        self._last_contacts = pairs
        return pairs

    def smooth_seams(self, bodies: Sequence[int], poses: Array, dt: float) -> None:
        self.seams.before_step(bodies, poses, dt)

    def without_ghosts(self, body: int, contacts: list[ContactPoint]) -> list[ContactPoint]:
        return self.seams.without_ghosts(body, contacts)

    def is_dynamic(self, body: int) -> bool:
        return body in self._dynamic

    def dynamic_among(self, bodies: Collection[int]) -> list[int]:
        """Returns the dynamic ones of `bodies`. It loops over the smaller set, so static bodies cost nothing."""
        few, many = (bodies, self._dynamic) if len(bodies) < len(self._dynamic) else (self._dynamic, bodies)
        return sorted(body for body in few if body in many)

    def can_collide(self, first: int, second: int) -> bool:
        return (
            self.bodies[first].is_solid
            and self.bodies[second].is_solid
            and self.bodies[first].params.collision_filter.meets(self.bodies[second].params.collision_filter)
            and not self._joints.has_collision_exception(first, second)
            and not self.passes_through(first, second)
        )

    def step(self, dt: float, iterations: int) -> None:
        client = self.client
        settings = (dt, iterations)
        if self._settings != settings:
            self._settings = settings
            client.setPhysicsEngineParameter(
                fixedTimeStep=dt, numSolverIterations=iterations, warmStartingFactor=_warm_starting_factor(iterations)
            )
        self.filters.before_step()
        self._joints.before_step(dt)
        self._friction.update()
        self._restitution.update()
        self._apply_impulses(dt)
        # A body's old inertia lasts for one more step, so the rotation from that step is undone.
        locked_rotations = {body: client.getBasePositionAndOrientation(body)[1] for body in self._newly_rotation_locked}
        client.stepSimulation()
        for body, rotation in locked_rotations.items():
            self.set_pose(body, (*self.poses([body])[0, :3], *rotation))
            client.resetBaseVelocity(body, angularVelocity=(0, 0, 0))
        self._newly_rotation_locked = set()
        self._time += dt

    def _is_sleeping_pair(self, pair: tuple[int, int]) -> bool:
        """Returns whether a pair is a sleeping body and a static one, which can't have parted."""
        if not all(body in self.bodies for body in pair):
            return False
        has_static = any(self.bodies[body].motion_type is MotionType.STATIC for body in pair)
        return has_static and any(map(self.is_asleep, pair))

    def _register(self, body: int, record: BulletBody, params: BodyParams) -> None:
        self.bodies[body] = record
        if isinstance(record.shape, Heightfield):
            self.heightfields[body] = record.shape
        if record.motion_type is MotionType.SENSOR:
            self.client.setCollisionFilterGroupMask(body, -1, 0, 0)
        elif record.motion_type.is_dynamic:
            self._dynamic[body] = None
            record.unit_moments = np.array(self.client.getDynamicsInfo(body, -1)[2]) / params.mass
        if record.motion_type is MotionType.DYNAMIC:
            enable_sleeping = self.client.ACTIVATION_STATE_ENABLE_SLEEPING
            self.client.changeDynamics(
                body, -1, activationState=enable_sleeping, sleepThreshold=SLEEP_METRES_PER_SECOND**2
            )
            self._woken_at[body] = self._time
        self.configure(body, params)

    def _configure_dynamic(self, body: int, record: BulletBody) -> None:
        params = record.params
        is_multibody = record.motion_type is MotionType.MULTIBODY
        self.wake(body)
        # A new inertia without a mass would zero the mass. A joint that holds a share of both has set them already.
        inertia = {"mass": params.mass, "localInertiaDiagonal": self.moments(body).tolist()}
        self.client.changeDynamics(
            body,
            -1,
            **({} if self._joints.shares_mass(body) else inertia),
            linearDamping=0 if is_multibody else 1 - math.exp(-params.linear_damping),
            angularDamping=0 if is_multibody else 1 - math.exp(-params.angular_damping),
            maxJointVelocity=1e4,
        )
        if params.fixed_rotation:
            self.client.resetBaseVelocity(body, angularVelocity=(0, 0, 0))
            self._newly_rotation_locked.add(body)
        self._custom_integrated.pop(body, None)
        if params.gravity_scale != 1 or (is_multibody and (params.linear_damping or params.angular_damping)):
            self._custom_integrated[body] = None

    def _apply_impulses(self, dt: float) -> None:
        client = self.client
        impulses, self._impulses = self._impulses, {}
        velocity_changes, self._pending_velocity_changes = self._pending_velocity_changes, {}
        for body in self._custom_integrated:
            record = self.bodies[body]
            change = np.concatenate([self.gravity * (record.params.gravity_scale - 1) * dt, np.zeros(3)])
            if record.motion_type is MotionType.MULTIBODY:  # a multibody's own damping grows with its speed
                rates = np.repeat([record.params.linear_damping, record.params.angular_damping], 3)
                change += np.ravel(client.getBaseVelocity(body)) * np.expm1(-rates * dt)
                velocity_changes[body] = velocity_changes.get(body, 0) + change
            else:
                impulses[body] = impulses.get(body, 0) + change * record.params.mass
        for body, change in velocity_changes.items():
            impulses[body] = impulses.get(body, 0) + self.mass_properties(body).inertia @ change
        for body, impulse in impulses.items():
            force = (impulse / dt).tolist()
            centre = client.getBasePositionAndOrientation(body)[0]
            client.applyExternalForce(body, -1, force[:3], centre, client.WORLD_FRAME)
            if any(force[3:]):
                client.applyExternalTorque(body, -1, force[3:], client.WORLD_FRAME)
