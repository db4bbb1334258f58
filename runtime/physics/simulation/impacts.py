"""Finds where fast bodies end a step, by taking their impacts in order of time.

Two bodies that meet stay in contact for the rest of the step, so the solver finds them touching. Velocities are left
to the solver. A slow body is never moved, so a fast one that meets it goes along with it. Two fast ones go on together
with their centre of mass.
"""

import heapq
import itertools
from dataclasses import dataclass

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.continuous_collision import (
    Impact,
    can_block,
    first_impact,
    is_safe_motion,
)
from diorama.runtime.physics.sync.body_registry import BodyRegistry

_NO_MOTION = np.zeros(3)


@dataclass
class MovingBodies:
    """The bodies that move in a step, one in each row. At time t, from 0 to 1, each is at `origins + t * motions`."""

    colliders: list[CollisionObject]
    members: set[CollisionObject]
    origins: Array
    motions: Array
    poses: Array  # where the backend has them during the search
    radii: Array
    safe_motions: Array  # a body that moves less than this, relative to another, needs no sweep
    is_fast: Array


@dataclass(eq=False)
class _Group:
    """Fast bodies that have met, and now move as one."""

    rows: list[int]
    mass: float
    is_blocked: bool = False  # it has met a slow or static body, so it can't be pushed on


class ImpactSearch:
    def __init__(self, colliders: BodyRegistry, bodies: MovingBodies) -> None:
        self._colliders = colliders
        self._bodies = bodies
        self._groups: dict[int, _Group] = {}
        self._changes: dict[int | None, int] = {}  # for each row whose path has changed, when it last did
        self._clock = itertools.count()
        self._queue: list[tuple[float, int, int, int | None, Array]] = []

    def run(self, rows: list[int]) -> list[int]:
        """Sweeps these fast bodies, changes the paths in `bodies`, and returns the rows whose paths changed."""
        for row in rows:
            self._queue_first_impact(row, 0.0)
        while self._queue:
            time, found_at, row, other, correction = heapq.heappop(self._queue)
            if self._changes.get(row, -1) > found_at:
                continue
            if self._changes.get(other, -1) > found_at:
                self._queue_first_impact(row, time)
            else:
                self._meet(row, other, time, correction)
        return sorted(row for row in self._changes if row is not None)

    def _group_of(self, row: int | None) -> _Group | None:
        """Returns the group of a fast body, or None for a slow or static one."""
        if row is None or not self._bodies.is_fast[row]:
            return None
        if row not in self._groups:
            self._groups[row] = _Group([row], self._bodies.colliders[row].params.mass)
        return self._groups[row]

    def _meet(self, row: int, other: int | None, time: float, correction: Array) -> None:
        motions = self._bodies.motions
        own, theirs = self._group_of(row), self._group_of(other)
        assert own
        own_motion, their_motion = motions[row].copy(), _NO_MOTION if other is None else motions[other].copy()
        if theirs and not (own.is_blocked or theirs.is_blocked):
            merged = _Group(own.rows + theirs.rows, own.mass + theirs.mass)
            self._bodies.origins[own.rows] += correction
            self._groups.update(dict.fromkeys(merged.rows, merged))
            self._redirect([merged], (own_motion * own.mass + their_motion * theirs.mass) / merged.mass, time)
        elif not own.is_blocked:
            self._bodies.origins[own.rows] += correction
            own.is_blocked = True
            self._redirect([own], their_motion, time)
        elif theirs and not theirs.is_blocked:
            self._bodies.origins[theirs.rows] -= correction
            theirs.is_blocked = True
            self._redirect([theirs], own_motion, time)
        else:  # caught between two obstacles
            self._redirect([own, theirs] if theirs else [own], _NO_MOTION, time)

    def _redirect(self, groups: list[_Group], motion: Array, time: float) -> None:
        bodies = self._bodies
        rows = [row for group in groups for row in group.rows]
        bodies.origins[rows] += (bodies.motions[rows] - motion) * time
        bodies.motions[rows] = motion
        self._changes.update(dict.fromkeys(rows, next(self._clock)))
        for row in rows:
            self._queue_first_impact(row, time)

    def _queue_first_impact(self, row: int, now: float) -> None:
        bodies = self._bodies
        fast = bodies.colliders[row]
        start = np.concatenate([bodies.origins[row] + bodies.motions[row] * now, bodies.poses[row, 3:]])
        impacts: list[tuple[Impact | None, int | None]] = []
        motion = bodies.motions[row] * (1 - now)
        if motion.any():
            impacts.append((first_impact(self._colliders, fast, start, motion, self._still(fast, start, motion)), None))
        for other in self._moving_near(row, start[:3], now):
            obstacle = bodies.colliders[other]
            relative = motion - bodies.motions[other] * (1 - now)
            if self._is_obstacle(fast, obstacle, relative):
                seen_from_other = start.copy()
                seen_from_other[:3] += bodies.poses[other, :3] - (bodies.origins[other] + bodies.motions[other] * now)
                is_redirected = row in self._changes or other in self._changes  # which the solver knows nothing of
                impact = first_impact(self._colliders, fast, seen_from_other, relative, [obstacle], is_redirected)
                impacts.append((impact, other))
        if found := [(impact, other) for impact, other in impacts if impact]:
            impact, other_row = min(found, key=lambda it: it[0].fraction)
            time = now + impact.fraction * (1 - now)
            heapq.heappush(self._queue, (time, next(self._clock), row, other_row, impact.correction))

    def _still(self, fast: CollisionObject, start: Array, motion: Array) -> list[CollisionObject]:
        """Returns the obstacles near a path that do not move."""
        radius = fast.placed.shape.bounding_radius
        low, high = start[:3] + np.minimum(motion, 0) - radius, start[:3] + np.maximum(motion, 0) + radius
        around = map(
            self._colliders.by_body.__getitem__, self._colliders.backend.query_aabb(low.tolist(), high.tolist())
        )
        return [it for it in around if it not in self._bodies.members and self._is_obstacle(fast, it, motion)]

    def _moving_near(self, row: int, start: Array, now: float) -> list[int]:
        """Returns the rows whose bounding spheres meet this one's in the rest of the step, at some speed."""
        bodies = self._bodies
        offsets = bodies.origins + bodies.motions * now - start
        relative = (bodies.motions - bodies.motions[row]) * (1 - now)
        squares = np.einsum("ij,ij->i", relative, relative)
        nearest = (-np.einsum("ij,ij->i", offsets, relative) / np.maximum(squares, 1e-18)).clip(0, 1)
        gaps = offsets + relative * nearest[:, None]
        meets = np.einsum("ij,ij->i", gaps, gaps) <= (bodies.radii + bodies.radii[row]) ** 2
        near = np.flatnonzero(meets & (squares > bodies.safe_motions[row] ** 2)).tolist()
        has_stopped = row in self._groups and self._groups[row].is_blocked and not bodies.motions[row].any()
        return [it for it in near if bodies.is_fast[it] or not has_stopped]

    def _is_obstacle(self, fast: CollisionObject, other: CollisionObject, relative: Array) -> bool:
        backend = self._colliders.backend
        return can_block(backend, fast, other) and not is_safe_motion(backend, fast, other, relative)
