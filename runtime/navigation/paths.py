"""Shortest ways over the cells of a surface, and their straightening."""

from functools import cached_property
from typing import Any

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.cells import Cells
from diorama.runtime.navigation.columns import best_in_runs, find_rows, is_first, keys_at
from diorama.runtime.navigation.grid import Grid

EDGE_COST = 3.0  # how much more a step costs at the very edge of a drop. It falls to none at a radius from there.


class PathFinder:
    def __init__(self, cells: Cells, grid: Grid) -> None:
        self._cells = cells
        self._grid = grid
        self._step_lengths = np.hypot(*grid.directions.T) * grid.cell_size

    @cached_property
    def regions(self) -> Array:
        from scipy.sparse.csgraph import connected_components

        cells = self._cells
        forward = cells.neighbours[:, ::2]
        labels = connected_components(_graph(forward, np.ones(forward.shape)), directed=False)[1]
        is_used = np.bincount(labels[cells.has_room], minlength=len(labels)) > 0
        return np.where(cells.has_room, (is_used.cumsum() - 1)[labels], -1)

    def distances_from(self, cells: Array, limit: float) -> Array:
        from scipy.sparse.csgraph import dijkstra

        return np.asarray(dijkstra(self._length_graph, indices=cells, limit=limit, min_only=True))

    def route(self, start: int, goal: int) -> Array:
        """Returns every cell of a cheapest way between two cells of one region."""
        from scipy.sparse.csgraph import dijkstra

        limit = (
            1.5 * float(np.linalg.norm(self._cells.ground[start] - self._cells.ground[goal])) + self._grid.drop_range
        )
        while True:
            costs, following = dijkstra(self._cost_graph, indices=goal, limit=limit, return_predecessors=True)
            if np.isfinite(costs[start]):
                break
            limit *= 3
        route = [start]
        while route[-1] != goal:
            route.append(following[route[-1]])
        return np.array(route)

    def corners(self, route: Array) -> Array:
        """Returns those cells of a route between which the agent can walk straight."""
        totals = np.append([0], self._edge_costs(route).cumsum())
        kept = [0]
        while (first := kept[-1]) < len(route) - 1:
            reached, blocked = first + 1, len(route)
            trial = blocked - 1
            while blocked - reached > 1:
                if self.is_straight_walk(route[first], route[trial], totals[trial + 1] - totals[first]):
                    reached = trial
                else:
                    blocked = trial
                trial = (reached + blocked) // 2
            kept.append(reached)
        return route[kept]

    def is_straight_walk(self, start: int, end: int, max_edge_cost: float) -> bool:
        """The floor must stay within a step of the line, so that what has no body can follow the line itself."""
        cells, grid = self._cells, self._grid
        first, last = cells.ground[start], cells.ground[end]
        ends = np.floor(grid.in_columns(cells.ground[[start, end]])[:, :2]) + 0.5
        count = int(np.abs(ends[1] - ends[0]).max())
        if not count:
            return False
        shares = np.arange(count + 1) / count
        sample, found = find_rows(cells.column, keys_at(ends[0] + shares[:, None] * (ends[1] - ends[0])))
        gaps = np.abs(cells.ground[found, 2] - (first[2] + shares[sample] * (last[2] - first[2])))
        if len(found) > count + 1:
            nearest = best_in_runs(np.flatnonzero(is_first(sample)), -gaps)
            found, gaps = found[nearest], gaps[nearest]
        return bool(
            len(found) == count + 1
            and gaps.max() <= grid.step_height
            and (cells.neighbours[found[:-1]] == found[1:, None]).any(axis=1).all()
            and self._edge_costs(found).sum() <= max_edge_cost + 1e-3
        )

    def _edge_costs(self, cells: Array | slice) -> Array:
        return EDGE_COST * np.maximum(1 - self._cells.drop_distance[cells] / self._grid.agent.radius, 0)

    def _lengths(self) -> Array:
        heights = self._cells.ground[:, 2].copy()
        rises = heights[self._cells.neighbours] - heights[:, None]
        return np.asarray(np.sqrt(rises * rises + self._step_lengths**2))

    @cached_property
    def _length_graph(self) -> Any:
        return _graph(self._cells.neighbours, self._lengths())

    @cached_property
    def _cost_graph(self) -> Any:
        return _graph(self._cells.neighbours, self._lengths() * (1 + self._edge_costs(slice(None)))[:, None])


def _graph(neighbours: Array, weights: Array) -> Any:
    """Returns a SciPy graph. A missing neighbour becomes a step on the spot, so all rows are equally long."""
    from scipy.sparse import csr_array

    count, width = neighbours.shape
    targets = np.where(neighbours < 0, np.arange(count, dtype=np.int32)[:, None], neighbours)
    starts = np.arange(count + 1, dtype=np.int32) * width
    return csr_array((weights.ravel(), targets.ravel(), starts), shape=(count, count))
