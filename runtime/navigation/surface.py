"""Where an agent can stand and walk in a level."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.navigation.cells import Cells, distances_to_boxes, find_cells, rounded_distances
from diorama.runtime.navigation.columns import ROW, find_rows, keys_at, take
from diorama.runtime.navigation.grid import CELLS_PER_RADIUS
from diorama.runtime.navigation.level_spans import LevelSpans
from diorama.runtime.navigation.patching import patched
from diorama.runtime.navigation.paths import PathFinder
from diorama.runtime.navigation.snapshot import Snapshot
from diorama.runtime.navigation.spans import Spans

_FIT_BATCH = 4096  # points
_SEARCH_COLUMNS = (2, 8, 32, 128)  # how far `nearest_cell` looks, before it looks everywhere


class WalkableSurface:
    """A cell is a floor in one column of a square grid, with the agent's height free above it.

    The arrays have a row for each cell, and must not be changed. Points are in scene coordinates, and are where the
    agent's feet are, or its centre in a top-down level. Those given may have two numbers in 2D, and those returned
    always have three. A surface never changes, and can be pickled.
    """

    def __init__(self, spans: LevelSpans, cells: Cells) -> None:
        self._spans = spans
        self._cells = cells
        self._grid = grid = spans.grid
        self._finder = PathFinder(cells, grid)
        self.agent = grid.agent
        self.layout = grid.layout
        self.cell_size = grid.cell_size
        self.is_coarse = grid.cell_size > grid.agent.radius / CELLS_PER_RADIUS  # the level was too large for fine cells
        self.is_cropped = grid.limits != spans.within  # a huge floor is covered only around the other bodies
        self.body_paths = tuple(spans.body_numbers)  # the floor of a top-down level has an empty path
        self.bodies = cells.body  # the index in `body_paths` of what each cell lies on
        self.has_room = cells.has_room  # whether the agent is clear of walls there
        self.directions = grid.directions  # the column and row of each neighbour: 2 in a side view, and otherwise 8
        self.neighbours = cells.neighbours  # by direction, or −1. Steps join only cells with room, and go both ways.
        self.drop_range = grid.drop_range
        self.drop_distances = cells.drop_distance  # from the edge of the nearest drop, up to `drop_range`

    @classmethod
    def build(
        cls, snapshot: Snapshot, agent: Agent, *, top_down: bool = False, within: ArrayLike | None = None
    ) -> WalkableSurface:
        """`top_down` counts only in 2D. `within` is two opposite corners of the area to cover, at any height.

        A level that is too large is cropped or gets coarse cells. Raises LevelTooLargeError if the colliders have
        too many triangles.
        """
        layout = Layout.SPACE_3D if snapshot.dimension == 3 else Layout.TOP_DOWN if top_down else Layout.SIDE_VIEW
        limits: Vec | None = None
        if within is not None:
            limits = tuple(np.sort(layout.to_ground(within)[:, :2], axis=0).ravel().tolist())
        spans = LevelSpans(snapshot, agent, layout, limits)
        return cls(spans, find_cells(*spans.gather(), spans.grid))

    def updated(self, snapshot: Snapshot) -> WalkableSurface:
        """Returns the surface of a changed level, whose cells have new numbers, or this one if nothing has changed."""
        spans = LevelSpans(snapshot, self.agent, self.layout, self._spans.within, self._spans)
        if spans.by_solid.keys() == self._spans.by_solid.keys():
            return self
        return WalkableSurface(spans, patched(self._cells, self._spans, spans))

    def __len__(self) -> int:
        return len(self.bodies)

    @cached_property
    def points(self) -> Array:
        """A point on each cell's floor: its middle, or the middle of the part that the floor covers."""
        return self.layout.to_scene(self._cells.ground)

    @property
    def regions(self) -> Array:
        """A number from 0 up that cells share if the agent can walk between them, or −1 where it has no room."""
        return self._finder.regions

    def body_at(self, cell: int) -> str:
        """Returns the path of the body that a cell lies on."""
        return self.body_paths[int(self.bodies[cell])]

    def cells_under(self, points: ArrayLike) -> Array:
        """Returns the highest cell in each point's column that is at most a step above the point, or −1."""
        ground = self._grid.in_columns(self.layout.to_ground(points))
        point, cell = find_rows(self._cells.column, keys_at(ground[:, :2]))
        is_under = self._cells.ground[cell, 2] <= ground[point, 2] + self._grid.step_height
        cells = np.full(len(ground), -1)
        np.maximum.at(cells, point[is_under], cell[is_under])
        return cells

    def nearest_cell(self, point: ArrayLike, max_distance: float = math.inf, region: int | None = None) -> int:
        """Returns the nearest cell where the agent has room, of one region or of any, or −1."""
        ground = self.layout.to_ground(point)
        key = keys_at(ground[:2] / self.cell_size)
        for reach in (*_SEARCH_COLUMNS, None):
            if reach:
                cells = find_rows(self._cells.column, key - reach + np.arange(-reach, reach + 1) * ROW, 2 * reach + 1)[
                    1
                ]
            else:
                cells = np.arange(len(self))
            cells = cells[self.has_room[cells] if region is None else self.regions[cells] == region]
            offsets = self._cells.ground.take(cells, axis=0) - ground
            squares = np.einsum("ij,ij->i", offsets, offsets)
            distance = math.sqrt(squares.min(initial=math.inf))
            if not reach or min(distance, max_distance) <= reach * self.cell_size:
                break
        return int(cells[squares.argmin()]) if len(cells) and distance <= max_distance else -1

    def distances_from(self, cells: ArrayLike, limit: float = math.inf) -> Array:
        """Returns how far each cell is on foot from one cell, or from the nearest of several.

        It is infinite where there is no way, or none within `limit`. A low limit makes the search quick.
        """
        return self._finder.distances_from(np.atleast_1d(cells), limit)

    def find_path(self, start: ArrayLike, goal: ArrayLike, *, partial: bool = False) -> Array | None:
        """Returns the corners of a short way between the cells nearest to two points, both ends included.

        If there is no way, it returns None, or with `partial` the way to the nearest place that can be reached.
        """
        first, last = self.nearest_cell(start), self.nearest_cell(goal)
        if first < 0:
            return None
        if self.regions[first] != self.regions[last]:
            if not partial:
                return None
            last = self.nearest_cell(goal, region=self.regions[first])
        return self.corners_of(self._finder.route(first, last))

    def corners_of(self, route: ArrayLike) -> Array:
        """Straightens a chain of neighbouring cells, and returns the points of its corners and its ends."""
        return self.layout.to_scene(self._cells.ground[self._finder.corners(np.asarray(route))])

    def can_walk_straight(self, start: int, end: int) -> bool:
        """Returns whether the line between two cells is clear of walls, and keeps away from drops."""
        return start == end or self._finder.is_straight_walk(start, end, max_edge_cost=0)

    def fits(self, points: ArrayLike) -> Array:
        """Returns whether the agent would be clear of all solids at each point. One-way platforms do not count.

        It is meant for points in mid-air. It may err by up to a cell toward False, also on a sloping floor, so ask
        `has_room` about cells.
        """
        ground = self._grid.in_columns(self.layout.to_ground(points))
        batches = np.split(ground, range(_FIT_BATCH, len(ground), _FIT_BATCH))
        return np.concatenate([self._fits(batch) for batch in batches])

    def _fits(self, ground: Array) -> Array:
        spans, agent, tolerance = self._solid_spans, self.agent, self._grid.tolerance
        reach = self._grid.cells_across(agent.radius)
        rows = np.zeros(1, int) if self.layout is Layout.SIDE_VIEW else np.arange(-reach, reach + 1)
        firsts = keys_at(ground[:, :2])[:, None] - reach + rows * ROW
        row, span = find_rows(spans.column, firsts.ravel(), 2 * reach + 1)
        point = row // len(rows)
        feet = ground[:, 2][point]
        overlap = np.minimum(spans.high[span] - feet, feet + agent.height - spans.low[span])
        point, span, overlap = (it[overlap > tolerance] for it in (point, span, overlap))
        distance = distances_to_boxes(ground[point, :2], spans.box[span]) * self.cell_size
        distance = rounded_distances(distance, overlap, self._grid)
        return np.bincount(point[distance < agent.radius - tolerance], minlength=len(ground)) == 0

    @cached_property
    def _solid_spans(self) -> Spans:
        spans = self._spans.gather()[0]
        return take(spans, np.flatnonzero(~spans.is_one_way))
