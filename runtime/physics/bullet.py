"""The 3D engine, on pybullet."""

import contextlib
import functools
import math
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from runtime.geometry import shapes
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.shapes import Shape
from runtime.physics.engine import Engine, NewBody, Role, Touch, Traits


@contextlib.contextmanager
def _without_banner() -> Iterator[None]:
    """pybullet prints its build time from C as it loads."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


with _without_banner():
    import pybullet

_DEAD_SHAPE_BYTES = 32 * 2**20
_PLAIN_RESTITUTION = 0.05
_CONTACT_DISTANCE = 0.01  # contact points linger for a while after bodies part
_BROADPHASE_LAG = 0.3  # its boxes are those from before the last step
_FEW_BODIES = 8

_GEOMETRY: dict[type[Shape], Callable[[Any], dict[str, Any]]] = {
    shapes.Box: lambda box: {"shapeType": pybullet.GEOM_BOX, "halfExtents": [side / 2 for side in box.size]},
    shapes.Sphere: lambda ball: {"shapeType": pybullet.GEOM_SPHERE, "radius": ball.radius},
    shapes.Capsule: lambda it: {"shapeType": pybullet.GEOM_CAPSULE, "radius": it.radius, "height": it.height},
    shapes.Cylinder: lambda it: {"shapeType": pybullet.GEOM_CYLINDER, "radius": it.radius, "height": it.height},
    shapes.Hull: lambda hull: {"shapeType": pybullet.GEOM_MESH, "vertices": hull.points.tolist()},
    shapes.TriangleMesh: lambda mesh: {
        "shapeType": pybullet.GEOM_MESH,
        "vertices": mesh.points.tolist(),
        "indices": mesh.triangles.ravel().tolist(),
    },
}


class _Client:
    """pybullet's functions, bound to one client. Unbound, they would all go to client 0."""

    def __init__(self) -> None:
        self._id = pybullet.connect(pybullet.DIRECT)

    def __getattr__(self, name: str) -> Any:
        bound = functools.partial(getattr(pybullet, name), physicsClientId=self._id)
        setattr(self, name, bound)
        return bound


@dataclass
class _Body:
    shape: int
    role: Role
    traits: Traits
    radius: float  # of a ball around its origin that holds it


