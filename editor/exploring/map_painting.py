"""Turns an exploration's map into cells that a frame can draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diorama.editor.explore.findings import Access, ReachMap, Trap
from diorama.editor.exploring.colors import MAP_COLORS
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.navigation.columns import ROW, find_rows, keys_at
from diorama.runtime.render.frame import PaintedCells
from diorama.runtime.render.painted_cells import paint_cells

_TRAP = len(Access)  # its place in MAP_COLORS
_FLOOR_OPACITY = 0.85  # below this, the colour of the ground changes the map's too much
# In a side view, each floor is a band with dark edges, which shows against any sky. It lies under the floor, where it
# hides neither the player nor a collider's wireframe. These are in the player's heights.
_BAND, _EDGED_BAND = (-0.5, -0.07), (-0.57, 0.0)
_EDGE_COLOR = (0.08, 0.09, 0.11)
_HEIGHT_KEYS = 1 << 20


@dataclass
class _MapCells:
    layout: Layout
    agent: Agent
    cell_size: float
    points: Array
    neighbours: Array
    has_room: Array


def paint_map(reach_map: ReachMap, traps: Sequence[Trap]) -> list[PaintedCells]:
    """Returns the layers to draw, from the back. Any thread may call this."""
    kinds = reach_map.access.astype(int)
    if traps:
        trapped = np.vstack([it.points for it in traps])
        kinds[np.isin(_cell_keys(reach_map, reach_map.points), _cell_keys(reach_map, trapped))] = _TRAP
    cells = _MapCells(
        reach_map.layout,
        reach_map.agent,
        reach_map.cell_size,
        reach_map.points,
        _neighbours(reach_map),
        np.ones(len(kinds), bool),
    )
    colors = np.array(list(MAP_COLORS.values()))[kinds]
    if reach_map.layout is not Layout.SIDE_VIEW:
        return [paint_cells(cells, colors)._replace(fill_opacity=_FLOOR_OPACITY)]
    height = reach_map.agent.height
    return [
        paint_cells(cells, it, band=(low * height, high * height))._replace(fill_opacity=1.0)
        for it, (low, high) in ((np.full(colors.shape, _EDGE_COLOR), _EDGED_BAND), (colors, _BAND))
    ]


def _cell_keys(reach_map: ReachMap, points: Array) -> Array:
    ground = reach_map.layout.to_ground(points) / reach_map.cell_size
    return keys_at(ground[:, :2]) * _HEIGHT_KEYS + np.round(ground[:, 2]).astype(np.int64) % _HEIGHT_KEYS


def _neighbours(reach_map: ReachMap) -> Array:
    """Returns the cell after and the cell before each, along both axes, or −1. A link always goes both ways."""
    ground, agent, size = reach_map.layout.to_ground(reach_map.points), reach_map.agent, reach_map.cell_size
    columns, heights = keys_at(ground[:, :2] / size), ground[:, 2]
    order = columns.argsort(kind="stable")
    neighbours = np.full((len(ground), 4), -1)
    for axis, step in enumerate((1, ROW)):
        cells, rows = find_rows(columns[order], columns + step)
        is_level = np.abs(heights[order[rows]] - heights[cells]) <= agent.step_height + size * agent.max_gradient
        after, before = neighbours[:, 2 * axis], neighbours[:, 2 * axis + 1]
        after[cells[is_level]] = order[rows[is_level]]
        linked = np.flatnonzero(after >= 0)
        before[after[linked]] = linked
        after[linked[before[after[linked]] != linked]] = -1
    return neighbours
