"""Finds the points on which a slow body lies on an uneven mesh, so that each can have a small proxy.

Bullet keeps only four contacts between a body and a whole mesh, and often not those that bear the load. The body then
rocks, creeps and never sleeps. A proxy under each point has contacts of its own.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.physics.bullet.seams.planes import Face
from diorama.runtime.physics.bullet.seams.surface import MIN_TRAVEL_METRES, Move, Surface

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

SETTLING_METRES = 0.004  # in a step

_MAX_SUPPORTS = 8
_MIN_SPACING = 0.2  # of the body's radius
_LIFT_METRES = 0.002  # a shape that overlaps nothing gives true normals
_REACH_METRES = 0.1


def find_supports(backend: BulletBackend, move: Move, meshes: list[int]) -> Surface:
    contacts = backend.closest_points(move.body, move.start, _REACH_METRES, meshes)
    gap = min((it.distance for it in contacts), default=_REACH_METRES)
    if gap > 2 * MIN_TRAVEL_METRES:
        return Surface(travel=gap - MIN_TRAVEL_METRES)
    away = normalized(np.sum([it.normal for it in contacts if it.distance < gap + MIN_TRAVEL_METRES], axis=0))
    lift = max(_LIFT_METRES - gap, 0)
    lifted = np.concatenate([move.start[:3] + away * lift, move.start[3:]])
    contacts = backend.closest_points(move.body, lifted, lift + 2 * MIN_TRAVEL_METRES, meshes)
    supports: list[tuple[Face, Array]] = []
    for it in sorted(contacts, key=lambda it: it.distance):
        is_apart = all(math.dist(it.point, point) > _MIN_SPACING * move.radius for _, point in supports)
        if it.distance > 0 and is_apart and len(supports) < _MAX_SUPPORTS:
            supports.append((Face(it.normal, float(it.normal @ it.point), it.body), it.point))
    return Surface(supports=supports)
