"""2D polygons and chains, as (n, 2) arrays of their corners in order. Thousands of corners are no burden."""

from collections.abc import Iterator

import numpy as np

from diorama.runtime.geometry.rotations import Array

_PAIRS_AT_ONCE = 200_000


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def signed_area(points: Array) -> float:
    return float(cross(points, np.roll(points, -1, axis=0)).sum() / 2)


def centroid(points: Array) -> Array:
    following = np.roll(points, -1, axis=0)
    return cross(points, following) @ (points + following) / (6 * signed_area(points))


def is_chain(points: Array) -> bool:
    """Returns whether the points make at least one segment, and each segment has a length."""
    return len(points) > 1 and bool(np.diff(points, axis=0).any(axis=1).all())


def is_simple(points: Array) -> bool:
    """Returns whether the polygon has an area, and no edge crosses or touches another but at a shared corner."""
    return abs(signed_area(points)) > 1e-6 and next(crossing_edges(points), None) is None


def crossing_edges(points: Array) -> Iterator[Array]:
    """Yields arrays of the numbers of edges that cross or touch another. Edge i runs from corner i to the next."""
    starts, ends = points, np.roll(points, -1, axis=0)
    lows, highs = np.minimum(starts, ends), np.maximum(starts, ends)

    def straddles(edges: Array, others: Array) -> Array:
        origins, spans = starts[edges], ends[edges] - starts[edges]
        return cross(spans, starts[others] - origins) * cross(spans, ends[others] - origins) <= 0

    for first, second in overlapping_on_one_axis(lows, highs):
        apart = np.abs(first - second)
        boxes_meet = ((lows[first] <= highs[second]) & (lows[second] <= highs[first])).all(axis=1)
        first, second = (it[boxes_meet & (apart > 1) & (apart < len(points) - 1)] for it in (first, second))
        if (crosses := straddles(first, second) & straddles(second, first)).any():
            yield np.concatenate([first[crosses], second[crosses]])


def overlapping_on_one_axis(lows: Array, highs: Array) -> Iterator[tuple[Array, Array]]:
    """Yields the pairs of boxes that sweep and prune leaves, along the axis that leaves fewer, a batch at a time."""
    sweeps = []
    for axis in range(2):
        order = lows[:, axis].argsort()
        counts = lows[order, axis].searchsorted(highs[order, axis], side="right") - np.arange(len(order)) - 1
        sweeps.append((order, counts))
    order, counts = min(sweeps, key=lambda sweep: int(sweep[1].sum()))
    batch_starts = np.flatnonzero(np.diff(counts.cumsum() // _PAIRS_AT_ONCE)) + 1
    for ranks in np.split(np.arange(len(order)), batch_starts):
        sizes = counts[ranks]
        first = ranks.repeat(sizes)
        steps = np.arange(len(first)) - (sizes.cumsum() - sizes).repeat(sizes) + 1
        yield order[first], order[first + steps]
