"""How a tile map's cells are written: a small map as one packed grid, and a large one as a grid per chunk."""

import re
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, MAX_TILE_MAP_SIDE, Cell, Chunk, TileCells
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.grids import EncodedGrid, PackedGrid
from diorama.runtime.scene.json_address import MISSING, Address, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.values import FrozenDict

_MAX_CELLS_IN_ONE_GRID = 128 * 128
_MAX_CHUNKS_A_SIDE = MAX_TILE_MAP_SIDE // CHUNK_SIZE + 1
_KEY_PATTERN = re.compile(r"(0|-?[1-9][0-9]{0,4}),(0|-?[1-9][0-9]{0,4})")
_CHUNK_GRID = PackedGrid("", CHUNK_SIZE)

# With these, writing an edited map and reading it back packs and unpacks only the chunks that changed.
_chunk_of_text: WeakValueDictionary[str, Chunk] = WeakValueDictionary()
_text_of_chunk: WeakKeyDictionary[Chunk, str] = WeakKeyDictionary()


class PackedChunks(FrozenDict):
    """A packed grid for each chunk, by a key such as "3,-1"."""

    def __init__(self, layout: TileCells, texts: dict[str, str] | None = None) -> None:
        """`texts` are the grids that `layout` was read from, if it was."""
        super().__init__(texts or {_name_of(key): _packed(layout.chunks[key]) for key in sorted(layout.chunks)})
        self.layout = layout

    @property
    def cells(self) -> Any:
        """The cells as one array, as an `EncodedGrid` gives them."""
        return self.layout.values


class TileCellsField(PackedGrid):
    """Its value is an `EncodedGrid` or `PackedChunks`."""

    expected = "a packed grid, or an object of packed chunks"

    def __init__(self, help: str) -> None:
        super().__init__(help, MAX_TILE_MAP_SIDE)

    def coerce(self, value: Any, at: Address) -> Any:
        return value if isinstance(value, PackedChunks) else super().coerce(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, str | dict)

    def constraints(self) -> dict[str, Json]:
        return {"type": ["string", "object"], "additionalProperties": {"type": "string"}}

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Any:
        if isinstance(value, str):
            return super().convert(value, at, diagnostics)
        keys = {}
        for name in value:
            if not (key := _key_of(name)):
                message = f"'{format_address(at)}' is damaged: {excerpt(name)} is not a chunk's column and row."
                diagnostics.error("bad-grid", message, at)
                return self.default
            keys[name] = key
        if all(max(axis) - min(axis) < _MAX_CHUNKS_A_SIDE for axis in zip(*keys.values(), strict=True)):
            chunks = {key: _unpacked(value[name], (*at, name), diagnostics) for name, key in keys.items()}
            layout = TileCells({key: chunk for key, chunk in chunks.items() if chunk})
            if max(layout.size) <= MAX_TILE_MAP_SIDE:
                return PackedChunks(layout, value if len(layout.chunks) == len(value) else None)
        diagnostics.error("too-large", f"'{format_address(at)}' is more than {MAX_TILE_MAP_SIDE:,} cells a side.", at)
        return self.default


def packed_cells(layout: TileCells) -> EncodedGrid | PackedChunks:
    """Returns the value of the prop `cells`. It goes with `layout.corner` as the `origin`."""
    width, height = layout.size
    if width * height > _MAX_CELLS_IN_ONE_GRID:
        return PackedChunks(layout)
    return EncodedGrid.from_cells(layout.values) if layout.chunks else EncodedGrid()


def unpacked_cells(cells: EncodedGrid | PackedChunks, origin: Cell) -> TileCells:
    """Chunks say where they are, so only a single grid needs the origin."""
    return cells.layout if isinstance(cells, PackedChunks) else TileCells.from_array(cells.cells, origin)


def tile_props(layout: TileCells) -> dict[str, Json]:
    """Returns the JSON of the props `origin` and `cells`. One that has its default is MISSING."""
    cells = packed_cells(layout)
    return {
        "origin": list(layout.corner) if any(layout.corner) else MISSING,
        "cells": dict(cells) if isinstance(cells, PackedChunks) else str(cells) or MISSING,
    }


@lru_cache(maxsize=4096)
def _key_of(name: str) -> Cell | None:
    form = _KEY_PATTERN.fullmatch(name)
    return (int(form[1]), int(form[2])) if form else None


@lru_cache(maxsize=4096)
def _name_of(key: Cell) -> str:
    return f"{key[0]},{key[1]}"


def _packed(chunk: Chunk) -> str:
    if not (text := _text_of_chunk.get(chunk)):
        _remember(chunk, text := str(EncodedGrid.from_cells(chunk.values)))
    return text


def _unpacked(text: Json, at: Address, diagnostics: Diagnostics) -> Chunk | None:
    if isinstance(text, str) and (chunk := _chunk_of_text.get(text)):
        return chunk
    grid_diagnostics = Diagnostics()
    values = _CHUNK_GRID.read(text, at, grid_diagnostics).cells
    diagnostics.entries += grid_diagnostics.entries
    if not values.any():
        return None
    chunk = Chunk(np.pad(values, [(0, CHUNK_SIZE - side) for side in values.shape]))
    _remember(chunk, text)
    return chunk


def _remember(chunk: Chunk, text: str) -> None:
    _chunk_of_text[text] = chunk
    _text_of_chunk[chunk] = text
