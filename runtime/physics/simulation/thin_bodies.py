"""Keeps thin bodies on their own side of meshes and terrain, which have no inside to push them back out of.

A slab that lands on a corner swings its far end down by many times its thickness in one step. So its step is replayed
here in short strides, turn included, and it is pushed out of the mesh and stopped at each point that gets too deep.
"""

import math

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.shapes import Sphere
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.nodes.physics.joints import has_collision_exception
from diorama.runtime.physics.backend import ContactPoint
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.shape_cast import MAX_STRIDE_METRES
from diorama.runtime.physics.sync.body_registry import BodyRegistry

# These are fractions of a body's thickness. Past a half, the nearest way out would be through the mesh.
_MAX_DEPTH = 0.2
_STRIDE_DEPTH = 0.4
_CORRECTED_DEPTH = 0.1

_MAX_STRIDES = 200
_STOP_ITERATIONS = 4


class ThinBodies:
    """Valid until the registry's revision changes. The rows of all poses are those of `dynamic`."""

    def __init__(self, colliders: BodyRegistry, dynamic: list[CollisionObject]) -> None:
        self._colliders = colliders
        self._dynamic = dynamic
        self._meshes = {it.body for it in colliders.by_kind[BodyKind.STATIC] if it.placed.shape.is_concave}
        shapes = [it.placed.shape for it in dynamic] if self._meshes else []
        self._radii = np.array([it.bounding_radius for it in shapes])
        self._safe_motions = np.array(
            [math.inf if isinstance(it, Sphere) else _MAX_DEPTH * it.thickness for it in shapes]
        )

    def keep_out_of_meshes(self, starts: Array, ends: Array) -> None:
        """Corrects `ends`, and the bodies in the backend."""
        if not self._meshes:
            return
        cosines = np.abs(np.einsum("ij,ij->i", starts[:, 3:], ends[:, 3:])).clip(max=1)
        swings = 2 * np.arccos(cosines) * self._radii
        motions = np.linalg.norm(ends[:, :3] - starts[:, :3], axis=1) + swings
        for row in np.flatnonzero(motions > self._safe_motions).tolist():
            collider = self._dynamic[row]
            if meshes := self._meshes_near(collider, starts[row], ends[row]):
                push, hits = self._push_along(collider, meshes, starts[row], ends[row], float(swings[row]))
                if hits:
                    ends[row, :3] += push
                    self._colliders.backend.set_pose(collider.body, ends[row].tolist())
                    self._stop_at(collider, hits)

    def _meshes_near(self, collider: CollisionObject, start: Array, end: Array) -> list[int]:
        colliders, node, radius = self._colliders, collider.node, collider.placed.shape.bounding_radius
        low, high = np.minimum(start[:3], end[:3]) - radius, np.maximum(start[:3], end[:3]) + radius
        around = colliders.backend.query_aabb(low.tolist(), high.tolist()) if node.enabled else []
        meshes = [colliders.by_body[body] for body in around if body in self._meshes]
        meshes = [it for it in meshes if not colliders.backend.passes_through(collider.body, it.body)]
        return [
            it.body
            for it in meshes
            if it.node.enabled and node.meets(it.node) and not has_collision_exception(node, it.node)
        ]

    def _push_along(
        self, collider: CollisionObject, meshes: list[int], start: Array, end: Array, swing: float
    ) -> tuple[Array, list[ContactPoint]]:
        """Returns the sum of the pushes that keep a body shallow on its way, and their points relative to its centre.

        `swing` is the most that the body's turn moves any point of it.
        """
        backend, thickness = self._colliders.backend, collider.placed.shape.thickness
        change = np.concatenate([end[:3], end[3:] * math.copysign(1, start[3:] @ end[3:])]) - start
        motion = math.hypot(*change[:3]) + swing
        push = np.zeros(3)
        hits = []
        done = 0.0
        for _ in range(_MAX_STRIDES):
            pose = start + change * done
            pose = np.concatenate([pose[:3] + push, normalized(pose[3:])])
            stride = min(1 - done, MAX_STRIDE_METRES / motion)
            contacts = backend.closest_points(collider.body, pose, stride * motion, meshes)
            contacts = backend.without_ghosts(collider.body, contacts)
            if contacts:
                normals = np.array([it.normal for it in contacts])
                distances = np.array([it.distance for it in contacts])
                deepest = distances.argmin()
                if done and distances[deepest] < -_MAX_DEPTH * thickness:
                    out = normals[deepest] * (-distances[deepest] - _CORRECTED_DEPTH * thickness)
                    hits.append(contacts[deepest]._replace(point=contacts[deepest].point - pose[:3]))
                    push += out
                    distances += normals @ out
                room = np.maximum(distances, -_MAX_DEPTH * thickness) + _STRIDE_DEPTH * thickness
                stride = min(stride, float((room / np.maximum(swing - normals @ change[:3], 1e-9)).min()))
            if done == 1 or (not contacts and done + stride >= 1):
                break
            done = min(done + stride, 1.0)
        return push, hits

    def _stop_at(self, collider: CollisionObject, hits: list[ContactPoint]) -> None:
        """Gives a body the impulses that the mesh would have. Pushes alone would leave it rocking for ever."""
        backend = self._colliders.backend
        mass = backend.mass_properties(collider.body)
        velocity = np.concatenate(backend.velocity(collider.body))
        jacobians = np.array([mass.jacobian(hit.normal, mass.centre + hit.point) for hit in hits])
        floors = np.array([backend.velocity(hit.body)[0] @ hit.normal for hit in hits])
        bounce = max(it.params.restitution for it in (collider, self._colliders.by_body[hits[0].body]))
        wanted = floors + bounce * np.maximum(floors - jacobians @ velocity, 0)
        rows = list(zip(jacobians, jacobians @ mass.inverse_inertia, wanted, strict=True))
        for jacobian, response, speed in rows * _STOP_ITERATIONS:
            velocity += response * max(speed - jacobian @ velocity, 0) / (jacobian @ response)
        backend.set_velocity(collider.body, velocity[:3], velocity[3:])
