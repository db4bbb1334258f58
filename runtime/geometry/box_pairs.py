"""Finds the overlapping pairs between two sets of axis-aligned boxes."""

import numpy as np

from diorama.runtime.geometry.rotations import Array

_FEW_BOXES = 16  # in either set. Testing every pair is then quicker than sorting.


def overlapping_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """Returns the index in each set of every pair that overlaps or touches, in no particular order.

    A set is an (n, 2, 3) array of lowest and highest corners.
    """
    if min(len(first), len(second)) <= _FEW_BOXES:
        meets = (first[:, None, 0] <= second[:, 1]) & (first[:, None, 1] >= second[:, 0])
        rows, others = (meets[..., 0] & meets[..., 1] & meets[..., 2]).nonzero()
        return rows, others
    sweep, *other_sweeps = sorted((_Sweep(first, second, axis) for axis in range(3)), key=lambda it: it.pair_count)
    rows, others = sweep.pairs()
    for axis in (it.axis for it in other_sweeps):
        (lows, highs), (other_lows, other_highs) = first[:, :, axis].T, second[:, :, axis].T
        meets = (lows.take(rows) <= other_highs.take(others)) & (highs.take(rows) >= other_lows.take(others))
        rows, others = rows.compress(meets), others.compress(meets)
    return rows, others


class _Sweep:
    """Sweep and prune along one axis. Two intervals overlap when one of them starts within the other."""

    def __init__(self, first: Array, second: Array, axis: int) -> None:
        self.axis = axis
        self._within_first = _StartsWithin(first[:, :, axis], second[:, 0, axis], counts_ties=True)
        self._within_second = _StartsWithin(second[:, :, axis], first[:, 0, axis], counts_ties=False)
        self.pair_count = int(self._within_first.counts.sum() + self._within_second.counts.sum())

    def pairs(self) -> tuple[Array, Array]:
        rows, others = self._within_first.pairs()
        more_others, more_rows = self._within_second.pairs()
        return np.concatenate([rows, more_rows]), np.concatenate([others, more_others])


class _StartsWithin:
    """The starts that lie within each interval. A tie is a start that is equal to the interval's own."""

    def __init__(self, intervals: Array, starts: Array, counts_ties: bool) -> None:
        self._order = starts.argsort()
        ordered = starts[self._order]
        self._firsts = ordered.searchsorted(intervals[:, 0], "left" if counts_ties else "right")
        self.counts = ordered.searchsorted(intervals[:, 1], "right") - self._firsts

    def pairs(self) -> tuple[Array, Array]:
        """Returns the index of the interval, and that of the start, for each pair."""
        intervals = np.repeat(np.arange(len(self.counts)), self.counts)
        pairs_before = self.counts.cumsum() - self.counts
        ranks = np.arange(len(intervals)) + np.repeat(self._firsts - pairs_before, self.counts)
        return intervals, self._order.take(ranks)
