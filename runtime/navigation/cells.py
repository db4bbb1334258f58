"""Finds the floors in columns of spans, the steps between them, and how near each is to a wall or a drop."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.navigation.columns import ROW, begins_span, best_in_runs, column_of, find_rows, is_first, take
from diorama.runtime.navigation.grid import Grid
from diorama.runtime.navigation.spans import Spans

_DIAGONALS = ((0, 2), (1, 3), (0, 3), (1, 2))  # the two straight directions that make each diagonal one


class Cells(NamedTuple):
    """Sorted by column and then by height."""

    column: Array
    ground: Array  # (n, 3): ground coordinates
    body: Array
    neighbours: Array
    has_room: Array
    drop_distance: Array


class _Floors(NamedTuple):
    span: Array
    column: Array
    position: Array  # (n, 2), in columns
    height: Array
    ceiling: Array


def find_cells(spans: Spans, bodies: Array, grid: Grid) -> Cells:
    """Takes spans that are sorted by column and then by `low`, and the number of each one's body."""
    solid = take(spans, np.flatnonzero(~spans.is_one_way)) if spans.is_one_way.any() else spans
    floors = _find_floors(spans, solid, grid)
    links = _link(floors, spans.gradient[floors.span], grid)
    walls, drops = _find_borders(floors, spans.box, solid, links, grid)
    has_room = _spread(walls, floors, links, grid.agent.radius, grid) >= grid.agent.radius - grid.tolerance
    links[~(has_room[:, None] & has_room[links])] = -1
    drop_distance = _spread(drops, floors, links, grid.drop_range, grid).astype(np.float32)
    ground = np.column_stack([floors.position * grid.cell_size, floors.height])
    return Cells(floors.column, ground, bodies[floors.span], links, has_room, drop_distance)


def _find_floors(spans: Spans, solid: Spans, grid: Grid) -> _Floors:
    """Returns the walkable tops that have the agent's height free above them."""
    tops = np.concatenate([_tops(spans, np.flatnonzero(spans.is_one_way == kind), grid) for kind in (False, True)])
    tops = tops[np.lexsort((spans.top[tops, 2], spans.column[tops]))]
    column, height = spans.column[tops], spans.top[tops, 2]
    floor, above = find_rows(solid.column, column)
    is_above = solid.high[above] > np.maximum(height + grid.step_height, spans.high[tops] + grid.tolerance)[floor]
    ceiling = np.full(len(tops), np.inf)
    np.minimum.at(ceiling, floor[is_above], solid.underside[above[is_above]])
    is_kept = ceiling - height >= grid.agent.height - grid.tolerance
    # The agent steps up onto a one-way platform that lies just above a floor.
    is_kept[:-1] &= ~(is_kept[1:] & (column[1:] == column[:-1]) & (np.diff(height) <= grid.step_height))
    return take(_Floors(tops, column, spans.top[tops, :2], height, ceiling), np.flatnonzero(is_kept))


def _tops(spans: Spans, rows: Array, grid: Grid) -> Array:
    """Returns the highest walkable span of each stack of touching ones, unless the stack rises a step above it."""
    if not len(rows):
        return rows
    high, is_walkable = spans.high[rows], spans.is_walkable[rows]
    starts = np.flatnonzero(begins_span(spans.column[rows], spans.low[rows], high, grid.tolerance))
    best = best_in_runs(starts, np.where(is_walkable, high, -np.inf))
    return rows[best[is_walkable[best] & (np.maximum.reduceat(high, starts) <= high[best] + grid.step_height)]]


