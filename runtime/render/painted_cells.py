"""Turns the cells of a walkable surface, with a colour each, into something that a frame can draw."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.render.frame import PaintedCells

_BAND_RADII = 1.2  # the height of the band that stands for a floor in a side view
_FLOOR_OPACITY, _BAND_OPACITY = 0.4, 0.8
_BORDER_CELLS = 0.3
_QUAD = np.array([[0, 1, 2], [0, 2, 3]])


class CellGrid(Protocol):
    """The part of a WalkableSurface that painting needs. Of the neighbours, only the first four are read."""

    layout: Layout
    agent: Agent
    cell_size: float
    neighbours: Array
    has_room: Array

    @property
    def points(self) -> Array: ...


def paint_cells(surface: CellGrid, colors: Array, shown: Array | None = None, band: Vec | None = None) -> PaintedCells:
    """Takes red, green and blue from 0 to 1 for each cell, and which cells to show: by default, those with room.

    In a side view, a floor is a band, and `band` can give its lowest and highest height above the floor.
    The painted area has a solid border. Any thread may call this.
    """
    shown = surface.has_room if shown is None else shown
    patches = _Patches.of(surface, shown, band or (0, _BAND_RADII * surface.agent.radius))
    opacity = _BAND_OPACITY if surface.layout is Layout.SIDE_VIEW else _FLOOR_OPACITY
    return PaintedCells(_fill(patches, colors), _border(patches, colors), surface.cell_size, opacity)


@dataclass
class _Patches:
    """Each cell as a sloping rectangle. The lists have an array for each of the two axes along the ground."""

    surface: CellGrid
    cells: Array  # those that are shown
    ground: Array
    before: list[Array]  # the shown neighbour toward the low side, or −1
    after: list[Array]
    low: list[Array]
    high: list[Array]
    slope: list[Array]

    @classmethod
    def of(cls, surface: CellGrid, shown: Array, band: Vec) -> _Patches:
        ground, size = surface.layout.to_ground(surface.points), surface.cell_size
        patches = cls(surface, np.flatnonzero(shown), ground, [], [], [], [], [])
        for axis in range(1 if surface.layout is Layout.SIDE_VIEW else 2):
            after, before = (surface.neighbours[:, 2 * axis + side] for side in (0, 1))
            after, before = (np.where(shown[it] & (it >= 0), it, -1) for it in (after, before))
            place = ground[:, axis]
            start = np.floor(place / size) * size
            # A floor that ends inside a cell has its point in the middle of the part that it covers.
            patches.low.append(np.where(before < 0, np.maximum(start, 2 * place - start - size), start))
            patches.high.append(np.where(after < 0, np.minimum(start + size, 2 * place - start), start + size))
            patches.slope.append(_slopes(place, ground[:, 2], before, after, surface.agent.max_gradient))
            patches.before.append(before)
            patches.after.append(after)
        if surface.layout is Layout.SIDE_VIEW:
            patches.low.append(np.full(len(ground), band[0]))
            patches.high.append(np.full(len(ground), band[1]))
            patches.slope.append(np.ones(len(ground)))  # so that the second axis goes up
        return patches

    def quads(self, cells: Array, low: list[Array], high: list[Array], colors: Array) -> Mesh:
        """Returns rectangles that lie in the planes of these cells."""
        u, v = np.stack([low[0], high[0], high[0], low[0]], 1), np.stack([low[1], low[1], high[1], high[1]], 1)
        own_u, own_v, height = self.ground[cells].T[..., None]
        heights = height + self.slope[0][cells, None] * (u - own_u) + self.slope[1][cells, None] * (v - own_v)
        corners = self.surface.layout.to_scene(np.stack([u, v, heights], axis=2).reshape(-1, 3))
        triangles = (4 * np.arange(len(cells))[:, None, None] + _QUAD).reshape(-1, 3)
        return Mesh(corners, colors[cells].repeat(4, axis=0), triangles)

    def runs(self, cells: Array, axis: int, colors: Array) -> tuple[Array, Array]:
        """Returns the first and last cell of each row that one rectangle can stand for, which is quicker to draw."""
        is_member = np.zeros(len(self.ground) + 1, bool)
        is_member[cells] = True
        previous = self.before[axis][cells]
        run, rise = ((self.ground[cells, it] - self.ground[previous, it]) for it in (axis, 2))
        differences = [it[cells] - it[previous] for it in (*self.slope, self.low[1 - axis], self.high[1 - axis])]
        is_even = np.abs([*differences, rise - run * self.slope[axis][cells]]).max(axis=0, initial=0) < 1e-4
        joins = is_member[previous] & is_even & (colors[cells] == colors[previous]).all(axis=1)
        first = np.arange(len(self.ground))
        first[cells[joins]] = previous[joins]
        while not np.array_equal(further := first[first], first):
            first = further
        is_member[previous[joins]] = False
        last = np.flatnonzero(is_member)
        return first[last], last


def _slopes(place: Array, height: Array, before: Array, after: Array, steepest: float) -> Array:
    """Returns the gentler of the slopes to the two neighbours, so that a ramp is smooth and a stair stays flat."""
    runs = [np.where(it < 0, np.nan, place[it] - place) for it in (before, after)]
    one, other = (
        (height[it] - height) / np.where(run == 0, np.nan, run) for it, run in zip((before, after), runs, strict=True)
    )
    gentler = np.where(np.isnan(other) | (np.abs(one) < np.abs(other)), one, other)
    return np.where(np.abs(gentler) <= steepest, gentler, 0.0)


def _fill(patches: _Patches, colors: Array) -> Mesh:
    first, last = patches.runs(patches.cells, 0, colors)
    return patches.quads(first, [it[first] for it in patches.low], [it[last] for it in patches.high], colors)


def _border(patches: _Patches, colors: Array) -> Mesh:
    cells, width = patches.cells, _BORDER_CELLS * patches.surface.cell_size
    is_side_view = len(patches.before) == 1
    sides = [(1, False, cells)] if is_side_view else []
    for axis in range(len(patches.before)):
        for is_high, neighbours in ((False, patches.before[axis]), (True, patches.after[axis])):
            sides.append((axis, is_high, cells[neighbours[cells] < 0]))
    owners, lows, highs = [], [], []
    for axis, is_high, on_side in sides:
        first, last = (on_side, on_side) if is_side_view and axis == 0 else patches.runs(on_side, 1 - axis, colors)
        low, high = np.array([it[first] for it in patches.low]), np.array([it[last] for it in patches.high])
        if is_high:
            low[axis] = high[axis] - width
        else:
            high[axis] = low[axis] + width
        owners.append(first)
        lows.append(low)
        highs.append(high)
    return patches.quads(np.concatenate(owners), list(np.hstack(lows)), list(np.hstack(highs)), colors)
