"""Brings a level's cells up to date after an edit, by redoing only the tiles of the grid around it."""

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.cells import Cells, find_cells
from diorama.runtime.navigation.columns import ROW, column_of, find_rows, join, key_of, take
from diorama.runtime.navigation.level_spans import LevelSpans


def patched(cells: Cells, old: LevelSpans, new: LevelSpans) -> Cells:
    """Returns the very cells that `find_cells` would find in all of `new`, given those of `old`."""
    grid = new.grid
    changed = new.columns_changed_since(old)
    if grid != old.grid or len(changed) > len(cells.column):
        return find_cells(*new.gather(), grid)
    numbers = np.array([new.body_numbers.get(path, -1) for path in old.body_numbers], np.int32)
    cells = cells._replace(body=numbers[cells.body])
    if not len(changed):
        return cells

    # A cell depends on nothing further away than the side of a tile.
    side = grid.cells_across(grid.drop_range) + grid.cells_across(grid.agent.radius) + 4
    u, v = column_of(changed)
    edited = np.unique(key_of(u // side, v // side))
    affected = _with_neighbours(edited)
    needed = _with_neighbours(affected)

    def rows_in(table: Cells, tiles: Array) -> Array:
        return find_rows(table.column, _row_starts(tiles, side), side)[1]

    local = find_cells(*new.gather(_row_starts(needed, side), side), grid)
    cells = _spliced(cells, rows_in(cells, edited), take(local, rows_in(local, edited)))
    places = np.append(rows_in(cells, needed), [-1])  # where each of the local cells is now
    fresh = rows_in(local, affected)
    cells.neighbours[places[fresh]] = places[local.neighbours[fresh]]
    cells.has_room[places[fresh]] = local.has_room[fresh]
    cells.drop_distance[places[fresh]] = local.drop_distance[fresh]
    return cells


def _with_neighbours(tiles: Array) -> Array:
    return np.unique(tiles[:, None, None] + np.arange(-1, 2)[:, None] * ROW + np.arange(-1, 2))


def _row_starts(tiles: Array, side: int) -> Array:
    """Returns the key of the first column in each row of each tile, in order."""
    u, v = column_of(tiles)
    return np.sort((key_of(u * side, v * side)[:, None] + np.arange(side) * ROW).ravel())


def _spliced(cells: Cells, removed: Array, added: Cells) -> Cells:
    """Returns a copy with some cells replaced. The neighbours of the added ones are left for the caller to set."""
    both = join([cells, added._replace(neighbours=np.full_like(added.neighbours, -1))])
    kept = np.delete(np.arange(len(both.column)), removed)
    order = kept[both.column[kept].argsort(kind="stable")]
    places = np.full(len(both.column) + 1, -1, np.int32)
    places[order] = np.arange(len(order))
    cells = take(both, order)
    return cells._replace(neighbours=places[cells.neighbours])