def _link(floors: _Floors, gradient: Array, grid: Grid) -> Array:
    """Returns the floor that one step in each direction leads to, or −1. Every step can be taken back."""
    links = np.full((len(grid.directions), len(floors.column)), -1, np.int32)
    for axis, offset in enumerate((1, ROW)[: len(links) // 2]):
        here, there = find_rows(floors.column, floors.column + offset)
        steps = _step_heights(floors, gradient, here, there, axis, grid)
        ceiling = np.minimum(floors.ceiling[here], floors.ceiling[there])
        opening = ceiling - np.maximum(floors.height[here], floors.height[there])
        pairs = np.flatnonzero((steps <= grid.step_height) & (opening >= grid.agent.height - grid.tolerance))
        for side in (here, there):  # among one-way platforms there may be a choice
            pairs = pairs[side[pairs].argsort(kind="stable")]
            pairs = pairs[best_in_runs(np.flatnonzero(is_first(side[pairs])), -steps[pairs])]
        links[2 * axis, here[pairs]], links[2 * axis + 1, there[pairs]] = there[pairs], here[pairs]
    for diagonal, (first, second) in enumerate(_DIAGONALS[: max(len(links) - 4, 0)], 4):
        one, other = links[second][links[first]], links[first][links[second]]
        links[diagonal] = np.where((links[first] >= 0) & (links[second] >= 0) & (one == other), one, -1)
    return np.ascontiguousarray(links.T)


def _step_heights(floors: _Floors, gradient: Array, here: Array, there: Array, axis: int, grid: Grid) -> Array:
    """Returns the height to climb between floors that follow each other along an axis, apart from their slopes."""
    steps = floors.height[there] - floors.height[here]
    pairs = np.flatnonzero(steps)
    rise = steps[pairs]
    start, end, first, second = (
        it.take(rows[pairs], axis=0) for it in (floors.position, gradient) for rows in (here, there)
    )
    one, other = (np.einsum("ij,ij->i", it, end - start) for it in (first, second))
    # A change of slope may lie anywhere between the two, and is no step.
    by_slope = rise.clip(np.minimum(one, other).clip(max=0), np.maximum(one, other).clip(min=0))
    # Otherwise each slope is followed no further than its face can reach, which is little on top of a boulder.
    reach_first, reach_second = (np.abs(it[:, axis] - it[:, axis].round()) for it in (start, end))
    step = rise - first[:, axis] * reach_first - second[:, axis] * reach_second
    # Up a slope, the agent meets a step with its front while its feet are still a radius behind, and lower.
    uphill = np.where(step > 0, first[:, axis], -second[:, axis]).clip(min=0) * (grid.agent.radius / grid.cell_size)
    steps[pairs] = np.where(
        np.abs(rise - by_slope) <= grid.height_error, np.abs(rise - by_slope), np.abs(step) + uphill
    )
    return steps


class _Borders(NamedTuple):
    """Walls or drops, each with a floor that is next to it."""

    floor: Array
    box: Array
    bottom: Array
    top: Array  # it is no obstacle to a floor that is within a step of this height


def _find_borders(floors: _Floors, boxes: Array, solid: Spans, links: Array, grid: Grid) -> tuple[_Borders, _Borders]:
    """Returns the walls and the drops, which are what a floor has beside it where it has no neighbour."""
    floor, direction = np.nonzero(links[:, :4] < 0)
    side, span = find_rows(solid.column, floors.column[floor] + grid.directions[direction] @ (1, ROW))
    feet = floors.height[floor[side]]
    is_beside = (solid.underside[span] < feet + grid.agent.height - grid.tolerance) & (solid.high[span] > feet)
    is_wall = is_beside & (solid.high[span] > feet + grid.step_height)
    wall = span[is_wall]
    walls = _Borders(floor[side[is_wall]], solid.box[wall], solid.underside[wall], solid.high[wall])

    beside, window = np.column_stack(column_of(floors.column[floor])) + grid.directions[direction], grid.window
    is_drop = ((beside >= window[:2]) & (beside < window[2:])).all(axis=1) & (grid.layout is not Layout.TOP_DOWN)
    is_drop[side[is_beside]] = False
    floor, direction = floor[is_drop], direction[is_drop]
    sides = np.array([[2, 1, 2, 3], [0, 1, 0, 3], [0, 3, 2, 3], [0, 1, 2, 1]])  # of a box, each as a flat box
    endless = np.full(len(floor), np.inf)
    return walls, _Borders(floor, boxes[floors.span[floor, None], sides[direction]], -endless, endless)


def _spread(borders: _Borders, floors: _Floors, links: Array, reach: float, grid: Grid) -> Array:
    """Returns each floor's distance from the nearest border, or `reach` if that is less.

    Each floor hands its nearest border on to its neighbours, so a border counts only for the storey that it is on.
    """
    distances = np.full(len(floors.column), reach)
    floor, border = borders.floor, np.arange(len(borders.floor))
    for _ in range(grid.cells_across(reach) + 1):
        distance = distances_to_boxes(floors.position.take(floor, axis=0), borders.box.take(border, axis=0))
        overlap = floors.height[floor] + grid.agent.height - borders.bottom[border]
        distance = rounded_distances(distance * grid.cell_size, overlap, grid)
        is_in_the_way = borders.top[border] > floors.height[floor] + grid.step_height
        nearer = np.flatnonzero((distance < distances[floor]) & is_in_the_way)
        nearer = nearer[floor[nearer].argsort(kind="stable")]
        nearer = nearer[best_in_runs(np.flatnonzero(is_first(floor[nearer])), -distance[nearer])]
        distances[floor[nearer]] = distance[nearer]
        around = links[floor[nearer]]
        floor, border = around[around >= 0], border[nearer].repeat((around >= 0).sum(axis=1))
    return distances


def distances_to_boxes(positions: Array, boxes: Array) -> Array:
    outside = np.maximum(np.maximum(boxes[:, :2] - positions, positions - boxes[:, 2:]), 0)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", outside, outside)))


def rounded_distances(distances: Array, overlaps: Array, grid: Grid) -> Array:
    """Lengthens the distances to solids that reach only `overlaps` past a rounded agent's head or feet.

    Such a solid touches the agent if the result is less than its radius.
    """
    agent = grid.agent
    if not agent.is_rounded or grid.layout is Layout.TOP_DOWN:
        return distances
    cap = min(agent.radius, agent.height / 2)
    return np.asarray(np.hypot(distances, np.maximum(1 - overlaps / cap, 0) * agent.radius))
