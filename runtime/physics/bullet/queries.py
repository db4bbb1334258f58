"""The queries of the Bullet backend: poses, casts, closest points and contacts."""

import math
import operator
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain, count, repeat, takewhile
from typing import Any

import numpy as np

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.rotations import IDENTITY, Array, normalized
from diorama.runtime.physics.backend import ContactPoint, PhysicsBackend
from diorama.runtime.physics.bullet.client import BulletBody, pybullet
from diorama.runtime.physics.bullet.shapes import ShapeCache
from diorama.runtime.physics.bullet.terrain_rays import cast_at_heightfield, is_long_ray
from diorama.runtime.physics.simulation.shape_cast import MAX_STRIDE_METRES, sweep

CONTACT_DISTANCE = 0.01  # contact points linger for a while after bodies part
_BROADPHASE_MARGIN = 0.3  # the broadphase's boxes are those from before the last step
_FEW_BODIES = 8
_PROBE_RADIUS = 1e-3
_TOLERANCE = 1e-4
_RAY_START_OFFSET = 0.03  # a ray can miss a round shape that it starts within a centimetre of


def is_touching(point: Any) -> bool:
    """Returns whether a row of `getContactPoints` is close enough to count, or bore a force."""
    return bool(point[8] < CONTACT_DISTANCE or point[9] > 0)


