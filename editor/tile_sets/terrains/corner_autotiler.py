"""Autotiles terrains that are painted at the corners of cells, with the transitions between them."""

from collections import Counter, defaultdict, deque

import numpy as np

from diorama.editor.tile_sets.terrains.table import TerrainTable, groups_of
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.terrain_patterns import CORNERS, EDGES, Pattern

# The row and column of each of a cell's corners, from the cell's own, in the order of CORNERS.
_OFFSETS = ((0, 1), (1, 1), (1, 0), (0, 0))
_UNRELATED = 20  # the distance between terrains that no tiles lead between
_SETTLED_COST = 100


class CornerAutotiler:
    """Where no tile has the corners that a cell needs, its other corners change, and so do the cells around them.

    So between two terrains that have no transition, a third that joins both is put in.
    """

    reach = 6  # how far such changes may spread

    def __init__(self, table: TerrainTable) -> None:
        from scipy.sparse.csgraph import shortest_path  # slow to import

        self._table = table
        self._variants = _variants_by_corners(table)
        self.can_end = any(0 in corners for corners in self._variants)  # whether tiles lead into empty cells
        if self.can_end:
            self._variants[0, 0, 0, 0] = []
        touches = np.zeros((table.terrain_count + 1,) * 2, bool)
        for corners in self._variants:
            touches[np.ix_(corners, corners)] = True
        self._distances = np.minimum(shortest_path(touches, unweighted=True), _UNRELATED)
        self._background = 0 if self.can_end else int(touches.sum(axis=1).argmax())
        self._choices = np.array(list(self._variants)).reshape(-1, 4)
        self._closest: dict[tuple[Pattern, Pattern], Pattern] = {}

    def terrains_at_corners(self, values: Array) -> Array:
        """Returns the terrain at each corner of a grid's cells, which is 0 where none of this set's tiles touch."""
        patterns = self._table.read(values)[2]
        terrains = np.zeros(np.add(values.shape, 1), np.uint8)
        for bit, part in zip(CORNERS, _at_each_corner(terrains), strict=True):
            np.maximum(part, patterns[..., bit], out=part)
        return terrains

    def paint(self, values: Array, corner: Array, painted: Array, terrain: int, seed: int, is_kept: Array) -> Array:
        """Returns a grid of cell values with a terrain at the `painted` corners, of which there is one more each way.

        The grid must reach `reach` cells past them. `corner` is its place in the map. Cells that are kept never change.
        """
        is_member, _, old_patterns = self._table.read(values)
        terrains = self.terrains_at_corners(values)
        terrains[terrains == 0] = self._background
        terrains[painted] = terrain
        is_free = ~is_kept if terrain else is_member
        changed = np.logical_or.reduce(_at_each_corner(painted)) & is_free
        self._spread(terrains, painted.copy(), changed, ~is_kept if self.can_end and terrain else is_member | changed)
        result = values.copy()
        rows, columns = np.nonzero(changed)
        for corners, group in groups_of(_corners_of(terrains, rows, columns)):
            best = self._closest_corners(corners, (1, 1, 1, 1))
            at = rows[group], columns[group]
            if not self._variants[best]:
                result[at] *= ~is_member[at]
                continue
            stale = ~(is_member[at] & (old_patterns[at][:, CORNERS] == best).all(axis=1))
            at = at[0][stale], at[1][stale]
            result[at] = self._table.pick(self._variants[best], np.column_stack(at[::-1]) + corner, seed)
        return result

    def _spread(self, terrains: Array, is_settled: Array, changed: Array, may_change: Array) -> None:
        """Changes corners until each changed cell has a tile. A corner changes at most once, so this ends."""
        rows, columns = np.nonzero(changed)
        groups = groups_of(_corners_of(terrains, rows, columns))
        misfits = sorted(it for corners, group in groups if corners not in self._variants for it in group.tolist())
        pending = deque(zip(rows[misfits].tolist(), columns[misfits].tolist(), strict=True))
        is_settled[[0, -1]] = is_settled[:, [0, -1]] = True
        while pending:
            row, column = pending.popleft()
            points = [(row + down, column + across) for down, across in _OFFSETS]
            wanted = tuple(terrains.item(it) for it in points)
            best = self._closest_corners(wanted, tuple(is_settled.item(it) for it in points))
            for point, old, new in zip(points, wanted, best, strict=True):
                if old != new and not is_settled[point]:
                    terrains[point], is_settled[point] = new, True
                    for cell in ((point[0] - down, point[1] - across) for down, across in _OFFSETS):
                        if may_change[cell]:
                            changed[cell] = True
                            pending.append(cell)

    def _closest_corners(self, wanted: Pattern, is_settled: Pattern) -> Pattern:
        if (wanted, is_settled) not in self._closest:
            costs = self._distances[self._choices, wanted] @ np.where(is_settled, _SETTLED_COST, 1)
            self._closest[wanted, is_settled] = tuple(self._choices[costs.argmin()].tolist())
        return self._closest[wanted, is_settled]


def _at_each_corner(points: Array) -> list[Array]:
    """Returns four views of a grid of corners, which hold each cell's first corner, its second, and so on."""
    height, width = np.subtract(points.shape, 1)
    return [points[down : down + height, across : across + width] for down, across in _OFFSETS]


def _corners_of(terrains: Array, rows: Array, columns: Array) -> Array:
    return np.column_stack([part[rows, columns] for part in _at_each_corner(terrains)])


def _variants_by_corners(table: TerrainTable) -> dict[Pattern, list[int]]:
    """If a set has edges too, only the tiles whose edges best continue their corners are used."""
    faults: defaultdict[Pattern, Counter[int]] = defaultdict(Counter)
    for number, pattern in sorted(table.patterns.items()):
        corners = tuple(pattern[bit] for bit in CORNERS)
        faults[corners][number] = sum(pattern[bit - 1] == pattern[bit + 1] != pattern[bit] for bit in EDGES)
    return {
        corners: [number for number, count in counts.items() if count == min(counts.values())]
        for corners, counts in faults.items()
    }
