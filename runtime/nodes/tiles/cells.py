"""The cells of a tile map. They are kept in chunks, so that an edit costs the same on a map of any size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from diorama.runtime.geometry.rotations import Array

MAX_TILE_MAP_SIDE = 2048
CHUNK_SIZE = 64  # cells per side
# A cell is 0 if empty, or else its tile's number from 1 plus any of these flags. SWAP_AXES applies before the flips.
FLIP_X, FLIP_Y, SWAP_AXES = 1 << 24, 1 << 25, 1 << 26
TILE_BITS = FLIP_X - 1

Cell = tuple[int, int]  # a column and a row


class Chunk:
    """A square of cells, of which at least one is painted. Versions of a map share the chunks that they both have."""

    def __init__(self, values: Array) -> None:
        self.values = values  # indexed by row, then column
        self.values.flags.writeable = False

    @cached_property
    def bounds(self) -> tuple[int, int, int, int]:
        """The left, top, right and bottom edges of its painted cells."""
        columns, rows = (np.flatnonzero(self.values.any(axis=axis)).tolist() for axis in (0, 1))
        return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.values))

    @cached_property
    def distinct_values(self) -> frozenset[int]:
        return frozenset(np.unique(self.values).tolist()) - {0}


class TileCells:
    """An immutable grid with no fixed bounds. The chunk at (x, y) starts at the cell (x, y) × CHUNK_SIZE."""

    def __init__(self, chunks: Mapping[Cell, Chunk] | None = None) -> None:
        self.chunks = chunks or {}
        # What `painted` changed, so that comparing with the version before need not visit every chunk.
        self._changed_since: WeakKeyDictionary[TileCells, set[Cell]] = WeakKeyDictionary()

    @classmethod
    def from_array(cls, values: Array, corner: Cell = (0, 0)) -> TileCells:
        """`values` is indexed by row, then column, and `corner` is the cell of its first entry."""
        chunks = {}
        end = (corner[0] + values.shape[1], corner[1] + values.shape[0])
        for key, in_chunk, in_array in _chunks_in(corner, end):
            if values[in_array].any():
                chunk_values = _empty_chunk_values()
                chunk_values[in_chunk] = values[in_array]
                chunks[key] = Chunk(chunk_values)
        return cls(chunks)

    @property
    def corner(self) -> Cell:
        """The top left cell of the bounds of what is painted."""
        return self._bounds[0]

    @property
    def end(self) -> Cell:
        """The cell just past the bottom right of the bounds of what is painted."""
        return self._bounds[1]

    @property
    def size(self) -> Cell:
        return self.end[0] - self.corner[0], self.end[1] - self.corner[1]

    @property
    def values(self) -> Array:
        """A copy of all the cells from `corner` to `end`. Its cost grows with the map."""
        return self.region(self.corner, self.end)

    @cached_property
    def count(self) -> int:
        """The number of painted cells."""
        return sum(chunk.count for chunk in self.chunks.values())

    @cached_property
    def distinct_values(self) -> frozenset[int]:
        return frozenset().union(*(chunk.distinct_values for chunk in self.chunks.values()))

    def value_at(self, cell: Cell) -> int:
        chunk = self.chunks.get((cell[0] // CHUNK_SIZE, cell[1] // CHUNK_SIZE))
        return int(chunk.values[cell[1] % CHUNK_SIZE, cell[0] % CHUNK_SIZE]) if chunk else 0

    def at(self, positions: Array) -> Array:
        """Returns the values at an (n, 2) array of columns and rows."""
        values = np.zeros(len(positions), np.int32)
        for key, indices, in_chunk in _group_by_chunk(positions):
            if chunk := self.chunks.get(key):
                values[indices] = chunk.values[in_chunk]
        return values

    def region(self, start: Cell, end: Cell) -> Array:
        """Returns a copy of the cells from `start` up to but not including `end`, indexed by row first."""
        values = np.zeros((end[1] - start[1], end[0] - start[0]), np.int32)
        for key, in_chunk, in_array in _chunks_in(start, end):
            if chunk := self.chunks.get(key):
                values[in_array] = chunk.values[in_chunk]
        return values

    def painted(self, positions: Array, values: Array | int) -> TileCells | None:
        """Returns a copy with values set at an (n, 2) array of columns and rows, or None if it would be too large."""
        values = np.broadcast_to(values, len(positions))
        if self._outgrows_limit(positions[values != 0]):
            return None
        chunks, changed = dict(self.chunks), set()
        for key, indices, in_chunk in _group_by_chunk(positions):
            old = chunks.get(key)
            new_values = old.values.copy() if old else _empty_chunk_values()
            new_values[in_chunk] = values[indices]
            if not new_values.any():
                chunks.pop(key, None)
            elif not (old and np.array_equal(old.values, new_values)):
                chunks[key] = Chunk(new_values)
            if chunks.get(key) is not old:
                changed.add(key)
        result = TileCells(chunks)
        result._changed_since[self] = changed
        if self.chunks and ((positions > self.corner) & (positions + 1 < self.end)).all():
            result._bounds = self._bounds
        return result

    def changed_chunks(self, older: TileCells) -> set[Cell]:
        """Returns the keys of the chunks that were added, removed or changed."""
        if older is self:
            return set()
        if older in self._changed_since:
            return set(self._changed_since[older])
        replaced = {key for key, _ in self.chunks.items() ^ older.chunks.items()}
        in_both = (key for key in replaced if key in self.chunks and key in older.chunks)
        return replaced - {key for key in in_both if np.array_equal(self.chunks[key].values, older.chunks[key].values)}

    def flood_fill_cells(self, cell: Cell) -> Array:
        """Returns the cells that a flood fill from this one covers. The fill stops at the bounds of what is painted."""
        if np.less(cell, self.corner).any() or np.greater_equal(cell, self.end).any():
            return np.array([cell])
        reach = CHUNK_SIZE
        while True:  # the window grows until the fill fits in it, so a small fill does not read a large map
            low = np.maximum(np.subtract(cell, reach), self.corner)
            high = np.minimum(np.add(cell, reach), self.end)
            filled = _flood_fill(self.region(tuple(low.tolist()), tuple(high.tolist())), *(cell - low).tolist()) + low
            is_cut_off = (filled.min(axis=0) == low) & (low > self.corner)
            is_cut_off |= (filled.max(axis=0) == high - 1) & (high < self.end)
            if not is_cut_off.any():
                return np.asarray(filled)
            reach *= 4

    @cached_property
    def _bounds(self) -> tuple[Cell, Cell]:
        if not self.chunks:
            return (0, 0), (0, 0)
        columns, rows = zip(*self.chunks, strict=True)
        outer_columns, outer_rows = (min(columns), max(columns)), (min(rows), max(rows))
        outer = [key for key in self.chunks if key[0] in outer_columns or key[1] in outer_rows]
        edges = np.tile(outer, 2) * CHUNK_SIZE + [self.chunks[key].bounds for key in outer]
        return tuple(edges[:, :2].min(axis=0).tolist()), tuple(edges[:, 2:].max(axis=0).tolist())

    def _outgrows_limit(self, added: Array) -> bool:
        if not len(added):
            return False
        low, high = added.min(axis=0), added.max(axis=0) + 1
        if self.chunks:
            low, high = np.minimum(low, self.corner), np.maximum(high, self.end)
        return bool((high - low).max() > MAX_TILE_MAP_SIDE)


def _empty_chunk_values() -> Array:
    return np.zeros((CHUNK_SIZE, CHUNK_SIZE), np.int32)


def _chunks_in(start: Cell, end: Cell) -> Iterator[tuple[Cell, tuple[slice, slice], tuple[slice, slice]]]:
    """Yields each chunk that a rectangle reaches, with their overlap as an index into the chunk and the rectangle."""
    columns = list(_overlaps(start[0], end[0]))
    for y, rows_in_chunk, rows in _overlaps(start[1], end[1]):
        for x, columns_in_chunk, own_columns in columns:
            yield (x, y), (rows_in_chunk, columns_in_chunk), (rows, own_columns)


def _overlaps(start: int, end: int) -> Iterator[tuple[int, slice, slice]]:
    for first in range(start // CHUNK_SIZE * CHUNK_SIZE, end, CHUNK_SIZE):
        low, high = max(start, first), min(end, first + CHUNK_SIZE)
        yield first // CHUNK_SIZE, slice(low - first, high - first), slice(low - start, high - start)


def _group_by_chunk(positions: Array) -> Iterator[tuple[Cell, Array, tuple[Array, Array]]]:
    """Yields each chunk's key, the indices of the positions that lie in it, and their rows and columns there."""
    if not len(positions):
        return
    keys, within = np.divmod(positions, CHUNK_SIZE)
    order = np.lexsort(keys.T)
    starts = np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1
    for indices in np.split(order, starts):
        yield tuple(keys[indices[0]].tolist()), indices, (within[indices, 1], within[indices, 0])


def _flood_fill(values: Array, column: int, row: int) -> Array:
    matching = values == values[row, column]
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
    return np.argwhere(np.isin(runs, list(reached)))[:, ::-1]
