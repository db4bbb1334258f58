"""Chooses a grid that keeps the work and the memory for a level within bounds, before any of it is spent."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Vec
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.navigation.grid import CELLS_PER_RADIUS, Grid
from diorama.runtime.navigation.snapshot import Solid
from diorama.runtime.navigation.spans import ground_triangles

MAX_TRIANGLES = 2_000_000
MAX_PARTS = 2_000_000  # of triangles in columns. A box has two in each column: its top and its bottom.

_COARSER = 1.25
_CROP_RADII = 64  # a huge floor is covered at least this far beyond the other solids


class LevelTooLargeError(ValueError):
    pass


class Footprint(NamedTuple):
    """What a solid covers, seen from above."""

    min_u: float
    min_v: float
    max_u: float
    max_v: float
    area: float  # of all its triangles
    length: float  # the mean of a triangle's width and depth, summed over them all


def check_size(solids: Sequence[Solid]) -> None:
    if (count := sum(len(it.faces.pieces) for it in solids)) > MAX_TRIANGLES:
        raise LevelTooLargeError(
            f"The level's colliders have {count:,} triangles, and a walkable surface can be worked out for at most "
            f"{MAX_TRIANGLES:,}. Give detailed models simpler colliders."
        )


def measure(solids: Sequence[Solid], layout: Layout, known: dict[Solid, Footprint]) -> dict[Solid, Footprint]:
    """Returns the footprint of each solid that has triangles."""
    solids = [it for it in solids if len(it.faces.pieces)]
    if added := [it for it in solids if it not in known]:
        triangles = [ground_triangles(it, layout) for it in added]
        starts = np.cumsum([0, *map(len, triangles[:-1])])
        a, b, c = np.concatenate(triangles)[..., :2].swapaxes(0, 1)
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        areas = np.abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]) / 2
        sums = np.add.reduceat(np.column_stack([areas, (high - low).mean(axis=1)]), starts)
        rows = np.hstack([np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts), sums])
        known = known | dict(zip(added, map(Footprint._make, rows.tolist()), strict=True))
    return {it: known[it] for it in solids}


def box_around(footprints: Collection[Footprint], margin: float) -> Vec:
    """Returns a box with at least this margin. Its sides move in steps, so that few edits change it."""
    boxes = np.array([it[:4] for it in footprints] or [(0, 0, 0, 0)]) / margin
    sides = np.array([*np.floor(boxes[:, :2].min(axis=0)) - 1, *np.ceil(boxes[:, 2:].max(axis=0)) + 1])
    return tuple((sides * margin).tolist())


def choose_grid(footprints: Collection[Footprint], agent: Agent, layout: Layout, within: Vec | None) -> Grid:
    """A small level on a huge floor keeps fine cells, and covers only its part of the floor."""
    grid = Grid(agent, layout, _cell_size(footprints, agent, within), within)
    finest = agent.radius / CELLS_PER_RADIUS
    if within or grid.cell_size == finest:
        return grid
    if others := [it for it in footprints if _part_count(it.area, it.length, finest) < MAX_PARTS / 2]:
        limits = box_around(others, _CROP_RADII * agent.radius)
        if (size := _cell_size(footprints, agent, limits)) < grid.cell_size / 2:
            return Grid(agent, layout, size, limits)
    return grid


def _cell_size(footprints: Collection[Footprint], agent: Agent, limits: Vec | None) -> float:
    """Returns the finest size at which the level is cut into no more than about `MAX_PARTS`."""
    rows = np.array(list(footprints)).reshape(-1, 6)
    areas, lengths = rows[:, 4], rows[:, 5]
    if limits:
        low, high = rows[:, :2] - agent.radius, rows[:, 2:4] + agent.radius
        inside = np.minimum(high, np.add(limits[2:], agent.radius)) - np.maximum(
            low, np.subtract(limits[:2], agent.radius)
        )
        shares = inside.clip(min=0) / np.maximum(high - low, agent.radius)
        areas, lengths = areas * shares.prod(axis=1), lengths * shares.prod(axis=1) ** 0.5
    area, length, size = areas.sum(), lengths.sum(), agent.radius / CELLS_PER_RADIUS
    while _part_count(area, length, size) > MAX_PARTS:
        size *= _COARSER
    return size


def _part_count(area: float, length: float, cell_size: float) -> float:
    return area / cell_size**2 + length / cell_size
