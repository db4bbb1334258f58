"""Autotiles terrains that are painted on whole cells: blobs, and sets that match edges."""

from collections import Counter

import numpy as np

from diorama.editor.tile_sets.terrains.table import TerrainTable, groups_of
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import TILE_BITS
from diorama.runtime.nodes.tiles.terrain_patterns import BITS_OF_MODE, DIRECTIONS, Pattern, flipped
from diorama.runtime.nodes.tiles.tile_set import Tile

# What a wrong bit costs, when a set lacks the right tile. The top matters most, since it is walked on.
_MISMATCH_COSTS = np.array([14, 1, 10, 1, 9, 1, 10, 1])
_ANY_TERRAIN = 255  # what a slope shows to its neighbours


class CellAutotiler:
    """Each cell is of the terrain at its tile's centre, and joins the neighbours that are of the same."""

    reach = 2  # a painted cell changes its neighbours, which depend on theirs

    def __init__(self, table: TerrainTable) -> None:
        self._table = table
        self._bits = BITS_OF_MODE[table.mode]
        self._closest: dict[tuple[int, Pattern], Pattern] = {}
        self._between = self._terrains_between()

    def paint(self, values: Array, corner: Array, marked: Array, terrain: int, seed: int, is_kept: Array) -> Array:
        """Returns a grid of cell values with the `marked` cells made of a terrain, or emptied if it is 0.

        The grid must reach `reach` cells past them. `corner` is its place in the map. Cells that are kept never change,
        but the terrain around a marked one is fitted to it.
        """
        from scipy import ndimage  # slow to import

        painted = marked & ~is_kept
        is_member, old_centers, old_patterns = self._table.read(values)
        centers = np.where(painted, terrain, old_centers).astype(np.uint8)
        result = values * ~painted if terrain == 0 else values.copy()
        rows, columns = np.nonzero(ndimage.binary_dilation(marked, np.ones((3, 3))) & (centers > 0))
        shown = np.repeat(centers[..., None], 8, axis=2)
        self._show_slopes(shown, values, (values != 0) & ~is_member & ~painted)
        wanted = self._wanted_patterns(shown, centers[rows, columns], rows, columns)
        for (center, *pattern), group in groups_of(np.column_stack([centers[rows, columns], wanted])):
            best = self._closest_pattern(center, tuple(pattern))
            at = rows[group], columns[group]
            stale = ~(is_member[at] & (old_centers[at] == center) & (old_patterns[at] == best).all(axis=1))
            at = at[0][stale], at[1][stale]
            result[at] = self._table.pick(self._table.variants[center, best], np.column_stack(at[::-1]) + corner, seed)
        return result

    def _wanted_patterns(self, shown: Array, centers: Array, rows: Array, columns: Array) -> Array:
        """`shown` has the terrain that each cell shows at each of its bits."""
        wanted = np.zeros((len(rows), 8), np.uint8)
        for bit in self._bits:
            x, y = DIRECTIONS[bit]
            terrains = centers.copy()
            for step_x, step_y in sorted({(x, y), (x, 0), (0, y)} - {(0, 0)}):
                their_bit = DIRECTIONS.index((x - 2 * step_x, y - 2 * step_y))
                between = self._between[centers, shown[rows + step_y, columns + step_x, their_bit]]
                terrains = np.where(between != centers, between, terrains)
            wanted[:, bit] = terrains
        return wanted

    def _terrains_between(self) -> Array:
        """Returns, by a cell's terrain and its neighbour's, the terrain that the cell should have where they touch.

        Where grass is drawn on dirt, both have dirt there. Terrains with no tiles between them each end in a rim.
        """
        surroundings: list[Counter[int]] = [Counter() for _ in range(256)]
        for center, pattern in self._table.variants:
            surroundings[center].update(pattern[bit] for bit in self._bits if pattern[bit] != center)
        between = np.zeros((256, 256), np.uint8)
        for own in range(1, self._table.terrain_count + 1):
            between[own] = surroundings[own].most_common(1)[0][0] if surroundings[own] else own
            for other in range(self._table.terrain_count + 1):
                if other in surroundings[own]:
                    between[own, other] = other
                elif other and own in surroundings[other]:
                    between[own, other] = own
            between[own, [own, _ANY_TERRAIN]] = own
        return between

    def _closest_pattern(self, center: int, wanted: Pattern) -> Pattern:
        if (center, wanted) not in self._closest:
            patterns = [pattern for it, pattern in self._table.variants if it == center]
            self._closest[center, wanted] = patterns[int((np.not_equal(patterns, wanted) @ _MISMATCH_COSTS).argmin())]
        return self._closest[center, wanted]

    def _show_slopes(self, shown: Array, values: Array, is_other: Array) -> None:
        tile_set = self._table.tile_set
        for value in np.unique(values[is_other]).tolist():
            if (number := (value & TILE_BITS) - 1) in tile_set and any(covered := _slope_bits(tile_set[number])):
                shown[is_other & (values == value)] = np.multiply(flipped(covered, value), _ANY_TERRAIN)


def _slope_bits(tile: Tile) -> Pattern:
    """Returns 1 at each bit that a slope's shape covers. A slope is solid, has no tags, and has a slanted side.

    A side that the shape covers only in part is open, so the ground beside it shows its rim.
    """
    if tile.collision != "solid" or tile.tags or not tile.shapes:
        return ()
    outlines = [np.array(shape) / tile.size * 2 - 1 for shape in tile.shapes]
    sides = [(start, end) for it in outlines for start, end in zip(it, np.roll(it, -1, axis=0), strict=True)]
    if not any((start != end).all() for start, end in sides):
        return ()

    def covers(direction: tuple[int, int]) -> bool:
        if all(direction):
            return any((start == direction).all() for start, _ in sides)
        along_border = [np.abs(end - start).sum() for start, end in sides if start @ direction == end @ direction == 1]
        return sum(along_border) > 1.5  # of the side's length of 2

    return tuple(int(covers(direction)) for direction in DIRECTIONS)
