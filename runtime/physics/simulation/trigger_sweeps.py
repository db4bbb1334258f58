"""Sweeps fast bodies against areas, and fast areas against everything, to find what met in the middle of a step."""

import math
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import BodyKind
from diorama.runtime.physics.backend import ContactPoint
from diorama.runtime.physics.collision_object import ColliderPair, CollisionObject, creation_order, older_first
from diorama.runtime.physics.simulation.broadphase import Broadphase
from diorama.runtime.physics.simulation.shape_cast import MAX_STRIDE_METRES, sweep
from diorama.runtime.physics.simulation.travel import FAST_FRACTION, TravelTracker
from diorama.runtime.physics.sync.body_registry import BodyRegistry

_DEPTH_METRES = 1e-4  # a shallower overlap does not count, so that bodies which only graze never flicker


class Crossing(NamedTuple):
    """When two bodies met and parted. The step runs from time 0 to 1, and the one before it from −1 to 0."""

    enter: float | None  # None if they already overlapped
    exit: float | None  # None if they still do
    motion: Array  # of the first body in a step, relative to the second


def find_crossings(
    colliders: BodyRegistry, travel: TravelTracker, broadphase: Broadphase
) -> dict[ColliderPair, Crossing]:
    """Returns the crossing of each fast pair that has one. The older body of a pair comes first."""
    if not len(fast := broadphase.used_among(travel.fast_slots)):
        return {}
    slots, others = _candidates(travel, broadphase, fast)
    held = colliders.by_slot
    near = ((held[slot], held[other]) for slot, other in zip(slots.tolist(), others.tolist(), strict=True))
    pairs = {older_first(a, b) for a, b in near if a.params.collision_filter.meets(b.params.collision_filter)}
    crossings = ((pair, _crossing(colliders, travel, *pair)) for pair in sorted(pairs, key=creation_order))
    return {pair: crossing for pair, crossing in crossings if crossing}


def _candidates(travel: TravelTracker, broadphase: Broadphase, fast: Array) -> tuple[Array, Array]:
    """Returns the slots of a fast body and another, for at least every such pair with an area that may have met."""
    used, is_area = broadphase.used_slots, broadphase.is_area
    motions = travel.motions
    starts = broadphase.boxes[used] - motions[used, None] * travel.steps[fast].max()
    paths = broadphase.boxes.copy()
    paths[used, 0] = np.minimum(paths[used, 0], starts[:, 0])
    paths[used, 1] = np.maximum(paths[used, 1], starts[:, 1])
    of_areas = broadphase.pairs(fast[is_area[fast]], used, paths)
    of_solids = broadphase.pairs(fast[~is_area[fast]], used[is_area[used]], paths)
    slots, others = np.concatenate([of_areas, of_solids], axis=1)
    differ = ~np.isclose(motions[slots], motions[others]).all(axis=1)  # the shots of a volley never meet
    return slots[differ], others[differ]


def _crossing(
    colliders: BodyRegistry, travel: TravelTracker, first: CollisionObject, second: CollisionObject
) -> Crossing | None:
    own, theirs = travel.of(first), travel.of(second)
    motion, steps = own.motion - theirs.motion, max(own.steps, theirs.steps)
    thinnest = min(filter(None, (it.placed.shape.thickness for it in (first, second))), default=math.inf)
    if math.hypot(*motion) <= FAST_FRACTION * thinnest or not (own.steps and theirs.steps):
        return None
    mover, other = sorted((first, second), key=lambda it: (it.placed.shape.is_concave, it.placed.shape.bounding_radius))
    path = _RelativePath(colliders, mover, other, motion * (steps if mover is first else -steps))
    if not path.comes_near:
        return None
    starts_inside, ends_inside = path.overlaps_at(0.0), path.overlaps_at(1.0)
    if starts_inside:
        is_unseen = travel.is_new(first) or travel.is_new(second)
        is_fired = any(it.node.kind is BodyKind.AREA and travel.is_fast(it) for it in (first, second))
        enter = 0.0 if is_unseen and (path.heads_inward or not is_fired) else None  # a shot does not hit its shooter
    elif (enter := path.first_overlap()) is None:
        return None
    leave = None if ends_inside else path.last_overlap() or enter or 0.0
    enter, leave = (None if it is None else 1 - (1 - it) * steps for it in (enter, leave))
    return Crossing(enter, leave, motion)


class _RelativePath:
    """The straight path by which `mover` came to where it is, as seen from `other`. Its fractions run from 0 to 1."""

    def __init__(self, colliders: BodyRegistry, mover: CollisionObject, other: CollisionObject, motion: Array) -> None:
        self._colliders = colliders
        self._mover = mover
        self._other = other
        self._motion = motion
        self._pose = colliders.pose_of(mover)
        self._start = self._pose[:3] - motion
        self._metre = mover.node.scene_units_per_metre
        radius = mover.placed.shape.bounding_radius
        box = colliders.backend.bounds(other.body) + np.array([[-radius], [radius]])
        at_planes = (box - self._start) / np.where(np.abs(motion) < 1e-12, 1e-12, motion)
        # The part of the path that is near the other body's bounding box.
        self._near_from = max(float(at_planes.min(axis=0).max()), 0.0)
        self._near_to = min(float(at_planes.max(axis=0).min()), 1.0)

    @property
    def comes_near(self) -> bool:
        return self._near_from <= self._near_to

    @property
    def heads_inward(self) -> bool:
        ahead = (self._colliders.pose_of(self._other)[:3] - self._start) @ self._motion / math.hypot(*self._motion)
        return bool(ahead > _DEPTH_METRES * self._metre)

    def overlaps_at(self, fraction: float) -> bool:
        return self._near_from <= fraction <= self._near_to and any(
            it.distance < -_DEPTH_METRES * self._metre for it in self._near(self._start + self._motion * fraction, 0.0)
        )

    def first_overlap(self) -> float | None:
        return self._sweep(self._near_from, self._near_to)

    def last_overlap(self) -> float | None:
        return self._sweep(self._near_to, self._near_from)

    def _sweep(self, begin: float, end: float) -> float | None:
        depth = _DEPTH_METRES * self._metre
        start, motion = self._start + self._motion * begin, self._motion * (end - begin)
        position, hit = sweep(self._near, start, motion, -2 * depth, depth, MAX_STRIDE_METRES * self._metre)
        return math.dist(position, self._start) / math.hypot(*self._motion) if hit else None

    def _near(self, position: Array, reach: float) -> list[ContactPoint]:
        pose = np.concatenate([position, self._pose[3:]])
        return self._colliders.backend.closest_points(self._mover.body, pose, reach, [self._other.body])
