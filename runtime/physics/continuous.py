"""Continuous collision: a body that would pass through something in one step is put where it meets it.

It keeps its velocity, so the solver gives the contact its usual friction and bounce.
"""

import math
from collections.abc import Callable, Collection

import numpy as np

from runtime.geometry.rotations import Array
from runtime.nodes.joints import are_parted
from runtime.physics.colliders import Colliders
from runtime.physics.engine import Engine, Role, Touch
from runtime.physics.queries import Collider
from runtime.physics.sweeps import LONGEST_STRIDE_METRES, sweep

SAFE_SHARE = 0.25  # of its thickness: a body may move this far into another, and still be pushed back out
EXACT_SHARE = 0.05  # of that, where a bounce must be exact

_SINK_SHARE = 0.02  # of its thickness: it may sink this far unhindered, so that it slides over the seams of a floor
_PERFECT_RESTITUTION = 0.98
_TOUCHING_METRES = 2e-4
_LONGEST_SWEEP_STRIDES = 20


def need_exact_bounces(engine: Engine, colliders: Collection[Collider]) -> bool:
    """Being pushed back out of a surface adds a little. It shows on some bodies, and builds up if nothing is lost."""
    restitution = max((it.node.values.get("restitution", 0) for it in colliders), default=0)
    is_perfect = restitution >= _PERFECT_RESTITUTION
    return is_perfect or (restitution > 0 and any(engine.repels_overlaps(it.body) for it in colliders))


def shortfall(
    colliders: Colliders, fast: Collider, start: Array, motion_of: Callable[[Collider], Array]
) -> Array | None:
    """What to add to the end of its motion from `start`. None if there is nothing near its path."""
    engine, node, shape, motion = colliders.engine, fast.node, fast.placed.shape, motion_of(fast)
    ends = np.array([start[:3], start[:3] + motion])
    obstacles, sink = {}, _SINK_SHARE * shape.thickness
    low, high = ends.min(axis=0) - shape.radius_around, ends.max(axis=0) + shape.radius_around
    for body in engine.within(low.tolist(), high.tolist()):
        other = colliders.by_body[body]
        if other is not fast and other.role is not Role.SENSOR and other.node.enabled:
            relative = motion - motion_of(other)
            safe = SAFE_SHARE * (shape.thickness + other.placed.shape.thickness * other.role.is_free)
            is_exact = need_exact_bounces(engine, (fast, other))
            if math.hypot(*relative) > safe * (EXACT_SHARE if is_exact else 1) and not are_parted(node, other.node):
                obstacles[body] = relative
                sink = min(sink, 4 * _TOUCHING_METRES * node.metre) if is_exact else sink
    if not obstacles or not node.enabled:
        return None

    def near(position: Array, reach: float) -> list[Touch]:
        touches = engine.near(fast.body, np.concatenate([position, start[3:]]), reach, obstacles)
        return [it for it in touches if -(obstacles[it.body] @ it.normal) > sink and _is_solid(colliders, it, sink)]

    longest = max(LONGEST_STRIDE_METRES * node.metre, math.hypot(*motion) / _LONGEST_SWEEP_STRIDES)
    position, hit = sweep(near, start[:3], motion, -sink, sink / 2, longest)
    return position + hit.normal * (-hit.distance - _TOUCHING_METRES * node.metre) - ends[1] if hit else np.zeros(3)


def _is_solid(colliders: Colliders, touch: Touch, sink: float) -> bool:
    """What it already lay deep in is the solver's to push it out of."""
    other = colliders.by_body[touch.body].node
    return touch.distance > -2 * sink and not (touch.one_way and touch.normal @ other.up < 0.7)


def greatest_differences(lows: Array, highs: Array, motions: Array) -> Array:
    """For each box, at least how much its motion differs from that of any other that it overlaps.

    The boxes are sorted into slabs across the way that they mostly move, and each is compared with three slabs.
    """
    axis = np.abs(motions).sum(axis=0).argmax()
    _, slabs = np.unique(lows[:, axis] // (highs[:, axis] - lows[:, axis]).max(), return_inverse=True)
    least, most = np.full((slabs.max() + 3, 3), np.inf), np.full((slabs.max() + 3, 3), -np.inf)
    np.minimum.at(least, slabs + 1, motions)
    np.maximum.at(most, slabs + 1, motions)
    beside = slabs + np.arange(3)[:, None]
    return np.linalg.norm(np.maximum(most[beside].max(axis=0) - motions, motions - least[beside].min(axis=0)), axis=1)
