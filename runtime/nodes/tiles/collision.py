"""Builds a tile map's collision shape from its cells and its tile set. An edit rebuilds only the chunks it changed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.tiles.cell_shapes import ONE_WAY_THICKNESS, CellShape, CellShapes
from diorama.runtime.geometry.tiles.chunk import CollisionChunk
from diorama.runtime.geometry.tiles.pieces import RECT_CORNERS
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, TILE_BITS, Cell, Chunk, TileCells
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, ONE_WAY, Tile, TileSet

# A character stays 0.4 px away from what is solid, so an area reaches this far out of a solid tile to feel it.
AREA_MARGIN = 1.0

_MIN_CELL_SIZE = 0.01


class CollisionStyle(NamedTuple):
    """All that a map's shape depends on, other than its cells."""

    tiles: TileSet
    cell_size: Vec
    scale: Vec
    is_solid: bool
    tag: str | None = None  # with a tag, the shape is that of the tiles that have it, whether or not they collide


class TileCollisionBuilder:
    """It serves one style, and remembers the last cells that it was given."""

    def __init__(self, style: CollisionStyle) -> None:
        self.style = style
        self._is_mirrored = [part < 0 for part in style.scale]
        self._shapes = CellShapes(tuple(np.maximum(np.abs(style.scale) * style.cell_size, _MIN_CELL_SIZE).tolist()))
        self._numbers_by_value = {0: 0}
        self._numbers_by_kind: dict[tuple[object, ...], int] = {}  # most tiles are alike, as far as collision goes
        self._cells = TileCells()
        self._chunks: dict[Cell, CollisionChunk] = {}
        self._grid: TileGrid | None = None

    def shape_of(self, cells: TileCells) -> TileGrid | None:
        """Returns the same object for as long as no cell's shape changes, and None if no cell has one."""
        changed = [self._update_chunk(key, cells.chunks.get(key)) for key in sorted(cells.changed_chunks(self._cells))]
        self._cells = cells
        if any(changed):
            self._grid = TileGrid(list(self._chunks.values()), self._shapes) if self._chunks else None
        return self._grid

    def _update_chunk(self, key: Cell, chunk: Chunk | None) -> bool:
        """Returns whether the chunk's shape changed."""
        numbers = self._numbers_of(chunk) if chunk else None
        if numbers is None:
            return self._chunks.pop(key, None) is not None
        if key in self._chunks and np.array_equal(self._chunks[key].numbers, numbers):
            return False
        column, row = (-1 - at if mirrored else at for at, mirrored in zip(key, self._is_mirrored, strict=True))
        self._chunks[key] = CollisionChunk(numbers, (column * CHUNK_SIZE, row * CHUNK_SIZE), self._shapes)
        return True

    def _numbers_of(self, chunk: Chunk) -> Array | None:
        values = [0, *sorted(chunk.distinct_values)]
        table = [self._number_of(value) for value in values]
        if not any(table):
            return None
        by_value = np.array(table, np.min_scalar_type(max(table)))
        are_alike = len(set(table[1:])) == 1
        numbers = by_value[1] * (chunk.values != 0) if are_alike else by_value[np.searchsorted(values, chunk.values)]
        return np.asarray(numbers[:: -1 if self._is_mirrored[1] else 1, :: -1 if self._is_mirrored[0] else 1])

    def _number_of(self, value: int) -> int:
        if value not in self._numbers_by_value:
            tile, number = self.style.tiles.tile_of(value), 0
            if tile and (self._collides(tile) if self.style.tag is None else self.style.tag in tile.tags):
                kind = (tile.own_shapes, tile.size, tile.collision, value & ~TILE_BITS)
                if kind not in self._numbers_by_kind:
                    self._numbers_by_kind[kind] = self._shapes.number_of(self._cell_shape(tile, value))
                number = self._numbers_by_kind[kind]
            self._numbers_by_value[value] = number
        return self._numbers_by_value[value]

    def _collides(self, tile: Tile) -> bool:
        return self.style.is_solid and tile.collision != NO_COLLISION

    def _cell_shape(self, tile: Tile, value: int) -> CellShape:
        outlines = [self._placed(np.array(points), value) for points in tile.shapes]
        if self.style.tag is not None:
            return CellShape.from_outlines(outlines, False, AREA_MARGIN if self._collides(tile) else 0.0)
        if tile.collision == ONE_WAY and not tile.own_shapes:  # its top holds, however it is flipped
            (left, top), (right, bottom) = outlines[0].min(axis=0), outlines[0].max(axis=0)
            outlines = [np.array([left, top, right, top + (bottom - top) * ONE_WAY_THICKNESS])[RECT_CORNERS]]
        return CellShape.from_outlines(outlines, tile.collision == ONE_WAY)

    def _placed(self, points: Array, value: int) -> Array:
        """Converts a tile's points to pixels from the top left of its cell in the scaled map."""
        fractions = self.style.tiles.place(points, value, self.style.cell_size) / self.style.cell_size
        return np.asarray(np.where(self._is_mirrored, 1 - fractions, fractions) * self._shapes.cell_size)