class BulletQueries(PhysicsBackend):
    def __init__(self, shape_cache: ShapeCache) -> None:
        self.client = shape_cache.client
        self.bodies: dict[int, BulletBody] = {}
        self.heightfields: dict[int, Heightfield] = {}
        self.shapes = shape_cache
        # A sphere of any size is this plus a distance.
        self._probe_shape = self.shapes.acquire(shapes.Sphere(_PROBE_RADIUS))

    def poses(self, bodies: Sequence[int]) -> Array:
        poses = map(pybullet.getBasePositionAndOrientation, bodies, repeat(self.client.id))  # keywords are slow
        return np.fromiter(chain.from_iterable(chain.from_iterable(poses)), float, 7 * len(bodies)).reshape(-1, 7)

    def bounds(self, body: int) -> Array:
        return np.array(self.client.getAABB(body))

    def query_aabb(self, low: Sequence[float], high: Sequence[float]) -> list[int]:
        found = self.client.getOverlappingObjects(
            [it - _BROADPHASE_MARGIN for it in low], [it + _BROADPHASE_MARGIN for it in high]
        )
        return sorted({body for body, _ in found or () if body in self.bodies})

    def cast(self, start: Array, end: Array, radius: float, accepts: Callable[[int], bool]) -> ContactPoint | None:
        def blocks(body: int) -> bool:
            return self.bodies[body].is_solid and accepts(body)

        low, high = (start - radius).tolist(), (start + radius).tolist()
        for body in filter(blocks, self.query_aabb(low, high)):
            if self._overlaps_aabb(body, low, high) and any(
                contact.distance < -_TOLERANCE for contact in self._closest_to_sphere(body, radius, start, 0.0)
            ):
                return ContactPoint(body, start, np.zeros(3), 0.0)
        if radius:
            return self._cast_sphere(start, end, radius, blocks)
        hit = self.cast_ray(start, end, blocks)
        for body, shape in self.heightfields.items():
            if is_long_ray(shape, hit.distance if hit else math.dist(start, end)) and blocks(body):
                hit = cast_at_heightfield(body, shape, self.poses([body])[0], start, hit.point if hit else end) or hit
        return hit

    def closest_points(
        self, body: int, pose: Array, reach: float, among: Collection[int] | None = None
    ) -> list[ContactPoint]:
        record = self.bodies[body]
        if among is None:
            extent = record.shape.bounding_radius + reach
            among = self.query_aabb((pose[:3] - extent).tolist(), (pose[:3] + extent).tolist())
        pose_list = pose.tolist()
        return [
            it
            for other in among
            if other != body
            for it in self.closest_to_shape(record.shape_id, pose_list, other, reach)
        ]

    def contact_pairs(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        if len(bodies) > _FEW_BODIES:
            points = self.client.getContactPoints()
        else:
            points = [point for body in bodies for point in self.client.getContactPoints(bodyA=body)]
        return {(point[1], point[2]) for point in points if is_touching(point)}

    def contact_points(self) -> Array:
        held = [it[6] + it[7] for it in self.client.getContactPoints() if is_touching(it)]
        return np.array(held).reshape(-1, 2, 3)

    def _overlaps_aabb(self, body: int, low: Sequence[float], high: Sequence[float]) -> bool:
        least, most = self.client.getAABB(body)
        return all(map(operator.le, (*least, *low), (*high, *most)))

    def closest_to_shape(self, shape_id: int, pose: list[float], other: int, reach: float) -> list[ContactPoint]:
        points = self.client.getClosestPoints(
            -1,
            other,
            reach,
            collisionShapeA=shape_id,
            collisionShapePositionA=pose[:3],
            collisionShapeOrientationA=pose[3:],
        )
        return [ContactPoint(other, np.array(point[6]), np.array(point[7]), point[8]) for point in points]

    def _closest_to_sphere(self, body: int, radius: float, centre: Array, reach: float) -> list[ContactPoint]:
        contacts = self.closest_to_shape(self._probe_shape, [*centre.tolist(), *IDENTITY], body, reach + radius)
        return [contact._replace(distance=contact.distance + _PROBE_RADIUS - radius) for contact in contacts]

    def cast_ray(self, start: Array, end: Array, blocks: Callable[[int], bool]) -> ContactPoint | None:
        direction = normalized(end - start)
        ray = ((start - direction * _RAY_START_OFFSET).tolist(), end.tolist())

        def counts(hit: Any) -> bool:
            return bool(blocks(hit[0]) and (hit[3] - start) @ direction > -_TOLERANCE)

        hit = self.client.rayTest(*ray)[0]
        if hit[0] >= 0 and not counts(hit):  # further hits can only be fetched one by one, in no order
            every = (self.client.rayTest(*ray, reportHitNumber=number)[0] for number in count())
            hit = min(filter(counts, takewhile(lambda it: it[0] >= 0, every)), key=lambda it: it[2], default=None)
        if not hit or hit[0] < 0:
            return None
        return ContactPoint(hit[0], np.array(hit[3]), np.array(hit[4]), math.dist(start, hit[3]))

    def _cast_sphere(
        self, start: Array, end: Array, radius: float, blocks: Callable[[int], bool]
    ) -> ContactPoint | None:
        """pybullet has no shape cast, so each body is swept against, only where the path crosses its box."""
        low, high = np.minimum(start, end) - radius, np.maximum(start, end) + radius
        bodies = list(filter(blocks, self.query_aabb(low.tolist(), high.tolist())))
        direction = normalized(end - start)
        length = math.dist(start, end)
        first = None
        boxes = np.array([self.client.getAABB(body) for body in bodies]).reshape(-1, 2, 3)
        padded = boxes + np.array([[-1], [1]]) * (radius + _BROADPHASE_MARGIN)
        crossings = (padded - start) / np.where(np.abs(direction) < 1e-12, 1e-12, direction)
        entries, exits = crossings.min(axis=1).max(axis=1).clip(0), crossings.max(axis=1).min(axis=1)
        for index in entries.argsort(kind="stable"):
            body = bodies[index]
            span = min(exits[index], length) - entries[index]
            if span > 0:
                longest = MAX_STRIDE_METRES if self.bodies[body].shape.is_concave else span
                near = partial(self._closest_to_sphere, body, radius)
                centre, hit = sweep(
                    near, start + direction * entries[index], direction * span, 0.0, _TOLERANCE, longest
                )
                if hit:
                    length = math.dist(start, centre)
                    first = hit._replace(distance=length)
        return first
