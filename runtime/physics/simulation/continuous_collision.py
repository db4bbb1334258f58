"""Continuous collision detection: a body that would tunnel through an obstacle in one step is stopped at it.

The body keeps its velocity, so the solver gives the contact its usual friction and bounce.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.joints import has_collision_exception
from diorama.runtime.physics.backend import ContactPoint, MotionType, PhysicsBackend
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.shape_cast import MAX_STRIDE_METRES, sweep
from diorama.runtime.physics.sync.body_registry import BodyRegistry

SAFE_MOTION_FRACTION = 0.25  # of a body's thickness: it may move this far into another and still be pushed back out
EXACT_BOUNCE_FRACTION = 0.05  # of the safe motion, used where a bounce must be exact

_PENETRATION_FRACTION = (
    0.02  # of a body's thickness: it may penetrate this far, so that it slides over the seams of a floor
)
_PERFECT_RESTITUTION = 0.98
_TOUCHING_METRES = 2e-4
_MAX_SWEEP_STRIDES = 20


class Impact(NamedTuple):
    fraction: float  # of the motion
    correction: Array  # moves the body from there to where it only just touches


def need_exact_bounces(backend: PhysicsBackend, colliders: Collection[CollisionObject]) -> bool:
    """Returns whether these colliders must be stopped almost exactly at a surface.

    Being pushed out of a surface adds a little energy. That shows on some bodies, and builds up if no energy is lost.
    """
    restitution = max((it.node.values.get("restitution", 0) for it in colliders), default=0)
    is_perfect = restitution >= _PERFECT_RESTITUTION
    return is_perfect or (restitution > 0 and any(backend.depenetration_adds_speed(it.body) for it in colliders))


def can_block(backend: PhysicsBackend, fast: CollisionObject, other: CollisionObject) -> bool:
    return (
        other.motion_type is not MotionType.SENSOR
        and fast.node.enabled
        and other.node.enabled
        and fast.node.meets(other.node)
        and not backend.passes_through(fast.body, other.body)
        and not has_collision_exception(fast.node, other.node)
    )


def is_safe_motion(backend: PhysicsBackend, fast: CollisionObject, other: CollisionObject, motion: Array) -> bool:
    """Returns whether the motion of one body relative to another is short enough for the solver alone."""
    other_thickness = other.placed.shape.thickness if other.motion_type.is_dynamic else 0.0
    safe = SAFE_MOTION_FRACTION * (fast.placed.shape.thickness + other_thickness)
    return math.hypot(*motion) <= safe * (EXACT_BOUNCE_FRACTION if need_exact_bounces(backend, (fast, other)) else 1)


def first_impact(
    colliders: BodyRegistry,
    fast: CollisionObject,
    start: Array,
    motion: Array,
    obstacles: list[CollisionObject],
    stops_in_overlap: bool = False,
) -> Impact | None:
    """Sweeps a body from the pose `start` against obstacles that stay where the backend has them.

    A deep overlap that already exists is left to the solver, unless `stops_in_overlap` is set.
    """
    if not obstacles:
        return None
    backend = colliders.backend
    metre = fast.node.scene_units_per_metre
    bodies = dict.fromkeys(it.body for it in obstacles)
    penetration = _PENETRATION_FRACTION * fast.placed.shape.thickness
    if any(need_exact_bounces(backend, (fast, it)) for it in obstacles):
        penetration = min(penetration, 4 * _TOUCHING_METRES * metre)

    deepest = math.inf if stops_in_overlap else 2 * penetration

    def near(position: Array, reach: float) -> list[ContactPoint]:
        contacts = backend.closest_points(fast.body, np.concatenate([position, start[3:]]), reach, bodies)
        return [
            it
            for it in backend.without_ghosts(fast.body, contacts)
            if -(motion @ it.normal) > penetration and it.distance > -deepest and _blocks_motion(colliders, it)
        ]

    length = math.hypot(*motion)
    longest = max(MAX_STRIDE_METRES * metre, length / _MAX_SWEEP_STRIDES)
    position, hit = sweep(near, start[:3], motion, -penetration, penetration / 2, longest)
    if not hit:
        return None
    depth = min(-hit.distance, 2 * penetration)
    return Impact(math.dist(position, start[:3]) / length, hit.normal * (depth - _TOUCHING_METRES * metre))


def _blocks_motion(colliders: BodyRegistry, contact: ContactPoint) -> bool:
    """Returns whether a contact stops the sweep. A one-way shape does so only from above."""
    other = colliders.by_body[contact.body].node
    return not (contact.one_way and contact.normal @ other.up < 0.7)


def relative_motion_bounds(lows: Array, highs: Array, motions: Array) -> Array:
    """Returns, for each box, an upper bound on how much its motion differs from that of any box it overlaps.

    The boxes are sorted into slabs along the main axis of motion, and each is compared with three slabs.
    """
    axis = np.abs(motions).sum(axis=0).argmax()
    _, slabs = np.unique(lows[:, axis] // (highs[:, axis] - lows[:, axis]).max(), return_inverse=True)
    least, most = np.full((slabs.max() + 3, 3), np.inf), np.full((slabs.max() + 3, 3), -np.inf)
    np.minimum.at(least, slabs + 1, motions)
    np.maximum.at(most, slabs + 1, motions)
    beside = slabs + np.arange(3)[:, None]
    return np.linalg.norm(np.maximum(most[beside].max(axis=0) - motions, motions - least[beside].min(axis=0)), axis=1)
