"""The Bullet backend of a world that is never stepped. It builds a large mesh only once a query reaches it."""

import math
from collections.abc import Callable, Collection, Sequence

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.shapes import Shape, TriangleMesh
from diorama.runtime.physics.backend import BodySpec, ContactPoint
from diorama.runtime.physics.bullet.backend import BulletBackend
from diorama.runtime.physics.bullet.client import BulletClient
from diorama.runtime.physics.bullet.shapes import ShapeCache
from diorama.runtime.scene.steps import Steps, run_to_end

MIN_DEFERRED_TRIANGLES = 200

_RAY_MARGIN = 0.05  # more than the distance by which a ray is started early


class BulletQueryBackend(BulletBackend):
    """Until a mesh is built, its body has a stand-in with the same bounding box and no surface."""

    reports_progress = False  # that turns the event loop, and a panel might query a body that is half added

    def __init__(self) -> None:
        super().__init__(ShapeCache(BulletClient(), smooths_edges=False))
        self.unbuilt: set[int] = set()

    def add_in_steps(self, bodies: Sequence[BodySpec]) -> Steps[list[int]]:
        stand_ins = {shape: _stand_in(shape) for shape in {it.shape for it in bodies}}
        made = yield from super().add_in_steps([it._replace(shape=stand_ins[it.shape]) for it in bodies])
        for body, spec in zip(made, bodies, strict=True):
            if self.bodies[body].shape != spec.shape:
                self.bodies[body].shape = spec.shape
                self.unbuilt.add(body)
        return made

    def remove(self, body: int) -> None:
        self.unbuilt.discard(body)
        super().remove(body)

    def closest_points(
        self, body: int, pose: Array, reach: float, among: Collection[int] | None = None
    ) -> list[ContactPoint]:
        self._build(body)
        return super().closest_points(body, pose, reach, among)

    def closest_to_shape(self, shape_id: int, pose: list[float], other: int, reach: float) -> list[ContactPoint]:
        self._build(other)
        return super().closest_to_shape(shape_id, pose, other, reach)

    def cast_ray(self, start: Array, end: Array, blocks: Callable[[int], bool]) -> ContactPoint | None:
        hit = super().cast_ray(start, end, blocks)
        for distance, body in self._unbuilt_along(start, end):
            if hit and hit.distance < distance:
                break
            if blocks(body):
                self._build(body)
                hit = super().cast_ray(start, end, blocks)
        return hit

    def _unbuilt_along(self, start: Array, end: Array) -> list[tuple[float, int]]:
        """Returns the unbuilt bodies whose boxes a ray crosses, each after its distance, with the nearest first."""
        if not self.unbuilt:
            return []
        around = self.query_aabb(np.minimum(start, end).tolist(), np.maximum(start, end).tolist())
        bodies = [it for it in around if it in self.unbuilt]
        boxes = np.reshape([self.client.getAABB(it) for it in bodies], (-1, 2, 3))
        boxes += np.array([[-_RAY_MARGIN], [_RAY_MARGIN]])
        direction = normalized(end - start)
        crossings = (boxes - start) / np.where(np.abs(direction) < 1e-12, 1e-12, direction)
        entries, exits = crossings.min(axis=1).max(axis=1).clip(0), crossings.max(axis=1).min(axis=1)
        crossed = np.flatnonzero(entries <= np.minimum(exits, math.dist(start, end)))
        return sorted((float(entries[index]), bodies[index]) for index in crossed)

    def _build(self, body: int) -> None:
        """pybullet can't change a body's shape. But it gives the id of the last body removed to the next one."""
        if body in self.unbuilt:
            record = self.bodies[body]
            spec = BodySpec(record.shape, record.motion_type, self.poses([body])[0].tolist(), record.params)
            self.remove(body)
            made = run_to_end(super().add_in_steps([spec]))
            assert made == [body]


def _stand_in(shape: Shape) -> Shape:
    """For a large mesh, returns two triangles of no size, at the corners of its box. Any other shape is its own."""
    if not isinstance(shape, TriangleMesh) or len(shape.triangles) < MIN_DEFERRED_TRIANGLES:
        return shape
    return TriangleMesh(shape.bounds, [0, 0, 0, 1, 1, 1])
