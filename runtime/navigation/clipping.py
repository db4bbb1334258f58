"""Cuts triangles into the parts that lie in each column of the grid."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.pieces import ranges
from diorama.runtime.navigation.columns import key_of

_TOUCH = 1e-4  # in columns. A triangle that enters a column by less only touches it.
_BATCH = 8192  # parts, whose arrays then fit in the processor's cache
_FAR = 1e30


class Parts(NamedTuple):
    triangle: Array
    column: Array
    low: Array  # (3, n): the lowest corner of each part's bounding box
    high: Array


def clip_to_columns(corners: Array, gradients: Array, window: Array) -> Parts:
    """Takes triangles in ground coordinates, with the first two measured in columns.

    `gradients` holds each one's rise per column, which is not finite for an upright one. `window` holds the first
    column and row to fill, and those after the last.
    """
    starts = np.ascontiguousarray(corners.transpose(2, 1, 0))  # by axis, edge and triangle
    edges = np.roll(starts, -1, axis=1) - starts
    near = np.flatnonzero((starts[0].max(axis=0) >= window[0]) & (starts[0].min(axis=0) <= window[2]))
    in_row, row = _cells_between(starts[1].min(axis=0)[near], starts[1].max(axis=0)[near], window[1::2])
    in_row = near[in_row]
    left, right, crossings = _row_extents(starts[:2].take(in_row, axis=2), edges[:2].take(in_row, axis=2), row)
    strip, u = _cells_between(left, right, window[::2])
    triangle, v = in_row[strip], row[strip]

    # Most parts of a large triangle fill their column, and need only its plane.
    is_upright = np.isinf(gradients[:, 0])
    along_u, along_v = np.where(is_upright, 0, gradients.T)
    crossings[:, 0, is_upright[in_row]] = _FAR
    at_origin = starts[2, 0] - along_u * starts[0, 0] - along_v * starts[1, 0]
    rise_u, rise_v = along_u[triangle], along_v[triangle]
    height = at_origin[triangle] + rise_u * u + rise_v * v
    low = np.stack([u, v, height + np.minimum(rise_u, 0) + np.minimum(rise_v, 0)])
    high = np.stack([u + 1, v + 1, height + np.maximum(rise_u, 0) + np.maximum(rise_v, 0)])
    is_cut = (u < crossings[:, 0].max(axis=0)[strip]) | (u + 1 > crossings[:, 1].min(axis=0)[strip])

    cut = np.flatnonzero(is_cut)
    for first in range(0, len(cut), _BATCH):
        at = cut[first : first + _BATCH]
        column, own = np.stack([u[at], v[at]]).astype(float), triangle[at]
        least, most = _edge_bounds(starts.take(own, axis=2), edges.take(own, axis=2), column)
        lines = crossings.take(strip[at], axis=2)
        for du, dv in ((0, 0), (0, 1), (1, 0), (1, 1)):
            corner = np.stack([column[0] + du, column[1] + dv, height[at] + rise_u[at] * du + rise_v[at] * dv])
            outside = ((corner[0] < lines[dv, 0]) | (corner[0] > lines[dv, 1])) * _FAR
            np.minimum(least, corner + outside, out=least)
            np.maximum(most, corner - outside, out=most)
        low[:, at], high[:, at] = least, most
    found = np.flatnonzero(low[2] <= high[2] + _TOUCH)
    return Parts(triangle[found], key_of(u, v)[found], low.take(found, axis=1), high.take(found, axis=1))


def _cells_between(low: Array, high: Array, limits: Array) -> tuple[Array, Array]:
    """Returns the cells that each interval enters, at least one each, as the interval's index and the cell's."""
    first = np.floor(low + _TOUCH)
    first, end = (it.clip(*limits).astype(np.int64) for it in (first, np.maximum(np.ceil(high - _TOUCH), first + 1)))
    return np.arange(len(first)).repeat(end - first), ranges(first, end - first)


def _shares_within(start: Array, along: Array, low: Array) -> tuple[Array, Array]:
    """Returns how far along each edge it enters and leaves the band from `low` to `low` + 1."""
    is_parallel = np.abs(along) < 1e-9
    inverse = 1 / np.where(is_parallel, 1e-9, along)
    margin = is_parallel * (2 * _TOUCH)
    one, other = (low - margin - start) * inverse, (low + 1 + margin - start) * inverse
    return np.minimum(one, other), np.maximum(one, other)


def _row_extents(starts: Array, edges: Array, row: Array) -> tuple[Array, Array, Array]:
    """Returns how far left and right each triangle reaches in a row, and then the same on the row's two borders."""
    enters, leaves = _shares_within(starts[1], edges[1], row)
    missed = ((enters > 1 + _TOUCH) | (leaves < -_TOUCH)) * _FAR
    one, other = (starts[0] + edges[0] * share.clip(0, 1) for share in (enters, leaves))
    left, right = (np.minimum(one, other) + missed).min(axis=0), (np.maximum(one, other) - missed).max(axis=0)
    crossings = np.empty((2, 2, len(row)))
    for side in (0, 1):
        share = (row + side - starts[1]) / np.where(edges[1] == 0, 1 / _FAR, edges[1])
        u, missed = starts[0] + edges[0] * share.clip(0, 1), ((share < 0) | (share > 1)) * _FAR
        crossings[side] = (u + missed).min(axis=0), (u - missed).max(axis=0)
    return left, right, crossings


def _edge_bounds(starts: Array, edges: Array, column: Array) -> tuple[Array, Array]:
    """Returns the bounding box of what lies in a column of each triangle's three edges."""
    enters, leaves = _shares_within(starts[:2], edges[:2], column[:, None])
    enters, leaves = np.maximum(enters.max(axis=0), 0), np.minimum(leaves.min(axis=0), 1)
    missed = (enters > leaves + 1e-9) * _FAR
    one, other = starts + edges * enters, starts + edges * leaves
    return (np.minimum(one, other) + missed).min(axis=1), (np.maximum(one, other) - missed).max(axis=1)
