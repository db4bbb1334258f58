"""Turns solids into spans: the stretches of each column that they fill, as in Recast's heightfield.

A span also keeps the part of its column that it covers, so walls and edges are placed more finely than the grid.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.navigation.clipping import Parts, clip_to_columns
from diorama.runtime.navigation.columns import KEY_BITS, begins_span, best_in_runs, is_first, take
from diorama.runtime.navigation.faces import CLOSED_SURFACE
from diorama.runtime.navigation.grid import Grid
from diorama.runtime.navigation.snapshot import Solid

OPEN_GROUND = ""  # the path of the floor that a top-down level is given

_UPRIGHT = 1e4  # a gradient
_BATCH_TRIANGLES = 8192  # solids are taken in batches of about this many, which bounds the memory in use


class Spans(NamedTuple):
    """Positions along the ground are measured in columns."""

    column: Array
    low: Array
    high: Array
    underside: Array  # `low`, or a little higher for a sloping bottom such as an arch's, which is that low on one side
    box: Array  # (n, 4): the least and then the greatest position that it covers
    top: Array  # (n, 3): the middle of its top face
    gradient: Array  # (n, 2): the rise of that face per column
    is_walkable: Array  # whether that face is level enough
    is_one_way: Array

    @classmethod
    def none(cls) -> Spans:
        heights, vectors, flags = np.zeros((3, 0)), [np.zeros((0, it)) for it in (4, 3, 2)], np.zeros((2, 0), bool)
        return cls(np.zeros(0, np.int64), *heights, *vectors, *flags)


class _Triangles(NamedTuple):
    corners: Array
    owner: Array  # the index of its solid
    piece: Array
    gradient: Array
    faces_up: Array
    is_walkable: Array
    is_one_way: Array


def ground_triangles(solid: Solid, layout: Layout) -> Array:
    """Returns a solid's triangles in ground coordinates. From the side, they are just the edges of its outline."""
    turn = layout.to_ground(rotations.to_matrix(np.array(solid.pose[3:])).T)
    corners = solid.faces.corners[:, [0, 1, 1]] if layout is Layout.SIDE_VIEW else solid.faces.corners
    return (corners.reshape(-1, 3) @ turn + layout.to_ground(solid.pose[:3])).reshape(-1, 3, 3)


def rasterise(solids: Sequence[Solid], grid: Grid) -> Iterator[Spans]:
    """Yields the spans of each solid, sorted by column."""
    batches = np.cumsum([len(it.faces.pieces) for it in solids]) // _BATCH_TRIANGLES
    for start, end in itertools.pairwise([*np.flatnonzero(is_first(batches)), len(solids)]):
        yield from _rasterise_batch(solids[start:end], grid)


def _rasterise_batch(solids: Sequence[Solid], grid: Grid) -> list[Spans]:
    triangles = _triangles_of(solids, grid)
    parts = clip_to_columns(triangles.corners, triangles.gradient, grid.window)
    if not len(parts.triangle):
        return [Spans.none()] * len(solids)
    _fill_closed_meshes(parts, triangles)
    spans, owner = _merge(parts, triangles, grid)
    if grid.layout is Layout.TOP_DOWN:
        is_wall = np.array([it.path != OPEN_GROUND for it in solids])[owner]
        spans.high[is_wall] = 2 * (grid.agent.height + grid.step_height)
        spans.is_walkable[is_wall] = spans.is_one_way[:] = False
    order = (owner << KEY_BITS | spans.column).argsort(kind="stable")
    ends = np.bincount(owner, minlength=len(solids)).cumsum().tolist()
    return [take(spans, order[start:end]) for start, end in itertools.pairwise([0, *ends])]


def _triangles_of(solids: Sequence[Solid], grid: Grid) -> _Triangles:
    """Leaves out the upright faces of convex pieces, whose tops and bottoms say all about them."""
    corners = grid.in_columns(np.concatenate([ground_triangles(it, grid.layout) for it in solids]))
    owner = np.arange(len(solids)).repeat([len(it.faces.pieces) for it in solids])
    piece = np.concatenate([it.faces.pieces for it in solids])
    is_one_way = np.concatenate([it.faces.one_way | it.is_one_way for it in solids])
    gradient, faces_up = _gradients(corners, grid.layout)
    is_walkable = np.hypot(*gradient.T) <= grid.agent.max_gradient * grid.cell_size
    triangles = _Triangles(corners, owner, piece, gradient, faces_up, is_walkable, is_one_way)
    return take(triangles, np.flatnonzero((piece < 0) | np.isfinite(gradient[:, 0])))


