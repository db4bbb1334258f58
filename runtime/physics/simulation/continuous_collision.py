"""Continuous collision detection: a body that would tunnel through an obstacle in one step is stopped at it.

The body keeps its velocity, so the solver gives the contact its usual friction and bounce.
"""

import math
from collections.abc import Callable, Collection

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


def need_exact_bounces(backend: PhysicsBackend, colliders: Collection[CollisionObject]) -> bool:
    """Returns whether these colliders must be stopped almost exactly at a surface.

    Being pushed out of a surface adds a little energy. That shows on some bodies, and builds up if no energy is lost.
    """
    restitution = max((it.node.values.get("restitution", 0) for it in colliders), default=0)
    is_perfect = restitution >= _PERFECT_RESTITUTION
    return is_perfect or (restitution > 0 and any(backend.depenetration_adds_speed(it.body) for it in colliders))


def motion_correction(
    colliders: BodyRegistry, fast: CollisionObject, start: Array, motion_of: Callable[[CollisionObject], Array]
) -> Array | None:
    """Returns the offset that makes a fast body's motion from `start` end at the first obstacle.

    The result is None if nothing is near its path.
    """
    backend = colliders.backend
    node = fast.node
    shape = fast.placed.shape
    motion = motion_of(fast)
    ends = np.array([start[:3], start[:3] + motion])
    obstacles = {}
    penetration = _PENETRATION_FRACTION * shape.thickness
    low, high = ends.min(axis=0) - shape.bounding_radius, ends.max(axis=0) + shape.bounding_radius
    for body in backend.query_aabb(low.tolist(), high.tolist()):
        other = colliders.by_body[body]
        if (
            other is not fast
            and other.motion_type is not MotionType.SENSOR
            and other.node.enabled
            and node.meets(other.node)
            and not backend.passes_through(fast.body, body)
        ):
            relative = motion - motion_of(other)
            other_thickness = other.placed.shape.thickness if other.motion_type.is_dynamic else 0.0
            safe = SAFE_MOTION_FRACTION * (shape.thickness + other_thickness)
            is_exact = need_exact_bounces(backend, (fast, other))
            if math.hypot(*relative) > safe * (
                EXACT_BOUNCE_FRACTION if is_exact else 1
            ) and not has_collision_exception(node, other.node):
                obstacles[body] = relative
                if is_exact:
                    penetration = min(penetration, 4 * _TOUCHING_METRES * node.scene_units_per_metre)
    if not obstacles or not node.enabled:
        return None

    def near(position: Array, reach: float) -> list[ContactPoint]:
        contacts = backend.closest_points(fast.body, np.concatenate([position, start[3:]]), reach, obstacles)
        return [
            it
            for it in backend.without_ghosts(fast.body, contacts)
            if -(obstacles[it.body] @ it.normal) > penetration and _blocks_motion(colliders, it, penetration)
        ]

    longest = max(MAX_STRIDE_METRES * node.scene_units_per_metre, math.hypot(*motion) / _MAX_SWEEP_STRIDES)
    position, hit = sweep(near, start[:3], motion, -penetration, penetration / 2, longest)
    if not hit:
        return np.zeros(3)
    return position + hit.normal * (-hit.distance - _TOUCHING_METRES * node.scene_units_per_metre) - ends[1]


def _blocks_motion(colliders: BodyRegistry, contact: ContactPoint, penetration: float) -> bool:
    """Returns whether a contact stops the sweep. A deep overlap that already exists is left to the solver."""
    other = colliders.by_body[contact.body].node
    return contact.distance > -2 * penetration and not (contact.one_way and contact.normal @ other.up < 0.7)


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
