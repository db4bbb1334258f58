"""Turns solids into spans: the stretches of each column that they fill, as in Recast's heightfield.

A span also keeps the part of its column that it covers, so walls and edges are placed more finely than the grid.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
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


class Spans(NamedTuple):
    column: Array
    low: Array
    high: Array
    box: Array  # (n, 4): the least and then the greatest position that it covers, in columns
    floor: Array  # the height of its top in the middle of that box
    gradient: Array  # (n, 2): the rise of its top per column
    is_walkable: Array  # whether its top is level enough
    is_one_way: Array

    @classmethod
    def none(cls) -> Spans:
        numbers, flags = np.zeros(0), np.zeros(0, bool)
        return cls(np.zeros(0, np.int64), numbers, numbers, np.zeros((0, 4)), numbers, np.zeros((0, 2)), flags, flags)


def ground_triangles(solids: Sequence[Solid], layout: Layout) -> list[Array]:
    """Returns each solid's triangles in ground coordinates. From the side, they are just the edges of its outline."""
    poses = np.array([it.pose for it in solids]).reshape(-1, 7)
    turns, positions = (
        layout.to_ground(rotations.to_matrix(poses[:, 3:]).swapaxes(1, 2)),
        layout.to_ground(poses[:, :3]),
    )
    corners = (it.faces.corners[:, [0, 1, 1]] if layout is Layout.SIDE_VIEW else it.faces.corners for it in solids)
    return [
        (own.reshape(-1, 3) @ turn + position).reshape(-1, 3, 3)
        for own, turn, position in zip(corners, turns, positions, strict=True)
    ]


def rasterise(solids: Sequence[Solid], grid: Grid) -> list[Spans]:
    """Returns the spans of each solid, sorted by column."""
    if not solids:
        return []
    corners = grid.in_columns(np.concatenate(ground_triangles(solids, grid.layout)))
    owner = np.arange(len(solids)).repeat([len(it.faces.pieces) for it in solids])
    pieces = np.concatenate([it.faces.pieces for it in solids])
    is_one_way = np.concatenate([it.faces.one_way | it.is_one_way for it in solids])
    gradients, faces_up = _gradients(corners, grid.layout)
    is_walkable = np.hypot(*gradients.T) <= grid.agent.max_gradient * grid.cell_size

    # The top and the bottom of a convex piece say all about it.
    used = np.flatnonzero((pieces < 0) | np.isfinite(gradients[:, 0]))
    parts = clip_to_columns(corners[used], gradients[used], grid.window)
    parts = parts._replace(triangle=used[parts.triangle])
    if not len(parts.triangle):
        return [Spans.none()] * len(solids)
    _fill_closed_meshes(parts, owner, (pieces == CLOSED_SURFACE) & np.isfinite(gradients[:, 0]), faces_up)

    # A mesh's walls stay apart from its floors, or each would be as wide as the floor at its foot.
    groups = np.unique(owner << 32 | np.where(pieces < 0, is_walkable, pieces + 2), return_inverse=True)[1]
    top, column, low, high = _merge(parts, groups, pieces >= 0, is_walkable, grid.tolerance)
    gradient = np.nan_to_num(gradients, posinf=0)[top]
    offset = (low[:2] + high[:2]).T / 2 - corners[top, 0, :2]
    floor = (corners[top, 0, 2] + np.einsum("ij,ij->i", gradient, offset)).clip(low[2], high[2])
    box = np.column_stack([*low[:2], *high[:2]])
    spans = Spans(column, low[2], high[2], box, floor, gradient, is_walkable[top], is_one_way[top])
    if grid.layout is Layout.TOP_DOWN:
        is_wall = np.array([it.path != OPEN_GROUND for it in solids])[owner[top]]
        spans.high[is_wall] = 2 * (grid.agent.height + grid.step_height)
        spans.is_walkable[is_wall] = spans.is_one_way[:] = False

    order = (owner[top] << KEY_BITS | column).argsort(kind="stable")
    ends = np.bincount(owner[top], minlength=len(solids)).cumsum().tolist()
    return [take(spans, order[start:end]) for start, end in itertools.pairwise([0, *ends])]


def _gradients(corners: Array, layout: Layout) -> tuple[Array, Array]:
    """Returns each triangle's rise per column, which is infinite if it is upright, and whether its front faces up."""
    first = corners[:, 1] - corners[:, 0]
    second = np.array([0.0, 1, 0]) if layout is Layout.SIDE_VIEW else corners[:, 2] - corners[:, 0]
    normals = np.cross(second, first)
    is_upright = np.abs(normals[:, 2]) * _UPRIGHT <= np.hypot(normals[:, 0], normals[:, 1]) + 1e-9
    gradients = -normals[:, :2] / np.where(is_upright, 1, normals[:, 2])[:, None]
    gradients[is_upright] = np.inf
    return gradients, normals[:, 2] > 0


def _fill_closed_meshes(parts: Parts, owner: Array, is_closed: Array, faces_up: Array) -> None:
    """Extends each upward part of a closed mesh down to the downward part below it."""
    rows = np.flatnonzero(is_closed[parts.triangle])
    keys = owner[parts.triangle[rows]] << KEY_BITS | parts.column[rows]
    order = np.lexsort((faces_up[parts.triangle[rows]], parts.low[2, rows], keys))
    rows, keys = rows[order], keys[order]
    is_bottom = ~faces_up[parts.triangle[rows]] | is_first(keys)
    parts.low[2, rows] = parts.low[2, rows[np.maximum.accumulate(np.arange(len(rows)) * is_bottom)]]


def _merge(
    parts: Parts, groups: Array, is_convex: Array, is_walkable: Array, gap: float
) -> tuple[Array, Array, Array, Array]:
    """Joins a group's parts in each column: all those of a convex piece, and those of a mesh that touch.

    Returns the triangle on top of each span, its column, and the two corners of its bounding box.
    """
    keys = groups[parts.triangle] << KEY_BITS | parts.column
    bottoms = np.where(is_convex[parts.triangle], -np.inf, parts.low[2])
    order = np.lexsort((bottoms, keys))
    triangle, low, high = parts.triangle[order], parts.low.take(order, axis=1), parts.high.take(order, axis=1)
    starts = np.flatnonzero(begins_span(keys[order], bottoms[order], high[2], gap))
    # Of faces that reach equally high, a walkable one is the top, and then the one that lies higher.
    top = triangle[best_in_runs(starts, high[2] + gap * is_walkable[triangle] + 1e-6 * low[2])]
    lowest, highest = np.minimum.reduceat(low, starts, axis=1), np.maximum.reduceat(high, starts, axis=1)
    return top, parts.column[order[starts]], lowest, highest