def _gradients(corners: Array, layout: Layout) -> tuple[Array, Array]:
    """Returns each triangle's rise per column, which is infinite if it is upright, and whether its front faces up."""
    first = corners[:, 1] - corners[:, 0]
    second = np.array([0.0, 1, 0]) if layout is Layout.SIDE_VIEW else corners[:, 2] - corners[:, 0]
    normals = np.cross(second, first)
    is_upright = np.abs(normals[:, 2]) * _UPRIGHT <= np.hypot(normals[:, 0], normals[:, 1]) + 1e-9
    gradients = -normals[:, :2] / np.where(is_upright, 1, normals[:, 2])[:, None]
    gradients[is_upright] = np.inf
    return gradients, normals[:, 2] > 0


def _fill_closed_meshes(parts: Parts, triangles: _Triangles) -> None:
    """Extends each upward part of a closed mesh down to the downward part below it."""
    is_closed = (triangles.piece == CLOSED_SURFACE) & np.isfinite(triangles.gradient[:, 0])
    rows = np.flatnonzero(is_closed[parts.triangle])
    keys = triangles.owner[parts.triangle[rows]] << KEY_BITS | parts.column[rows]
    faces_up = triangles.faces_up[parts.triangle[rows]]
    order = np.lexsort((faces_up, parts.low[2, rows], keys))
    rows, is_bottom = rows[order], ~faces_up[order] | is_first(keys[order])
    parts.low[2, rows] = parts.low[2, rows[np.maximum.accumulate(np.arange(len(rows)) * is_bottom)]]


def _merge(parts: Parts, triangles: _Triangles, grid: Grid) -> tuple[Spans, Array]:
    """Joins the parts in each column: all those of a convex piece, and those of a mesh that touch.

    Returns the spans, and the index of each one's solid.
    """
    # A mesh's walls stay apart from its floors, or each would be as wide as the floor at its foot.
    kinds = np.where(triangles.piece < 0, triangles.is_walkable, triangles.piece + 2)
    groups = np.unique(triangles.owner << 32 | kinds, return_inverse=True)[1]
    keys = groups[parts.triangle] << KEY_BITS | parts.column
    bottoms = np.where(triangles.piece[parts.triangle] < 0, parts.low[2], -np.inf)
    order = np.lexsort((bottoms, keys))
    triangle, low, high = parts.triangle[order], parts.low.take(order, axis=1), parts.high.take(order, axis=1)
    begins = begins_span(keys[order], bottoms[order], high[2], grid.tolerance)
    starts, span = np.flatnonzero(begins), begins.cumsum() - 1
    least, most = np.minimum.reduceat(low, starts, axis=1), np.maximum.reduceat(high, starts, axis=1)

    # Of faces that reach equally high, a walkable one is the top, and then the one that lies higher.
    is_walkable = triangles.is_walkable[triangle]
    best = best_in_runs(starts, high[2] + grid.tolerance * is_walkable + 1e-6 * low[2])
    top = triangle[best]
    is_on_top = (is_walkable == is_walkable[best][span]) & (high[2] >= low[2, best][span] - grid.tolerance)
    first = np.minimum.reduceat(np.where(is_on_top, low[:2], np.inf), starts, axis=1)
    middle = (first + np.maximum.reduceat(np.where(is_on_top, high[:2], -np.inf), starts, axis=1)).T / 2
    gradients = np.nan_to_num(triangles.gradient, posinf=0)
    gradient, corner = gradients.take(top, axis=0), triangles.corners[:, 0].take(top, axis=0)
    height = (corner[:, 2] + np.einsum("ij,ij->i", gradient, middle - corner[:, :2])).clip(least[2], most[2])

    is_sloping = (np.hypot(*gradients.T) > 0)[triangle]
    bottom = triangle[best_in_runs(starts, grid.tolerance * is_sloping - low[2])]
    rise = np.einsum("ij,ji->i", np.abs(gradients.take(bottom, axis=0)), most[:2] - least[:2]) / 2
    underside = np.minimum(least[2] + np.minimum(rise, grid.agent.radius / 2), most[2])

    box, point = np.column_stack([*least[:2], *most[:2]]), np.column_stack([middle, height])
    flags = triangles.is_walkable[top], triangles.is_one_way[top]
    spans = Spans(parts.column[order[starts]], least[2], most[2], underside, box, point, gradient, *flags)
    return spans, triangles.owner[top]
