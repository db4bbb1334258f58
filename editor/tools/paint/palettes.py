"""What a brush offers in the palette beside the viewport, as data."""

import math
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.tile_set import TilePicture, TileSet

_COLLECTION_COLUMNS = 6


class TilePalette(NamedTuple):
    """A tile set, from which the user chooses tiles to paint with."""

    tiles: TileSet
    chosen: frozenset[int]  # tile numbers
    choose: Callable[[Array], None]  # given rows of tile numbers, with -1 for a gap
    hint: str
    on_right_click: Callable[[Transaction, int], None] | None = None  # given the tile's number


class PaletteEntry(NamedTuple):
    label: str
    color: str  # shown if there is no picture
    picture: TilePicture | None = None


class ListPalette(NamedTuple):
    """A list from which the user chooses one entry, such as a terrain."""

    entries: Sequence[PaletteEntry]
    chosen: int  # an index of `entries`
    choose: Callable[[int], None]
    hint: str


class PaletteFile(NamedTuple):
    label: str
    path: Path | None  # None if the node names no local file
    model_index: int | None  # its place in the node's `models`, or None for a prefab


class ModelPalette(NamedTuple):
    """The models and prefabs of a grid map or a scatter."""

    files: Sequence[PaletteFile]
    chosen: frozenset[int]  # indices of `files`
    choose: Callable[[Collection[int]], None]
    hint: str
    is_multiple: bool = False  # whether several can be chosen at once


Palette = TilePalette | ListPalette | ModelPalette


def palette_rows(tiles: TileSet) -> Array:
    """Returns rows of tile numbers, with -1 for a gap: the sheet as it is laid out, and then any further tiles."""
    count = len(tiles.numbers)
    columns = tiles.sheet.columns_and_rows[0] if tiles.sheet else min(max(count, 1), _COLLECTION_COLUMNS)
    numbers = np.full(max(math.ceil(count / columns), 1) * columns, -1)
    numbers[:count] = tiles.numbers
    return numbers.reshape(-1, columns)
