"""The stamp: the block of tiles that the brushes paint."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, MAX_TILE_MAP_SIDE, SWAP_AXES, TILE_BITS, Cell
from diorama.runtime.nodes.tiles.tile_set import TileSet
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.grids import EncodedGrid, PackedGrid

_NOISE_SIDE = 251
_CLIPBOARD_KEY = "dioramaTiles"


@dataclass(frozen=True, eq=False)
class Stamp:
    values: Array  # rows of cell values. Where there is a 0, painting leaves the map as it is.

    @classmethod
    def from_text(cls, text: str) -> Stamp | None:
        """Reads what `to_text` wrote. Any other text gives None."""
        try:
            grid = json.loads(text)[_CLIPBOARD_KEY]
        except (ValueError, TypeError, KeyError, RecursionError):
            return None
        values = PackedGrid("", MAX_TILE_MAP_SIDE).read(grid, (), Diagnostics()).cells
        return cls(values) if (values & TILE_BITS).any() and values.min() >= 0 else None

    def to_text(self) -> str:
        return json.dumps({_CLIPBOARD_KEY: EncodedGrid.from_cells(self.values)})

    @property
    def size(self) -> Cell:
        return self.values.shape[1], self.values.shape[0]

    @cached_property
    def numbers(self) -> frozenset[int]:
        """The numbers of its tiles."""
        return frozenset((np.unique(self.values & TILE_BITS) - 1).tolist()) - {-1}

    def numbers_missing_from(self, tiles: TileSet) -> list[int]:
        if tiles.repeats_sheet or max(self.numbers) < tiles.sheet_count:
            return []
        return sorted(number for number in self.numbers if number not in tiles)

    def flipped_horizontally(self) -> Stamp:
        return Stamp(_toggled(self.values[:, ::-1], FLIP_X))

    def flipped_vertically(self) -> Stamp:
        return Stamp(_toggled(self.values[::-1], FLIP_Y))

    def rotated_right(self) -> Stamp:
        return self._transposed().flipped_horizontally()

    def rotated_left(self) -> Stamp:
        return self._transposed().flipped_vertically()

    def repeated_at(self, offsets: Array) -> Array:
        """Returns the values at offsets from its top left, where the stamp repeats each way."""
        columns, rows = (offsets % self.size).T
        return np.asarray(self.values[rows, columns])

    def random_at(self, cells: Array, tiles: TileSet, seed: int) -> Array:
        """Returns one of its tiles for each cell, by their probabilities. The same cell and seed give the same tile."""
        values, counts = self._tally
        weights = counts * np.array([tiles[(value & TILE_BITS) - 1].probability for value in values.tolist()])
        ends = np.cumsum(weights if weights.any() else counts)
        chances = _noise(seed)[tuple((cells % _NOISE_SIDE).T)]
        return np.asarray(values[np.searchsorted(ends, chances * ends[-1], "right")])

    @cached_property
    def _tally(self) -> tuple[Array, Array]:
        return np.unique(self.values[self.values != 0], return_counts=True)

    def _transposed(self) -> Stamp:
        values = self.values.T
        has_one_flip = ((values & FLIP_X) != 0) != ((values & FLIP_Y) != 0)
        return Stamp(_toggled(np.where(has_one_flip, values ^ (FLIP_X | FLIP_Y), values), SWAP_AXES))


def _toggled(values: Array, flag: int) -> Array:
    return np.where(values != 0, values ^ flag, 0)


@lru_cache(maxsize=1)
def _noise(seed: int) -> Array:
    return np.random.default_rng(seed).random((_NOISE_SIDE, _NOISE_SIDE))
