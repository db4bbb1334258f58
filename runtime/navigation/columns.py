"""The grid of columns that a level is cut into, and helpers for tables of arrays that are sorted by column.

A column's key is one integer that sorts by row and then along the row. Only columns that hold something are stored.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.pieces import ranges

ROW = 1 << 20  # the difference between the keys of two columns in rows next to each other
KEY_BITS = 40
MAX_COLUMN = ROW // 2 - 1024  # the grid ends this many columns from the origin

Table = TypeVar("Table", bound=tuple[Array, ...])  # a NamedTuple of arrays that have one row for each item


def key_of(u: Array, v: Array) -> Array:
    return (v + ROW // 2) * ROW + (u + ROW // 2)


def column_of(keys: Array) -> tuple[Array, Array]:
    return (keys & (ROW - 1)) - ROW // 2, keys // ROW - ROW // 2


def keys_at(positions: Array) -> Array:
    """Returns the key of the column that holds each position, which is measured in columns."""
    columns = np.floor(positions).clip(-MAX_COLUMN - 1, MAX_COLUMN + 1).astype(np.int64)
    return key_of(columns[..., 0], columns[..., 1])


def find_rows(keys: Array, firsts: Array, width: int = 1) -> tuple[Array, Array]:
    """Finds the rows of sorted `keys` that are in the `width` columns from each of `firsts` on.

    Returns which of `firsts` each was found for, and the rows.
    """
    starts = keys.searchsorted(firsts)
    counts = keys.searchsorted(firsts + width) - starts
    return np.arange(len(firsts)).repeat(counts), ranges(starts, counts)


def take(table: Table, rows: Array) -> Table:
    make: Any = type(table)
    return make(*(it.take(rows, axis=0) for it in table))


def join(tables: Sequence[Table]) -> Table:
    make: Any = type(tables[0])
    return make(*map(np.concatenate, zip(*tables, strict=True)))


def is_first(groups: Array) -> Array:
    """Returns whether each item differs from the one before it."""
    flags = np.ones(len(groups), bool)
    flags[1:] = groups[1:] != groups[:-1]
    return flags


def best_in_runs(starts: Array, scores: Array) -> Array:
    """Returns the index of the first highest score in each run. The runs begin at `starts`."""
    highest = np.maximum.reduceat(scores, starts).repeat(np.diff(starts, append=len(scores)))
    best = np.flatnonzero(scores == highest)
    return best[best.searchsorted(starts)]


def begins_span(groups: Array, low: Array, high: Array, gap: float) -> Array:
    """Returns whether each interval lies more than `gap` above all before it in its group.

    The intervals are sorted by group and then by `low`.
    """
    begins = is_first(groups)
    reached = np.maximum.accumulate(begins.cumsum() + 1j * high).imag  # complex numbers order by their real part first
    begins[1:] |= low[1:] > reached[:-1] + gap
    return begins
