"""The cell grid of a tile map. It has no fixed bounds, and grows to hold what is painted."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array

MAX_TILE_MAP_SIDE = 2048
# A cell is 0 if empty, or else its tile's number from 1 plus any of these flags. SWAP_AXES applies before the flips.
FLIP_X, FLIP_Y, SWAP_AXES = 1 << 24, 1 << 25, 1 << 26
TILE_BITS = FLIP_X - 1

Cell = tuple[int, int]


class TileCells(NamedTuple):
    values: Array  # indexed by row, then column
    corner: Cell = (0, 0)  # the column and row of values[0, 0]

    @property
    def end(self) -> Cell:
        return self.corner[0] + self.values.shape[1], self.corner[1] + self.values.shape[0]

    def region(self, start: Cell, end: Cell) -> "TileCells":
        """Returns a copy of the cells from `start` up to but not including `end`."""
        values = np.zeros((end[1] - start[1], end[0] - start[0]), np.int32)
        low, high = np.maximum(start, self.corner), np.minimum(end, self.end)
        if (low < high).all():
            values[_slices(low - start, high - start)] = self.values[_slices(low - self.corner, high - self.corner)]
        return TileCells(values, start)

    def painted(self, positions: Array, tiles: Array | int) -> "TileCells | None":
        """Returns a copy with tiles set at an (n, 2) array of columns and rows, or None if it would be too large."""
        reached = np.vstack([positions, *([self.corner, np.subtract(self.end, 1)] if self.values.size else [])])
        if np.ptp(reached, axis=0).max() >= MAX_TILE_MAP_SIDE:
            return None
        grown = self.region(tuple(reached.min(axis=0).tolist()), tuple((reached.max(axis=0) + 1).tolist()))
        grown.values[tuple((positions - grown.corner).T[::-1])] = tiles
        return grown

    def flood_fill_cells(self, cell: Cell) -> Array:
        """Returns the cells that a flood fill from this one covers. The fill stops at the bounds of the grid."""
        column, row = np.subtract(cell, self.corner).tolist()
        if not (0 <= row < len(self.values) and 0 <= column < self.values.shape[1]):
            return np.array([cell])
        matching = self.values == self.values[row, column]
        # Each run of a row has a number, so the flood goes from run to run, and not from cell to cell.
        runs = np.cumsum(matching & ~np.pad(matching, ((0, 0), (1, 0)))[:, :-1]).reshape(matching.shape) * matching
        touching = matching[:-1] & matching[1:]
        touching[:, 1:] &= ~touching[:, :-1].copy()
        neighbours = defaultdict(list)
        for upper, lower in zip(runs[:-1][touching].tolist(), runs[1:][touching].tolist(), strict=True):
            neighbours[upper].append(lower)
            neighbours[lower].append(upper)
        reached = set()
        pending = [int(runs[row, column])]
        while pending:
            if (run := pending.pop()) not in reached:
                reached.add(run)
                pending += neighbours[run]
        return np.asarray(np.argwhere(np.isin(runs, list(reached)))[:, ::-1] + self.corner)

    def trimmed(self) -> "TileCells":
        columns, rows = (np.flatnonzero(self.values.any(axis=axis)).tolist() for axis in (0, 1))
        if not rows:
            return TileCells(np.zeros((0, 0), np.int32))
        x, y = self.corner
        return self.region((x + columns[0], y + rows[0]), (x + columns[-1] + 1, y + rows[-1] + 1))


def _slices(low: Array, high: Array) -> tuple[slice, slice]:
    return slice(low[1], high[1]), slice(low[0], high[0])
