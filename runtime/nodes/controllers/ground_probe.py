"""Finds the ground that the 3D player's hover spring rests on."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.protocols import Physics

MIN_WALKABLE_NORMAL_Y = math.cos(math.radians(50))

_DOWN = np.array([0.0, -1.0, 0.0])
_RAY_OFFSETS = np.array([[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]]) * 0.7
_LOOK_AHEAD = 0.2


class GroundHit(NamedTuple):
    hit: RayHit
    height_above_feet: float  # how far the feet must go up to stand on it; negative when it is below them


def probe_ground(physics: Physics, body: Body, heading: Array, step_height: float, reach: float) -> GroundHit | None:
    """Returns the highest walkable surface between a step above the feet and `reach` below them.

    One ray looks ahead, so that the body is already rising when it comes to a step.
    """
    low, high = physics.bounds_of(body)
    centre, radius = (low + high) / 2, float(high[0] - low[0]) / 2
    start = np.array([centre[0], max(centre[1], min(low[1] + step_height + 0.01, high[1])), centre[2]])
    offsets = list(_RAY_OFFSETS * radius)
    if heading.any():
        offsets.append(normalized(heading) * (radius + _LOOK_AHEAD))
    best = None
    for offset in offsets:
        hit = physics.cast_ray(start + offset, _DOWN, start[1] - low[1] + reach, for_body=body)
        if hit is None or hit.normal[1] < MIN_WALKABLE_NORMAL_Y:
            continue
        # On a slope, a round foot stands above the point under its centre.
        on_slope = (float(hit.normal @ offset) + radius * (1 - hit.normal[1])) / hit.normal[1]
        rise = float(hit.point[1] + min(on_slope, 0) - low[1])
        if rise <= step_height + 1e-3 and (best is None or rise > best.height_above_feet + 1e-6):
            best = GroundHit(hit, rise)
    return best
