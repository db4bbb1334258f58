"""Tile sets: what each tile looks like, how it collides, and what else is known of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.assets.image_parts import Region
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.tiles.cell_placement import CellPlacement
from diorama.runtime.nodes.tiles.cells import FLIP_X, TILE_BITS
from diorama.runtime.scene.values import FrozenDict

SOLID, ONE_WAY, NO_COLLISION = COLLISION_KINDS = ("solid", "oneWay", "none")
TERRAIN_MODES = ("cornersAndEdges", "corners", "edges")

Polygon = tuple[Vec, ...]


class TilePicture(NamedTuple):
    """A part of an image."""

    image: ImageData
    region: Region
    file: Path | str | None = None  # a file or data URI that holds exactly this image, if there is one

    @property
    def pixels(self) -> Array:
        left, top, width, height = self.region
        return self.image.pixels[top : top + height, left : left + width]


class AnimationFrame(NamedTuple):
    tile: int
    seconds: float


@dataclass(frozen=True, eq=False)
class Tile:
    """One tile of a tile set. Lengths are in pixels, from its top left."""

    number: int
    size: tuple[int, int]
    collision: str = SOLID
    own_shapes: tuple[Polygon, ...] = ()
    tags: tuple[str, ...] = ()
    custom_properties: Mapping[str, Any] = field(default_factory=FrozenDict)  # plain values, by name
    animation: tuple[AnimationFrame, ...] = ()
    probability: float = 1.0
    own_picture: TilePicture | None = None  # in place of its cell of the sheet
    typed_properties: Mapping[str, Any] = field(default_factory=FrozenDict)  # as the file has them, with their types

    @property
    def shapes(self) -> tuple[Polygon, ...]:
        """Its own shapes, or else the whole tile."""
        width, height = self.size
        return self.own_shapes or (((0, 0), (width, 0), (width, height), (0, height)),)

    def frame_at(self, seconds: float) -> int:
        """Returns the number of the tile that it shows at a time."""
        if not self.animation:
            return self.number
        ends = np.cumsum([frame.seconds for frame in self.animation])
        return self.animation[int(np.searchsorted(ends, (seconds + 1e-6) % ends[-1], "right"))].tile


class Terrain(NamedTuple):
    name: str
    color: str


class TerrainSet(NamedTuple):
    """Terrains that can meet each other, and the tiles that show them."""

    name: str
    mode: str  # one of TERRAIN_MODES
    terrains: tuple[Terrain, ...]
    # For each tile, the terrain at its top, its top right and so on clockwise. Terrains count from 1, and 0 is none.
    tiles: Mapping[int, tuple[int, ...]]
    centers: Mapping[int, int]  # the terrain of those tiles whose eight parts do not tell it


@dataclass(frozen=True, eq=False)
class TileSet:
    """It is immutable. When its file changes, maps get a new one."""

    tile_size: tuple[int, int]
    sheet: SpriteSheet | None = None
    sheet_file: Path | str | None = None  # as in TilePicture
    described: Mapping[int, Tile] = field(default_factory=dict)  # the tiles that have settings of their own
    collision: str = SOLID  # of the other tiles
    offset: Vec = (0.0, 0.0)
    fit_to_cell: bool = False
    repeats_sheet: bool = False  # whether numbers past the sheet's end start again at its first tile
    terrain_sets: tuple[TerrainSet, ...] = ()
    custom_properties: Mapping[str, Any] = field(default_factory=FrozenDict)
    warnings: tuple[str, ...] = ()
    typed_properties: Mapping[str, Any] = field(default_factory=FrozenDict)  # as in Tile

    def __getitem__(self, number: int) -> Tile:
        """Any number gives a tile, so that a map keeps colliding while a picture is missing."""
        return self.described.get(number) or Tile(number, self.tile_size, self.collision)

    def __contains__(self, number: int) -> bool:
        """Returns whether there is a picture for this tile."""
        return 0 <= number < self.sheet_count or self[number].own_picture is not None

    @property
    def sheet_count(self) -> int:
        return len(self.sheet) if self.sheet else 0

    @cached_property
    def numbers(self) -> Sequence[int]:
        """The numbers of the tiles that have a picture, in order."""
        further = sorted(number for number in self.described if number >= self.sheet_count and number in self)
        return [*range(self.sheet_count), *further] if further else range(self.sheet_count)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """Every tag that a tile has, in order."""
        return tuple(sorted({tag for tile in self.described.values() for tag in tile.tags}))

    def tile_of(self, cell_value: int) -> Tile | None:
        """Returns the tile that a cell holds, whatever its flips."""
        return self[(cell_value & TILE_BITS) - 1] if cell_value & TILE_BITS else None

    def picture_of(self, number: int) -> TilePicture | None:
        if own := self[number].own_picture:
            return own
        if not self.sheet or (number >= len(self.sheet) and not self.repeats_sheet):
            return None
        return TilePicture(self.sheet.image, self.sheet.region(number % len(self.sheet)), self.sheet_file)

    def image_of(self, number: int) -> ImageData:
        """Returns a copy of a tile's picture, or of the one that stands in for it."""
        picture = self.picture_of(number)
        return ImageData(np.ascontiguousarray(picture.pixels)) if picture else missing_tile_image(self[number].size)

    def is_regular(self, cell_size: Vec) -> bool:
        """Returns whether every tile fills exactly its cell, however it is flipped and turned."""
        fits = self.fit_to_cell or (self._sizes == {tuple(cell_size)} and cell_size[0] == cell_size[1])
        return fits and not any(self.offset)

    def place(self, points: Array, cell_value: int, cell_size: Vec) -> Array:
        """Converts points from pixels of a tile to pixels from the top left of a cell that holds it."""
        return self._placement(cell_size).place(points, self[(cell_value & TILE_BITS) - 1].size, cell_value // FLIP_X)

    def drawn_bounds(self, cell_value: int, cell_size: Vec) -> tuple[float, ...]:
        """Returns the left, top, right and bottom of a cell's picture, in pixels from the cell's top left."""
        return self._placement(cell_size).bounds(self[(cell_value & TILE_BITS) - 1].size, cell_value // FLIP_X)

    def _placement(self, cell_size: Vec) -> CellPlacement:
        return CellPlacement(cell_size, self.offset, self.fit_to_cell)

    @cached_property
    def _sizes(self) -> set[tuple[int, int]]:
        return {self.tile_size, *(tile.size for tile in self.described.values())}


def missing_tile_image(size: tuple[int, int]) -> ImageData:
    """Returns a magenta and black chequer."""
    rows, columns = np.indices(size[::-1])
    is_dark = (2 * rows // size[1] + 2 * columns // size[0]) % 2
    return ImageData(np.array([[214, 64, 214, 255], [40, 24, 48, 255]], np.uint8)[is_dark])
