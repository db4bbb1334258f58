"""A search outward from one goal, which can be spread over several steps and serves everyone who heads there."""

import numpy as np

from diorama.runtime.navigation.paths import EDGE_COST
from diorama.runtime.navigation.surface import WalkableSurface

_STRAIGHT_COST, _DIAGONAL_COST = 10, 14  # whole numbers, so that equally long ways compare as equal
_WORK_PER_WAVE = 250  # the fixed cost of a wave, as a number of cells
_UNREACHED = np.iinfo(np.int32).max


class FlowField:
    """Holds the direction toward the goal from each cell that the search has reached."""

    def __init__(self, surface: WalkableSurface, goal: int) -> None:
        self.goal = goal
        self.wanted: list[int] = []  # it finishes once it has reached these cells
        self.last_used = 0  # a tick
        self._surface = surface
        self._directions = np.full(len(surface), -1, np.int8)
        self._step_costs = np.where(surface.directions.all(axis=1), _DIAGONAL_COST, _STRAIGHT_COST).astype(np.int32)
        self._costs = np.full(len(surface) + 1, _UNREACHED, np.int32)
        self._costs[[goal, -1]] = 0  # the last entry stands for a missing neighbour, which nothing improves on
        self._is_open = np.zeros(len(surface), bool)
        self._open = np.array([goal])

    @property
    def is_finished(self) -> bool:
        return not len(self._open)

    def reaches(self, cell: int) -> bool:
        return cell == self.goal or self._directions.item(cell) >= 0

    def spread(self, work: int) -> int:
        """Searches on, and returns how much of the work is left."""
        while work > 0 and not self.is_finished:
            work -= self._spread_one_wave() + _WORK_PER_WAVE
            if self.is_finished or self._costs[self.wanted].max(initial=0) < _UNREACHED:
                self._open = self._costs = self._is_open = np.zeros(0, int)
        return work

    def route(self, start: int, max_cells: int) -> list[int]:
        """Returns the first cells of the way from a cell that it reaches."""
        route, neighbours = [start], self._surface.neighbours
        while start != self.goal and len(route) < max_cells:
            start = neighbours.item(start, self._directions.item(start))
            route.append(start)
        return route

    def _spread_one_wave(self) -> int:
        """Expands all of the cheapest open cells at once, and returns how many they are."""
        surface, costs = self._surface, self._costs
        open_costs = costs.take(self._open)
        is_cheap = open_costs < open_costs.min() + 2 * _DIAGONAL_COST
        cells, waiting = self._open[is_cheap], self._open[~is_cheap]
        self._is_open[cells] = False
        near_drop = np.maximum(1 - surface.drop_distances.take(cells) / surface.agent.radius, 0)
        leaving = open_costs[is_cheap] + (near_drop * (EDGE_COST * _STRAIGHT_COST)).astype(np.int32)
        offers = (leaving[:, None] + self._step_costs).ravel()
        around = surface.neighbours.take(cells, axis=0).ravel()
        better = np.flatnonzero(offers < costs.take(around))
        around, offers = around.take(better), offers.take(better)
        np.minimum.at(costs, around, offers)
        is_best = offers == costs.take(around)
        around, back = around[is_best], better[is_best] % len(self._step_costs) ^ 1  # opposite directions are paired
        self._directions[around] = back
        fresh = around[(self._directions.take(around) == back) & ~self._is_open.take(around)]
        self._is_open[fresh] = True
        self._open = np.concatenate([waiting, fresh])
        return len(cells)
