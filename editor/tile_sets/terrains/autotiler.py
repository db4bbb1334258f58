"""Paints and erases terrains in a tile map's cells. The work depends on what is painted, and not on the map's size."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from diorama.editor.tile_sets.terrains.cell_autotiler import CellAutotiler
from diorama.editor.tile_sets.terrains.corner_autotiler import CornerAutotiler
from diorama.editor.tile_sets.terrains.table import TerrainTable
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import TILE_BITS, Cell, TileCells
from diorama.runtime.nodes.tiles.tile_set import TileSet

_FIRST_FILL_RADIUS = 32


class Paint(NamedTuple):
    """What a stroke paints with."""

    terrain_set: int  # its index in the tile set
    terrain: int  # counted from 1; 0 erases
    seed: int = 0
    replaces_other_tiles: bool = False  # those that are in no terrain set


class Changes(NamedTuple):
    positions: Array
    values: Array


class Autotiler:
    """Its points are cells, or their top left corners if `paints_corners`."""

    def __init__(self, tile_set: TileSet) -> None:
        self.tile_set = tile_set
        self.tables = [TerrainTable(tile_set, it) for it in tile_set.terrain_sets]
        self._solvers = [CornerAutotiler(it) if it.matches_corners else CellAutotiler(it) for it in self.tables]
        self._terrain_values = np.array([number + 1 for table in self.tables for number in table.patterns], int)

    @cached_property
    def paintable_terrains(self) -> list[tuple[int, int]]:
        """The index of a set and the number of a terrain, for each terrain that has tiles."""
        return [
            (index, terrain)
            for index, table in enumerate(self.tables)
            for terrain in range(1, table.terrain_count + 1)
            if table.has_tiles_of(terrain)
        ]

    def paints_corners(self, paint: Paint) -> bool:
        solver = self._solvers[paint.terrain_set]
        return isinstance(solver, CornerAutotiler) and (paint.terrain > 0 or solver.can_end)

    def changes(self, cells: TileCells, points: Array, paint: Paint) -> Changes:
        """Returns the cells that painting an (n, 2) array of points changes. The terrain must have tiles."""
        solver = self._solvers[paint.terrain_set]
        start = points.min(axis=0) - solver.reach
        before = cells.region(tuple(start.tolist()), tuple((points.max(axis=0) + solver.reach + 1).tolist()))
        marked = np.zeros(np.add(before.shape, self.paints_corners(paint)), bool)
        marked[tuple((points - start).T[::-1])] = True
        covered = marked
        if self.paints_corners(paint):
            covered = marked[:-1, :-1] | marked[:-1, 1:] | marked[1:, :-1] | marked[1:, 1:]
        is_other = (before != 0) & ~np.isin(before & TILE_BITS, self._terrain_values)
        is_kept = is_other & ~(covered & paint.replaces_other_tiles)
        after = self._without_other_sets(before, start, covered & ~is_kept, paint)
        if not isinstance(solver, CornerAutotiler):
            after = solver.paint(after, start, marked, paint.terrain, paint.seed, is_kept)
        elif self.paints_corners(paint):
            is_foreign = (after != 0) & ~self.tables[paint.terrain_set].read(after)[0]
            after = solver.paint(after, start, marked, paint.terrain, paint.seed, is_foreign)
        else:
            after = after * ~(marked & ~is_kept)
        rows, columns = np.nonzero(after != before)
        return Changes(np.column_stack([columns, rows]) + start, after[rows, columns])

    def fill_points(self, cells: TileCells, point: Cell, paint: Paint) -> Array:
        """Returns the connected points that have the same terrain as this one, within the map's bounds."""
        from scipy import ndimage  # slow to import

        low, high = np.array(cells.corner), np.add(cells.end, self.paints_corners(paint))
        if not ((low <= point) & (point < high)).all():
            return np.array([point])
        radius = _FIRST_FILL_RADIUS
        while True:
            start, end = np.maximum(np.subtract(point, radius), low), np.minimum(np.add(point, radius), high)
            kinds = self._kinds(cells, start, end, paint)
            at = tuple((point - start)[::-1])
            labels = ndimage.label(kinds == kinds[at])[0]
            found = np.argwhere(labels == labels[at])[:, ::-1] + start
            if ((found.min(axis=0) > start) | (start == low)).all() and (
                (found.max(axis=0) < end - 1) | (end == high)
            ).all():
                return np.asarray(found)
            radius *= 4

    def _kinds(self, cells: TileCells, start: Array, end: Array, paint: Paint) -> Array:
        """Returns a number for each point, which is the same for those that a fill treats as one area."""
        values = cells.region(tuple((start - 1).tolist()), tuple(end.tolist()))
        solver = self._solvers[paint.terrain_set]
        if isinstance(solver, CornerAutotiler) and self.paints_corners(paint):
            is_foreign = (values != 0) & ~self.tables[paint.terrain_set].read(values)[0]
            touches_foreign = is_foreign[:-1, :-1] | is_foreign[:-1, 1:] | is_foreign[1:, :-1] | is_foreign[1:, 1:]
            terrains = solver.terrains_at_corners(values)[1:-1, 1:-1].astype(int)
            return np.where(touches_foreign & (terrains == 0), -1, terrains)
        kinds = (values[1:, 1:] & TILE_BITS).astype(int)
        for index, table in enumerate(self.tables):
            is_member, centers, _ = table.read(values[1:, 1:])
            kinds[is_member] = -256 * (index + 1) - centers[is_member].astype(int)
        return kinds

    def _without_other_sets(self, values: Array, start: Array, covered: Array, paint: Paint) -> Array:
        """Clears the covered cells of all but the painted set's tiles, and mends the blobs that this cuts into."""
        to_clear = covered & (values != 0) & ~self.tables[paint.terrain_set].read(values)[0]
        if not to_clear.any():
            return values
        for table, solver in zip(self.tables, self._solvers, strict=True):
            if isinstance(solver, CellAutotiler) and (cut := to_clear & table.read(values)[0]).any():
                values = solver.paint(values, start, cut, 0, paint.seed, ~to_clear)
        return values * ~to_clear
