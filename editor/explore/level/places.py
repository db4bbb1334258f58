"""The places where the player can be at rest, and the steps between them that need no jump.

The first places are the cells of the walkable surface. After them come rungs of ladders, points on each moving platform
at each of its stops, and one place for bouncing on each trampoline or spring.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from diorama.editor.explore.jumps.plans import UP, flat_length
from diorama.editor.explore.level.platforms import Platform
from diorama.editor.explore.level.survey import Survey
from diorama.editor.explore.level.terrain import Terrain
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import IDENTITY, Array, rotate
from diorama.runtime.navigation.snapshot import Snapshot
from diorama.runtime.navigation.surface import WalkableSurface

_HAZARD_COST = 40
_GROWING_BOUNCES = 6  # how many bounces are planned for, on a trampoline that gives more than it takes
_HANGING_REACH = 0.6  # how far below a ladder's foot the player's feet can be, as a share of its height


class Kind(IntEnum):
    FLOOR = 0
    LADDER = 1
    PLATFORM = 2
    BOUNCE = 3


PLACE = np.dtype(
    [
        ("point", float, 3),
        ("kind", np.int8),
        ("region", np.int32),  # shared by places that safe steps join. It is −1 in a hazard, or where there is no room.
        ("margin", np.float32),  # from the nearest drop
        ("is_border", bool),  # of its region
        ("is_near_hazard", bool),
        ("is_bouncy", bool),  # a floor of a trampoline or a spring, or the bounce on a trampoline
        ("platform", np.int16),  # its index in the survey, or −1
        ("local", np.float32, 3),  # where it is in its platform's space
        ("launch", float),  # the upward speed of a bounce
    ]
)


class _Steps(NamedTuple):
    sources: Array
    ends: Array
    costs: Array


class Trampoline(NamedTuple):
    """One that gives back less than it takes, and so helps only after a fall."""

    bounce: int  # its place for bouncing
    region: int
    restitution: float


class Places:
    def __init__(self, survey: Survey, terrain: Terrain) -> None:
        self._survey, self._terrain, self._abilities = survey, terrain, survey.abilities
        self._rows: list[Array] = []
        self._steps: list[_Steps] = []
        self.trampolines: list[Trampoline] = []
        self.platform_tops: list[tuple[int, Array]] = []  # each one's index, and its cells at its first stop
        self._pads = self._find_pads()
        self._add_floors()
        for ladder in survey.ladders:
            self._add_ladder(*ladder)
        for index, (platform, solids) in enumerate(survey.platforms):
            self._add_platform(index, platform, solids)
        self._add_bounces()
        self.rows = np.concatenate(self._rows)
        self.points = np.ascontiguousarray(self.rows["point"])
        sources, ends, costs = map(np.concatenate, zip(*self._steps, strict=True))
        self.steps = csr_array((costs, (sources.astype(np.int32), ends.astype(np.int32))), shape=(len(self.rows),) * 2)
        self.components = np.asarray(connected_components(self.steps, directed=False)[1])  # what steps join
        del self._rows, self._steps, self._pads  # so that they are not sent to other processes

    def __len__(self) -> int:
        return len(self.rows)

    def _new_rows(self, points: Array, kind: Kind) -> tuple[Array, Array]:
        """Adds places that make a region of their own, and returns their rows and numbers."""
        rows = np.zeros(len(points), PLACE)
        first = sum(map(len, self._rows))
        rows["point"], rows["kind"], rows["region"], rows["platform"] = points, kind, first, -1
        rows["margin"], rows["is_border"] = self._abilities.radius, True
        self._rows.append(rows)
        return rows, first + np.arange(len(points))

    def _join(self, one: Array, other: Array, costs: Array | float) -> None:
        one, other, costs = np.broadcast_arrays(one, other, costs)
        self._steps += [_Steps(one, other, costs), _Steps(other, one, costs)]

    def _find_pads(self) -> list[tuple[Array, float, float]]:
        """Returns the cells of each trampoline and spring, with its restitution or else its launch speed."""
        surface, floors = self._terrain.surface, self._terrain.floors
        pads = []
        for path, restitution in self._survey.trampolines.items():
            if path in surface.body_paths:
                pads.append((surface.bodies == surface.body_paths.index(path), restitution, 0.0))
        for target, speed in self._survey.springs.items():
            pads.append((((floors >= target.outer_box[0]) & (floors <= target.outer_box[1])).all(axis=1), 0.0, speed))
        return pads

    def _add_floors(self) -> None:
        terrain, surface, abilities = self._terrain, self._terrain.surface, self._abilities
        rows, _ = self._new_rows(terrain.floors, Kind.FLOOR)
        is_usable = surface.has_room & terrain.is_survivable(terrain.floors)
        if abilities.is_kept_to_a_line:
            is_usable &= np.abs(terrain.floors[:, 1] - self._survey.line) <= surface.cell_size * 0.75
        is_harmless = terrain.is_safe(terrain.floors)
        is_safe = is_usable & is_harmless
        labels = np.where(is_safe, 0, -1)
        for number, (is_on_pad, _, _) in enumerate(self._pads, 1):
            labels[is_on_pad & is_safe] = number

        sources, directions = np.nonzero(surface.neighbours >= 0)
        ends = surface.neighbours[sources, directions]
        is_near_hazard = ~is_harmless
        for _ in range(math.ceil(abilities.radius / surface.cell_size) * is_near_hazard.any()):
            is_near_hazard[sources[is_near_hazard[ends]]] = True
        rows["is_near_hazard"] = is_near_hazard
        sources, ends = (it[is_usable[sources] & is_usable[ends]] for it in (sources, ends))
        is_alike = labels[sources] == labels[ends]
        rows["region"] = np.where(is_safe, _components(len(rows), sources[is_alike], ends[is_alike]), -1)
        rows["margin"], rows["is_bouncy"] = surface.drop_distances, labels > 0
        rows["is_border"] = np.bincount(sources[is_alike], minlength=len(rows)) < surface.neighbours.shape[1]

        caution = 2 * (1 - rows["margin"] / surface.drop_range) + rows["is_border"]
        caution += 2 * is_near_hazard + _HAZARD_COST * (labels != 0)
        lengths = np.linalg.norm(terrain.floors[sources] - terrain.floors[ends], axis=1)
        self._steps.append(_Steps(sources, ends, lengths * (1 + caution[ends]) + abilities.radius / 1000))

    def _add_ladder(self, left: float, right: float, top: float, bottom: float) -> None:
        abilities, floors = self._abilities, self._terrain.floors
        spacing = abilities.radius
        heights = np.arange(-top, -bottom - _HANGING_REACH * abilities.height, -spacing)
        # Beside a wall, a body that is wider than the ladder climbs it off centre.
        across = (left + right) / 2 + (right - left) * np.array([0, -0.2, 0.2, -0.4, 0.4])
        lines = [np.column_stack(np.broadcast_arrays(x, 0.0, heights)) for x in across]
        points = max(lines, key=lambda it: int(self._terrain.fits(it).sum()))
        rows, rungs = self._new_rows(points, Kind.LADDER)
        is_free = self._terrain.fits(points) & self._terrain.is_safe(points)
        rows["region"][~is_free] = -1
        is_open = is_free[:-1] & is_free[1:]
        self._join(rungs[:-1][is_open], rungs[1:][is_open], spacing * abilities.top_speed / abilities.climb_speed)

        reach = (right - left) / 2 + abilities.radius * 1.5
        beside = np.flatnonzero((np.abs(floors[:, 0] - points[0, 0]) <= reach) & (self._rows[0]["region"] >= 0))
        above_floor = heights[None, :] - floors[beside, 2, None]
        cell, rung = np.nonzero((above_floor >= -abilities.step_height) & (above_floor <= spacing) & is_free)
        self._join(beside[cell], rungs[rung], 2 * flat_length(floors[beside[cell]] - points[rung]) + spacing)

    def _add_platform(self, index: int, platform: Platform, solids: Snapshot) -> None:
        abilities, layout = self._abilities, self._abilities.layout
        top = WalkableSurface.build(solids, abilities.agent)
        if not top.has_room.any():
            return
        cells = np.flatnonzero(top.has_room)
        floors = layout.to_ground(top.points[cells])
        self.platform_tops.append((index, floors))
        spacing = max(3 * abilities.radius, float(np.ptp(floors[:, :2], axis=0).max()) / 5)
        chosen = spread_out(
            floors, np.zeros(len(cells), int), np.abs(top.drop_distances[cells] - 1.5 * abilities.radius), spacing
        )
        middle = np.linalg.norm(floors - floors.mean(axis=0), axis=1).argmin()
        cells = cells[[middle, *chosen]]
        poses = np.column_stack([top.points[cells], np.tile(IDENTITY, (len(cells), 1))])
        local = compose(invert(platform.stops[0]), poses)[:, :3]

        middles: list[int] = []
        for stop in platform.stops:
            points = layout.to_ground(stop[:3] + rotate(stop[3:], local))
            rows, numbers = self._new_rows(points, Kind.PLATFORM)
            rows["platform"], rows["local"], rows["margin"] = index, local, top.drop_distances[cells]
            rows["region"] = middles[0] if middles else numbers[0]
            has_room = self._terrain.fits(points + abilities.step_height * UP)
            rows["region"][~(has_room & self._terrain.is_safe(points))] = -1
            self._join(numbers[:1], numbers[1:], np.linalg.norm(points[1:] - points[0], axis=1) + abilities.radius)
            middles.append(numbers[0])
        ride = platform.seconds * abilities.top_speed / 8 / len(middles)
        self._join(np.array(middles[:-1], int), np.array(middles[1:], int), ride)

    def _add_bounces(self) -> None:
        floors, regions = self._terrain.floors, self._rows[0]["region"]
        for is_on_pad, restitution, speed in self._pads:
            if not len(cells := np.flatnonzero(is_on_pad & (regions >= 0))):
                continue
            cells = cells[floors[cells, 2] >= floors[cells, 2].max() - self._abilities.height]
            middle = cells[np.linalg.norm(floors[cells] - floors[cells].mean(axis=0), axis=1).argmin()]
            rows, (bounce,) = self._new_rows(floors[[middle]], Kind.BOUNCE)
            rows["is_bouncy"] = restitution > 0
            if restitution > 1:
                speed = self._abilities.jump_speed * min(restitution**_GROWING_BOUNCES, 4)
            if speed:
                rows["launch"] = speed
                self._join(np.array([middle]), np.array([bounce]), self._abilities.height)
            else:
                self.trampolines.append(Trampoline(int(bounce), int(regions[middle]), restitution))


def spread_out(points: Array, groups: Array, scores: Array, spacing: float) -> Array:
    """Returns the index of the point with the lowest score, for each group in each cube of side `spacing`."""
    cubes = np.floor(points / spacing)
    off_centre = flat_length(points / spacing - cubes - 0.5) * spacing / 100
    keys = np.column_stack([groups, cubes])
    order = np.lexsort((scores + off_centre, *keys.T))
    return order[np.diff(keys[order], axis=0, prepend=np.inf).any(axis=1)]


def _components(count: int, sources: Array, ends: Array) -> Array:
    graph = coo_array((np.ones(len(sources), bool), (sources, ends)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1])