class BulletEngine(Engine):
    def __init__(self, dt: float) -> None:
        self._dt = dt
        self._client = _Client()
        self._client.setPhysicsEngineParameter(
            fixedTimeStep=dt,
            numSolverIterations=20,
            warmStartingFactor=0.85,
            collisionFilterMode=0,
            deterministicOverlappingPairs=1,
        )
        self._gravity = np.zeros(3)
        self._bodies: dict[int, _Body] = {}
        self._shapes: dict[Shape, tuple[int, float]] = {}
        self._shape_bytes: dict[int, int] = {}
        self._shape_users: Counter[int] = Counter()
        self._dead_bytes = 0
        self._scaled_gravity: dict[int, float] = {}
        self._bouncy: dict[int, float] = {}
        self._newly_upright: set[int] = set()

    @property
    def is_bloated(self) -> bool:
        """Bullet never frees a shape that a body has used."""
        return self._dead_bytes > _DEAD_SHAPE_BYTES

    def close(self) -> None:
        self._client.disconnect()

    def set_gravity(self, gravity: Array) -> None:
        self._gravity = gravity
        self._client.setGravity(*gravity)

    def add(self, bodies: Sequence[NewBody]) -> list[int]:
        """Bodies that differ only in position are made in one call, which is many times faster."""
        alike: dict[tuple[Shape, Role, float, tuple[float, ...]], list[int]] = {}
        for index, (shape, role, pose, traits) in enumerate(bodies):
            alike.setdefault((shape, role, traits.mass, tuple(pose[3:])), []).append(index)
        made = [0] * len(bodies)
        for (shape, role, mass, rotation), indices in alike.items():
            shape_id, radius = self._shared_shape(shape)
            self._count_user(shape_id, len(indices))
            # Maximal coordinates are faster and damp exactly, but only a multibody carries riders.
            numbers = self._client.createMultiBody(
                baseMass=mass,
                baseCollisionShapeIndex=shape_id,
                baseOrientation=rotation,
                useMaximalCoordinates=role is not Role.DRIVEN,
                batchPositions=[bodies[index].pose[:3] for index in indices],
            )
            for index, body in zip(indices, numbers, strict=True):
                made[index] = body
                self._bodies[body] = _Body(shape_id, role, Traits(), radius)
                if role is Role.SENSOR:
                    self._client.setCollisionFilterGroupMask(body, -1, 0, 0)
                self.configure(body, bodies[index].traits)
        return made

    def remove(self, body: int) -> None:
        self._client.removeBody(body)
        self._count_user(self._bodies.pop(body).shape, -1)
        self._scaled_gravity.pop(body, None)
        self._bouncy.pop(body, None)
        self._newly_upright.discard(body)

    def configure(self, body: int, traits: Traits) -> None:
        record = self._bodies[body]
        was_enabled, record.traits = record.traits.enabled, traits
        if record.role is Role.SENSOR:
            return
        if traits.enabled != was_enabled:
            group, mask = (1, -1) if record.role is Role.FREE else (2, ~2)
            self._client.setCollisionFilterGroupMask(body, -1, group * traits.enabled, mask * traits.enabled)
        dynamics: dict[str, Any] = {
            "lateralFriction": traits.stored_friction,
            "restitution": _stored_restitution(traits.restitution),
        }
        if record.role is Role.FREE:
            dynamics["mass"] = traits.mass  # without it, a new inertia would zero the mass
            dynamics["linearDamping"] = 1 - math.exp(-traits.linear_damping)
            dynamics["angularDamping"] = 1 - math.exp(-traits.angular_damping)
            if traits.fixed_rotation:
                dynamics["localInertiaDiagonal"] = (0, 0, 0)
                self._client.resetBaseVelocity(body, angularVelocity=(0, 0, 0))
            _set_or_drop(self._scaled_gravity, body, traits.mass * (traits.gravity_scale - 1))
        _set_or_drop(self._bouncy, body, traits.restitution)
        self._client.changeDynamics(body, -1, **dynamics)
        if traits.fixed_rotation:
            self._newly_upright.add(body)

    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        velocity = self._client.getBaseVelocity(body) if self._bodies[body].role is Role.FREE else None
        self._client.resetBasePositionAndOrientation(body, pose[:3], pose[3:])
        if velocity:
            self._client.resetBaseVelocity(body, *velocity)

    def poses(self, bodies: Sequence[int]) -> Array:
        return np.array([position + turn for position, turn in map(self._client.getBasePositionAndOrientation, bodies)])

    def bounds(self, body: int) -> Array:
        return np.array(self._client.getAABB(body))

    def velocity(self, body: int) -> tuple[Array, Array]:
        linear, angular = self._client.getBaseVelocity(body)
        return np.array(linear), np.array(angular)

    def set_velocity(self, body: int, linear: Array, angular: Array) -> None:
        spin = (0, 0, 0) if self._bodies[body].traits.fixed_rotation else angular.tolist()
        self._client.resetBaseVelocity(body, linear.tolist(), spin)

    def push(self, body: int, impulse: Array, point: Array) -> None:
        self._client.applyExternalForce(body, -1, (impulse / self._dt).tolist(), point.tolist(), pybullet.WORLD_FRAME)

    def step(self) -> None:
        for body, extra_mass in self._scaled_gravity.items():
            self.push(body, self._gravity * extra_mass * self._dt, self.poses([body])[0, :3])
        tamed = self._tamed_restitutions()
        for body, restitution in tamed.items():
            self._client.changeDynamics(body, -1, restitution=restitution)
        # A body's old inertia lasts for one more step, so what that step turns is turned back.
        upright = {body: self._client.getBasePositionAndOrientation(body)[1] for body in self._newly_upright}
        self._newly_upright.clear()
        self._client.stepSimulation()
        for body, rotation in upright.items():
            self.set_pose(body, (*self.poses([body])[0, :3], *rotation))
            self._client.resetBaseVelocity(body, angularVelocity=(0, 0, 0))
        for body in tamed:
            self._client.changeDynamics(body, -1, restitution=_stored_restitution(self._bouncy[body]))

    def cast_ray(self, start: Array, end: Array, accepts: Callable[[int], bool]) -> Touch | None:
        origin, direction = start, normalized(end - start)
        while (end - origin) @ direction > 0:
            body, _, _, point, normal = self._client.rayTest(origin.tolist(), end.tolist())[0]
            if body < 0:
                break
            if accepts(body):
                return Touch(body, np.array(point), np.array(normal), math.dist(start, point))
            origin = np.array(point) + direction * 2e-3  # a ray that starts inside a body misses it
        return None

    def near(self, body: int, pose: Array, reach: float) -> list[Touch]:
        record = self._bodies[body]
        extent = record.radius + reach + _BROADPHASE_LAG
        candidates = self._client.getOverlappingObjects((pose[:3] - extent).tolist(), (pose[:3] + extent).tolist())
        probe = {
            "collisionShapeA": record.shape,
            "collisionShapePositionA": pose[:3].tolist(),
            "collisionShapeOrientationA": pose[3:].tolist(),
        }
        return [
            Touch(other, np.array(point[6]), np.array(point[7]), point[8])
            for other in sorted({other for other, _ in candidates or ()} - {body})
            for point in self._client.getClosestPoints(-1, other, reach, **probe)
        ]

    def contacts(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        if len(bodies) > _FEW_BODIES:
            points = self._client.getContactPoints()
        else:
            points = [point for body in bodies for point in self._client.getContactPoints(bodyA=body)]
        return {(point[1], point[2]) for point in points if point[8] < _CONTACT_DISTANCE or point[9] > 0}

    def _shared_shape(self, shape: Shape) -> tuple[int, float]:
        if shape not in self._shapes:
            outline, scale = shape.outline()
            shape_id = self._client.createCollisionShape(**_GEOMETRY[type(shape)](shape))
            self._shapes[shape] = (shape_id, float(np.linalg.norm(outline.segments * scale, axis=2).max()))
            self._shape_bytes[shape_id] = 2048 + 64 * len(outline.segments) * isinstance(shape, shapes.Polyhedron)
            self._dead_bytes += self._shape_bytes[shape_id]
        return self._shapes[shape]

    def _count_user(self, shape_id: int, change: int) -> None:
        was_dead = not self._shape_users[shape_id]
        self._shape_users[shape_id] += change
        self._dead_bytes += self._shape_bytes[shape_id] * ((not self._shape_users[shape_id]) - was_dead)

    def _tamed_restitutions(self) -> dict[int, float]:
        """Two stored restitutions would multiply into an explosion, so free bodies about to meet one get less."""
        tamed: dict[int, float] = {}
        for body, own in self._bouncy.items() if len(self._bouncy) > 1 else ():
            if self._bodies[body].role is not Role.FREE:
                continue
            for other in {touch.body for touch in self.near(body, self.poses([body])[0], 0.05)} & self._bouncy.keys():
                wanted = max(own, self._bouncy[other])
                is_free = self._bodies[other].role is Role.FREE
                share = math.sqrt(wanted) if is_free else wanted / _stored_restitution(self._bouncy[other])
                tamed[body] = min(share, tamed.get(body, math.inf))
        return tamed


def _stored_restitution(restitution: float) -> float:
    """Bullet multiplies a pair's restitutions. This makes the product our own against a default surface."""
    return restitution / _PLAIN_RESTITUTION if restitution else _PLAIN_RESTITUTION


def _set_or_drop(values: dict[int, float], body: int, value: float) -> None:
    if value:
        values[body] = value
    else:
        values.pop(body, None)
