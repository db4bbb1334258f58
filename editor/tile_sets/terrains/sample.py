"""A small map that shows how a terrain's tiles fit together."""

import numpy as np

from diorama.editor.tile_sets.terrains.autotiler import Autotiler, Paint
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import TileCells
from diorama.runtime.nodes.tiles.tile_set import TileSet

_SHAPE = (
    ".####...###.#",
    ".####........",
    "#######...#..",
    "##..########.",
    "##..#####.#..",
    "#########.#..",
    "#############",
    "#############",
)
_COMPLETE_COUNTS = {"cornersAndEdges": 47, "edges": 16, "corners": 15}


def sample_cells(tile_set: TileSet, terrain_set: int, terrain: int) -> Array:
    """Returns a grid of cell values, which is empty if the terrain has no tiles."""
    autotiler = Autotiler(tile_set)
    if not autotiler.tables[terrain_set].has_tiles_of(terrain):
        return np.zeros((0, 0), int)
    points = np.argwhere(np.array([list(row) for row in _SHAPE]) == "#")[:, ::-1]
    changes = autotiler.changes(TileCells(), points, Paint(terrain_set, terrain))
    return (TileCells().painted(changes.positions, changes.values) or TileCells()).values


def describe_coverage(tile_set: TileSet, terrain_set: int, terrain: int) -> str:
    """Returns a sentence on how many of the possible arrangements of a terrain have a tile."""
    table = Autotiler(tile_set).tables[terrain_set]
    if table.matches_corners:
        patterns = [it[1::2] for it in table.patterns.values() if terrain in it[1::2]]
    else:
        patterns = [pattern for center, pattern in table.variants if center == terrain]
    count = len({tuple(it == terrain for it in pattern) for pattern in patterns})
    complete = _COMPLETE_COUNTS["corners" if table.matches_corners else table.mode]
    if count == 0:
        return "This terrain has no tiles yet."
    if count >= complete:
        return f"It has tiles for all {complete} arrangements."
    return f"It has tiles for {count} of {complete} arrangements. The brush uses the closest tile for the others."
