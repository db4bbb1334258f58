"""Finds the outline of convex pieces that touch or overlap, by removing what other pieces cover from each edge.

An outline is an array with one row for each edge: the x and y of its start and of its end, and 1 if it is one-way.
Edges run clockwise around what is solid. Solid and one-way pieces have separate outlines.
"""

import numpy as np

from diorama.runtime.geometry.polygons import cross, overlapping_on_one_axis
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.pieces import ConvexPieces, ranges

TOUCHING_PIXELS = 1e-4

NO_EDGES = np.zeros((0, 5))


def outer_edges(pieces: ConvexPieces, neighbours: ConvexPieces) -> Array:
    """Returns the part of the outline that lies on `pieces`, where `neighbours` are solid as well."""
    if not len(pieces):
        return NO_EDGES
    everything = ConvexPieces.joined([pieces, neighbours])
    starts, ends = everything.corners, everything.following_corners
    covered = [
        _covered_spans(everything, ends, *pairs) for pairs in _pairs_that_meet(everything, first_count=len(pieces))
    ]
    edges, begins, finishes = _gaps(len(pieces.corners), np.concatenate([np.zeros((0, 2)), *covered]))
    origins, spans = starts[edges], ends[edges] - starts[edges]
    one_way = pieces.one_way.repeat(pieces.counts)[edges]
    found = np.column_stack([origins + spans * begins[:, None], origins + spans * finishes[:, None], one_way])
    return join_collinear(found[np.hypot(*spans.T) * (finishes - begins) > TOUCHING_PIXELS])


def join_collinear(edges: Array) -> Array:
    """Makes one edge of those that go on from each other in a straight line."""
    if not len(edges):
        return edges
    spans = edges[:, 2:4] - edges[:, :2]
    lengths = np.hypot(*spans.T)
    directions = spans / lengths[:, None]
    lines = np.column_stack([directions.round(6), cross(directions, edges[:, :2]).round(3), edges[:, 4]])
    begins = np.sum(directions * edges[:, :2], axis=1)
    order = np.lexsort((begins, *lines.T))
    edges, directions, begins, lengths = edges[order], directions[order], begins[order], lengths[order]
    # The lines are laid end to end on one axis, so that one running maximum serves them all.
    line_numbers = np.append([0], np.diff(lines[order], axis=0).any(axis=1).cumsum())
    shifts = line_numbers * (np.ptp(begins) + lengths.max() + 1)
    reached = np.maximum.accumulate(begins + shifts + lengths)
    firsts = np.flatnonzero(np.append(True, (begins + shifts)[1:] > reached[:-1] + TOUCHING_PIXELS))
    joined = edges[firsts]
    joined_lengths = np.maximum.reduceat(begins + lengths, firsts) - begins[firsts]
    joined[:, 2:4] = joined[:, :2] + directions[firsts] * joined_lengths[:, None]
    return joined


def _pairs_that_meet(pieces: ConvexPieces, first_count: int) -> list[tuple[Array, Array]]:
    """Returns batches of pairs of one of the first pieces and any other of its kind, whose bounding boxes meet."""
    lows, highs = pieces.boxes[:, :2] - TOUCHING_PIXELS, pieces.boxes[:, 2:] + TOUCHING_PIXELS
    batches = []
    for first, second in overlapping_on_one_axis(lows, highs):
        meet = ((lows[first] <= highs[second]) & (lows[second] <= highs[first])).all(axis=1)
        meet &= pieces.one_way[first] == pieces.one_way[second]
        own, other = np.append(first[meet], second[meet]), np.append(second[meet], first[meet])
        batches.append((own[own < first_count], other[own < first_count]))
    return batches


def _covered_spans(pieces: ConvexPieces, ends: Array, own: Array, covers: Array) -> Array:
    """Clips each edge of the `own` pieces by the other piece of its pair, as Cyrus and Beck do.

    Returns the spans that are covered, on an axis where edge i runs from 2i to 2i + 1.
    """
    starts = pieces.corners
    edges, covers = ranges(pieces.starts[own], pieces.counts[own]), covers.repeat(pieces.counts[own])
    boxes = pieces.boxes[covers]
    lows, highs = np.minimum(starts[edges], ends[edges]), np.maximum(starts[edges], ends[edges])
    is_near = ((lows <= boxes[:, 2:] + TOUCHING_PIXELS) & (highs >= boxes[:, :2] - TOUCHING_PIXELS)).all(axis=1)
    edges, covers = edges[is_near], covers[is_near]
    if not len(edges):
        return np.zeros((0, 2))

    directions = (ends - starts) / np.hypot(*(ends - starts).T)[:, None]
    side_counts = pieces.counts[covers]
    sides, clipped = ranges(pieces.starts[covers], side_counts), edges.repeat(side_counts)
    side_starts, side_directions = starts[sides], directions[sides]
    at_start, at_end = (cross(it[clipped] - side_starts, side_directions) for it in (starts, ends))  # positive outside
    for distances in (at_start, at_end):
        distances[np.abs(distances) < TOUCHING_PIXELS] = 0
    crossing = at_start / np.where(at_start == at_end, 1, at_start - at_end)
    enters = np.where(at_start > 0, np.where(at_end < 0, crossing, 1), 0)
    leaves = np.where(at_end > 0, np.where(at_start < 0, crossing, 0), 1)
    # A side that lies along the edge covers it only if the two face each other.
    enters[(at_start == 0) & (at_end == 0) & (np.sum(directions[clipped] * side_directions, axis=1) > 0)] = 1
    firsts = side_counts.cumsum() - side_counts
    spans = np.column_stack([np.maximum.reduceat(enters, firsts), np.minimum.reduceat(leaves, firsts)])
    return (spans + 2 * edges[:, None])[spans[:, 0] < spans[:, 1]]


def _gaps(edge_count: int, covered: Array) -> tuple[Array, Array, Array]:
    """Returns the edge of each span that is not covered, and the fractions of that edge at which it begins and ends."""
    between_edges = 2.0 * np.arange(edge_count + 1)[:, None] - (1, 0)
    spans = np.concatenate([between_edges, covered])
    spans = spans[spans[:, 0].argsort()]
    begins, finishes = np.maximum.accumulate(spans[:-1, 1]), spans[1:, 0]
    is_gap = begins < finishes
    edges = (begins[is_gap] // 2).astype(int)
    return edges, begins[is_gap] - 2 * edges, finishes[is_gap] - 2 * edges
