"""The stamp: the block of tiles that the brushes paint."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, MAX_TILE_MAP_SIDE, SWAP_AXES, TILE_BITS, Cell
from diorama.runtime.nodes.tiles.tile_set import TileSet
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.grids import EncodedGrid, PackedGrid

_NOISE_SIDE = 251
_CLIPBOARD_KEY = "dioramaTiles"
_MAX_CORNER = 1_000_000 - MAX_TILE_MAP_SIDE  # so that it fits a map's `origin`


class Turn(NamedTuple):
    """A flip or a quarter turn. The axes are swapped before the flips."""

    swaps_axes: bool = False
    flips_x: bool = False
    flips_y: bool = False

    def of_values(self, values: Array) -> Array:
        """Returns cell values whose pictures are turned."""
        turned = values
        if self.swaps_axes:
            has_one_flip = ((values & FLIP_X) != 0) != ((values & FLIP_Y) != 0)
            turned = np.where(has_one_flip, values ^ (FLIP_X | FLIP_Y), values) ^ SWAP_AXES
        return np.where(values != 0, turned ^ (FLIP_X * self.flips_x | FLIP_Y * self.flips_y), 0)


FLIP_HORIZONTALLY, FLIP_VERTICALLY = Turn(flips_x=True), Turn(flips_y=True)
ROTATE_RIGHT, ROTATE_LEFT = Turn(swaps_axes=True, flips_x=True), Turn(swaps_axes=True, flips_y=True)


@dataclass(frozen=True, eq=False)
class Stamp:
    values: Array  # rows of cell values. Where there is a 0, painting leaves the map as it is.
    corner: Cell = (0, 0)  # the cell that its top left was copied from

    @classmethod
    def from_text(cls, text: str) -> Stamp | None:
        """Reads what `to_text` wrote. Any other text gives None."""
        try:
            copied = json.loads(text)
            grid, (left, top) = copied[_CLIPBOARD_KEY], copied["corner"]
        except (ValueError, TypeError, KeyError, RecursionError):
            return None
        if not all(type(it) is int and abs(it) <= _MAX_CORNER for it in (left, top)):
            return None
        values = PackedGrid("", MAX_TILE_MAP_SIDE).read(grid, (), Diagnostics()).cells
        return cls(values, (left, top)) if (values & TILE_BITS).any() and values.min() >= 0 else None

    def to_text(self) -> str:
        return json.dumps({_CLIPBOARD_KEY: EncodedGrid.from_cells(self.values), "corner": self.corner})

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

    def turned(self, turn: Turn) -> Stamp:
        values = self.values.T if turn.swaps_axes else self.values
        return Stamp(turn.of_values(values[:: -1 if turn.flips_y else 1, :: -1 if turn.flips_x else 1]))

    def without_blank_tiles(self, tiles: TileSet) -> Stamp:
        """Leaves gaps for a sheet's unused cells, which would be invisible walls, unless it has nothing else."""
        blank = [
            number + 1
            for number in self.numbers - tiles.described.keys()
            if (picture := tiles.picture_of(number)) and not picture.pixels[..., 3].any()
        ]
        return self if len(blank) == len(self.numbers) else Stamp(np.where(np.isin(self.values, blank), 0, self.values))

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


@lru_cache(maxsize=1)
def _noise(seed: int) -> Array:
    return np.random.default_rng(seed).random((_NOISE_SIDE, _NOISE_SIDE))
