"""Finds the ground that the 3D player's hover spring rests on."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.protocols import Physics

MAX_SLOPE_DEGREES = 50.0
MIN_WALKABLE_NORMAL_Y = math.cos(math.radians(MAX_SLOPE_DEGREES))

_DOWN = np.array([0.0, -1.0, 0.0])
_HORIZONTAL = np.array([1.0, 0.0, 1.0])
_RAY_OFFSETS = np.array([[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]]) * 0.7
_LOOK_AHEAD = 0.2
_SAME_LEVEL = 0.03
_MIN_APPROACH_COSINE = 0.01
_MAX_KERB_CONTACTS = 4


class GroundHit(NamedTuple):
    hit: RayHit
    height_above_feet: float  # how far the feet must go up to stand on it; negative when it is below them


class Ground(NamedTuple):
    highest: GroundHit
    supports: list[Body]  # what the feet stand on or climb, which leaves out a step that is still ahead
    is_kerb: bool  # whether the highest ground was found from the side of a step


class GroundProbe:
    """Looks for walkable surfaces between a step above a body's feet and `reach` below them."""

    def __init__(self, physics: Physics, body: Body, step_height: float, reach: float) -> None:
        self._physics = physics
        self._body = body
        self._step_height = step_height
        self._reach = reach
        self._crushers = physics.crushers_of(body)
        low, high = physics.bounds_of(body)
        centre = (low + high) / 2
        self._feet = float(low[1])
        self._radius = float(high[0] - low[0]) / 2
        self._start = np.array([centre[0], max(centre[1], min(low[1] + step_height + 0.01, high[1])), centre[2]])

    def find(self, heading: Array, looks_for_kerbs: bool) -> Ground | None:
        """One ray looks ahead, so that the body is already rising when it comes straight at a step.

        At a slant the body's side meets the step first. Looking for that is slower, so the caller says when to.
        """
        under_feet = [it for offset in _RAY_OFFSETS * self._radius if (it := self._cast(offset))]
        under_feet += [GroundHit(it, 0.0) for it in self._crushers.values() if it.normal[1] >= MIN_WALKABLE_NORMAL_Y]
        ahead, kerbs = [], []
        if heading.any():
            direction = normalized(heading)
            ahead = [it] if (it := self._cast(direction * (self._radius + _LOOK_AHEAD))) else []
            if looks_for_kerbs and under_feet:
                kerbs = self._kerbs(direction, _highest(under_feet))
        if not (under_feet or ahead):
            return None
        level = _highest(under_feet or ahead).height_above_feet - _SAME_LEVEL
        supports = dict.fromkeys(it.hit.node for it in (under_feet or ahead) + kerbs if it.height_above_feet > level)
        return Ground(_highest(under_feet + ahead + kerbs), list(supports), bool(kerbs))

    def _kerbs(self, direction: Array, floor: GroundHit) -> list[GroundHit]:
        """Returns the tops of the steps that the body is next to and heading into."""
        physics, body, reach = self._physics, self._body, self._radius / 2 + _SAME_LEVEL
        solids = physics.solids_around(body, physics.shape_pose_of(body), reach, characters=False)
        contacts = physics.contacts_of(body, reach, among=solids)
        edges = [it for it in contacts if (it.point - floor.hit.point) @ floor.hit.normal > _SAME_LEVEL]
        tops = []
        for edge in sorted(edges, key=lambda it: it.distance)[:_MAX_KERB_CONTACTS]:
            offset = (edge.point - self._start) * _HORIZONTAL
            inward = normalized(offset if edge.normal[1] > 0.99 else -edge.normal * _HORIZONTAL)
            if inward @ direction > _MIN_APPROACH_COSINE and offset @ inward < self._radius + _SAME_LEVEL:
                # The face of a kerb may lean back, and then its top is further in.
                top = self._cast(offset + inward * _SAME_LEVEL) or self._cast(offset + inward * _LOOK_AHEAD)
                if top and top.height_above_feet > floor.height_above_feet + _SAME_LEVEL:
                    tops.append(top)
        return tops

    def _cast(self, offset: Array) -> GroundHit | None:
        length = self._start[1] - self._feet + self._reach
        hit = self._physics.cast_ray(
            self._start + offset, _DOWN, length, frozenset(self._crushers), for_body=self._body
        )
        if hit is None or hit.normal[1] < MIN_WALKABLE_NORMAL_Y:
            return None
        if math.hypot(*offset) > self._radius and hit.point[1] - self._feet > self._step_height + 1e-3:
            return None  # the rounded edge of a wall's top would pass for a slope that leads down to the feet
        # On a slope, a round foot stands above the point under its centre.
        on_slope = (float(hit.normal @ offset) + self._radius * (1 - hit.normal[1])) / hit.normal[1]
        rise = float(hit.point[1] + min(on_slope, 0) - self._feet)
        return GroundHit(hit, rise) if rise <= self._step_height + 1e-3 else None


def _highest(hits: list[GroundHit]) -> GroundHit:
    """Of hits that are level with each other, the first wins."""
    best = hits[0]
    for hit in hits[1:]:
        if hit.height_above_feet > best.height_above_feet + 1e-6:
            best = hit
    return best
