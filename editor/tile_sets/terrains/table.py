"""A terrain set, indexed for autotiling."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from diorama.runtime.geometry.equal_rows import equal_row_groups
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import TILE_BITS
from diorama.runtime.nodes.tiles.terrain_patterns import (
    EMPTY,
    Pattern,
    flipped,
    has_lone_corner,
    implied_center,
    in_mode,
)
from diorama.runtime.nodes.tiles.tile_set import TerrainSet, TileSet


class TerrainTable:
    """Terrains are counted from 1, and 0 is no terrain. Tiles that the tile set lacks are left out."""

    def __init__(self, tile_set: TileSet, terrain_set: TerrainSet) -> None:
        self.tile_set = tile_set
        self.mode = mode = terrain_set.mode
        self.terrain_count = len(terrain_set.terrains)
        self.patterns = {it: in_mode(bits, mode) for it, bits in terrain_set.tiles.items() if it in tile_set}
        self.centers = {
            number: terrain_set.centers.get(number) or implied_center(pattern, mode)
            for number, pattern in self.patterns.items()
        }

    @cached_property
    def matches_corners(self) -> bool:
        """Whether terrains are painted at the corners of cells. Otherwise they are painted on whole cells."""
        if self.mode != "cornersAndEdges":
            return self.mode == "corners"
        partial = [it for it in self.patterns.values() if 0 in it and it != EMPTY]
        return 2 * sum(map(has_lone_corner, partial)) > len(partial)

    @cached_property
    def variants(self) -> dict[tuple[int, Pattern], list[int]]:
        """The tiles with each centre and pattern."""
        variants = defaultdict(list)
        for number, pattern in sorted(self.patterns.items()):
            variants[self.centers[number], pattern].append(number)
        return dict(variants)

    def has_tiles_of(self, terrain: int) -> bool:
        if self.matches_corners:
            return any(terrain in it[1::2] for it in self.patterns.values())
        return terrain in self.centers.values()

    def sample_tile(self, terrain: int) -> int | None:
        """Returns the tile that shows a terrain best: the one with most of it, but for a blob's plain inside."""

        def rank(number: int) -> tuple[bool, int, float]:
            pattern = self.patterns[number]
            shows_top = not self.matches_corners and self.centers[number] == terrain and pattern[0] != terrain
            return shows_top, pattern.count(terrain), self.tile_set[number].probability

        members = [it for it, pattern in self.patterns.items() if terrain in (*pattern, self.centers[it])]
        return max(members, key=rank, default=None)

    def read(self, values: Array) -> tuple[Array, Array, Array]:
        """Returns, for an array of cell values: which hold this set's tiles, their centres, and their patterns."""
        distinct, inverse = np.unique(values, return_inverse=True)
        rows = np.zeros((len(distinct), 10), np.uint8)
        for row, value in zip(rows, distinct.tolist(), strict=True):
            if (number := (value & TILE_BITS) - 1) in self.patterns:
                row[:] = 1, self.centers[number], *flipped(self.patterns[number], value)
        cells = rows[inverse.reshape(values.shape)]
        return cells[..., 0] > 0, cells[..., 1], cells[..., 2:]

    def pick(self, numbers: Iterable[int], positions: Array, seed: int) -> Array:
        """Returns a cell value for each position, chosen among tiles by their probabilities.

        The choice depends only on the position and the seed, so a shape keeps its tiles while it is dragged out.
        """
        choices = np.array(list(numbers))
        weights = np.array([self.tile_set[it].probability for it in choices.tolist()], float)
        bounds = np.cumsum(weights if weights.any() else weights + 1)
        return choices[bounds.searchsorted(_noise(positions, seed) * bounds[-1], side="right")] + 1


def _noise(positions: Array, seed: int) -> Array:
    """Returns a number from 0 up to 1 for each position, by the mixing function of SplitMix64."""
    x, y = positions.astype(np.int64).view(np.uint64).T
    state = (x + (y << np.uint64(32)) + np.uint64(seed)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return (state >> np.uint64(11)) / 2**53


def groups_of(keys: Array) -> Iterable[tuple[Pattern, Array]]:
    """Yields each distinct row of an array of bytes, and the indices of the rows that equal it."""
    for indices in equal_row_groups(keys):
        yield tuple(keys[indices[0]].tolist()), indices
