"""The cells of a tile map, which has no edge: it grows to hold what is painted."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from runtime.geometry.rotations import Array

LONGEST_SIDE = 2048
# A cell is 0, or its tile's number from 1 with any of these added. The axes are swapped first.
FLIP_X, FLIP_Y, SWAP_AXES = 1 << 24, 1 << 25, 1 << 26
TILE_BITS = FLIP_X - 1

Cell = tuple[int, int]


class Cells(NamedTuple):
    values: Array  # rows first
    corner: Cell = (0, 0)  # the column and row of the first

    @property
    def end(self) -> Cell:
        return self.corner[0] + self.values.shape[1], self.corner[1] + self.values.shape[0]

    def window(self, start: Cell, end: Cell) -> "Cells":
        """A copy of that part of the plane, up to but without `end`."""
        values = np.zeros((end[1] - start[1], end[0] - start[0]), np.int32)
        low, high = np.maximum(start, self.corner), np.minimum(end, self.end)
        if (low < high).all():
            values[_area(low - start, high - start)] = self.values[_area(low - self.corner, high - self.corner)]
        return Cells(values, start)

    def painted(self, places: Array, tiles: Array | int) -> "Cells | None":
        """With tiles at (n, 2) columns and rows, or None if it would then be too large."""
        reached = np.vstack([places, *([self.corner, np.subtract(self.end, 1)] if self.values.size else [])])
        if np.ptp(reached, axis=0).max() >= LONGEST_SIDE:
            return None
        grown = self.window(tuple(reached.min(axis=0).tolist()), tuple((reached.max(axis=0) + 1).tolist()))
        grown.values[tuple((places - grown.corner).T[::-1])] = tiles
        return grown

    def pond(self, cell: Cell) -> Array:
        """The places that join this one edge to edge and hold the same. It ends at the bounds of what is painted."""
        column, row = np.subtract(cell, self.corner).tolist()
        if not (0 <= row < len(self.values) and 0 <= column < self.values.shape[1]):
            return np.array([cell])
        alike = self.values == self.values[row, column]
        # Each run of a row has a number, so the flood goes from run to run, and not from cell to cell.
        runs = np.cumsum(alike & ~np.pad(alike, ((0, 0), (1, 0)))[:, :-1]).reshape(alike.shape) * alike
        touching = alike[:-1] & alike[1:]
        touching[:, 1:] &= ~touching[:, :-1].copy()
        neighbours = defaultdict(list)
        for upper, lower in zip(runs[:-1][touching].tolist(), runs[1:][touching].tolist(), strict=True):
            neighbours[upper].append(lower)
            neighbours[lower].append(upper)
        reached, pending = set(), [int(runs[row, column])]
        while pending:
            if (run := pending.pop()) not in reached:
                reached.add(run)
                pending += neighbours[run]
        return np.asarray(np.argwhere(np.isin(runs, list(reached)))[:, ::-1] + self.corner)

    def trimmed(self) -> "Cells":
        columns, rows = (np.flatnonzero(self.values.any(axis=axis)).tolist() for axis in (0, 1))
        if not rows:
            return Cells(np.zeros((0, 0), np.int32))
        x, y = self.corner
        return self.window((x + columns[0], y + rows[0]), (x + columns[-1] + 1, y + rows[-1] + 1))


def _area(low: Array, high: Array) -> tuple[slice, slice]:
    return slice(low[1], high[1]), slice(low[0], high[0])
