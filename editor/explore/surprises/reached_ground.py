"""The floors that the player can get to, and what is within a jump of them. Points are in ground coordinates."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from diorama.editor.explore.findings import SurpriseKind
from diorama.editor.explore.jumps.plans import UP, flat_length, furthest_reach, highest_reach
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.play.explorer import Milestone
from diorama.runtime.geometry.rotations import Array

_RANKS_TRIED = [1, 4, 16, 64, 256, 1024]  # of the cells to jump from, by their distance
_POINTS_ON_A_WAY = 48
_SEARCH_SLACK = 0.2  # an approximate search for the nearest floor is much quicker


class Mismatch(NamedTuple):
    kind: SurpriseKind
    path: str
    position: Array  # in the scene
    cell: int  # a reached one, from which the player can get there


class ReachedGround:
    def __init__(self, start: Milestone) -> None:
        level = self.level = start.level
        abilities = self.abilities = level.abilities
        self.cells = np.flatnonzero(level.reached_from([start.place])[: len(level.terrain.surface)])
        self.points = level.terrain.floors[self.cells]
        self.sag = max(abilities.step_height, abilities.height / 4)  # how far above a solid floor its drawing may be
        self.jump_height = float(highest_reach(abilities))
        self.jump_length = float(furthest_reach(abilities, np.zeros(())))
        self.max_drop = self.jump_height + abilities.height  # what lies further down is taken for a backdrop

    @cached_property
    def _index(self) -> KDTree:
        return KDTree(self.points, balanced_tree=False, compact_nodes=False)

    def are_near(self, points: Array, margins: Array | float) -> Array:
        """Returns whether a sphere at each point may have a part that is within a jump."""
        least_distances = self._index.query(points, eps=_SEARCH_SLACK)[0] / (1 + _SEARCH_SLACK)
        return np.asarray(least_distances <= margins + self.jump_length + self.max_drop)

    def distances_to(self, points: Array) -> Array:
        return np.asarray(self._index.query(points)[0])

    def cell_to_jump_from(self, point: Array) -> int:
        """Returns a cell within a jump of a point, with a clear way up, across and down to it, or else NO_PLACE."""
        nearest = self._index.query(point, k=_RANKS_TRIED)[1]
        rows = nearest[nearest < len(self.points)]
        starts = self.points[rows]
        rises = point[2] - starts[:, 2]
        is_in_range = (rises <= self.jump_height) & (rises >= -self.max_drop)
        is_in_range &= flat_length(point - starts) <= furthest_reach(self.abilities, rises.clip(max=self.jump_height))
        for row, start in zip(rows[is_in_range], starts[is_in_range], strict=True):
            lowest = max(start[2], point[2]) + self.sag
            if any(self._is_clear(start, point, top) for top in (lowest, max(lowest, start[2] + self.jump_height))):
                return int(self.cells[row])
        return NO_PLACE

    def _is_clear(self, start: Array, end: Array, top: float) -> bool:
        corners = np.array([start + self.sag * UP, [*start[:2], top], [*end[:2], top], end + self.sag * UP])
        way = np.linspace(corners[:-1], corners[1:], _POINTS_ON_A_WAY).reshape(-1, 3)
        return bool(self.level.terrain.fits(way).all())
