"""What a Tiled map holds, in the same form whichever format and version it was saved in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from diorama.runtime.geometry.rotations import Array

Point = tuple[float, float]
Size = tuple[int, int]
Color = tuple[int, int, int, int]  # red, green, blue and alpha, from 0 to 255

WHITE: Color = (255, 255, 255, 255)

# A global tile id (gid) has these flags in its top bits. The next bit only turns hexagonal tiles.
GID_FLIP_X, GID_FLIP_Y, GID_SWAP_AXES = 1 << 31, 1 << 30, 1 << 29
GID_NUMBER_BITS = (1 << 28) - 1


class Property(NamedTuple):
    """A custom property. `type` is Diorama's name for it. A file is a Path or None, and a node is an object's id."""

    type: str
    value: Any
    is_list: bool = False
    choices: tuple[str, ...] = ()


Properties = dict[str, Property]  # the members of a class have names such as "stats.speed"


class Image(NamedTuple):
    path: Path
    size: Size  # (0, 0) if neither the image nor the map says
    transparent_color: Color | None


class Text(NamedTuple):
    text: str
    size: int
    color: Color
    wraps: bool
    is_bold: bool
    is_italic: bool
    horizontal_align: str
    vertical_align: str


class TileReference(NamedTuple):
    tile_set: TileSet
    number: int
    flip_x: bool
    flip_y: bool

    @property
    def tile(self) -> Tile:
        return self.tile_set.tiles.get(self.number) or Tile()


@dataclass(eq=False)
class MapObject:
    """An object, with all that it inherits from its template. `properties` leaves out its tile's and its class's."""

    id: int = 0
    name: str = ""
    class_name: str = ""
    position: Point = (0, 0)
    size: Point = (0, 0)
    rotation: float = 0
    opacity: float = 1
    is_visible: bool = True
    shape: str = "rectangle"  # or ellipse, capsule, point, polygon or polyline
    points: tuple[Point, ...] = ()
    text: Text | None = None
    tile: TileReference | None = None
    properties: Properties = field(default_factory=dict)
    template: Template | None = None

    @property
    def label(self) -> str:
        """How messages refer to it."""
        return f"{self.name} (object {self.id})" if self.name else f"object {self.id}"


@dataclass(eq=False)
class Template:
    path: Path
    object: MapObject


@dataclass(eq=False)
class Tile:
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    image: Image | None = None
    region: tuple[int, int, int, int] | None = None  # the part of `image` that it shows, if not all
    shapes: list[MapObject] = field(default_factory=list)
    animation: list[tuple[int, int]] = field(default_factory=list)  # each frame's tile and milliseconds
    probability: float = 1


class TerrainSet(NamedTuple):
    name: str
    mode: str  # corner, edge or mixed
    terrains: list[tuple[str, Color]]
    tiles: dict[int, list[int]]  # a terrain from 1, or 0, for each edge and corner, clockwise from the top


@dataclass(eq=False)
class TileSet:
    name: str
    class_name: str
    properties: Properties
    tile_size: Size
    sheet: Image | None
    margin: int
    spacing: int
    offset: Point
    object_alignment: Point  # the point of a tile object that lies on its position, as fractions of its size
    fits_to_cell: bool
    keeps_aspect: bool
    tiles: dict[int, Tile]
    terrain_sets: list[TerrainSet]
    path: Path | None = None  # None if it is embedded in the map

    @property
    def columns_and_rows(self) -> Size:
        width, height = self.sheet.size if self.sheet else (0, 0)
        unused = self.margin - self.spacing
        columns = (width - unused) // (self.tile_size[0] + self.spacing)
        rows = (height - unused) // (self.tile_size[1] + self.spacing)
        return (max(columns, 0), max(rows, 0)) if width else (0, 0)

    @property
    def sheet_tile_count(self) -> int:
        columns, rows = self.columns_and_rows
        return columns * rows

    def picture_of(self, number: int) -> tuple[Image, tuple[int, int, int, int]] | None:
        """Returns the image of a tile and the tile's region in it, or None if there is no such tile."""
        if (tile := self.tiles.get(number)) and tile.image:
            return tile.image, tile.region or (0, 0, *tile.image.size)
        if not self.sheet or not 0 <= number < self.sheet_tile_count:
            return None
        row, column = divmod(number, self.columns_and_rows[0])
        width, height = self.tile_size
        x, y = self.margin + column * (width + self.spacing), self.margin + row * (height + self.spacing)
        return self.sheet, (x, y, width, height)


@dataclass(eq=False)
class Layer:
    """Any kind of layer. Only the fields of its `kind` are filled."""

    kind: str  # tilelayer, objectgroup, imagelayer or group
    name: str
    class_name: str
    properties: Properties
    offset: Point
    parallax: Point
    opacity: float
    tint: Color
    is_visible: bool
    gids: Array | None = None  # by row and then column, without empty borders; None if nothing is painted
    corner: tuple[int, int] = (0, 0)  # the column and row of gids[0, 0]
    objects: list[MapObject] = field(default_factory=list)  # in the order in which they are drawn
    image: Image | None = None
    repeats: tuple[bool, bool] = (False, False)
    layers: list[Layer] = field(default_factory=list)

    def with_descendants(self) -> Iterator[Layer]:
        yield self
        for layer in self.layers:
            yield from layer.with_descendants()


@dataclass(eq=False)
class TiledMap:
    path: Path
    class_name: str
    properties: Properties
    size: Size
    tile_size: Size
    render_order: str
    parallax_origin: Point
    background: Color | None
    tile_sets: dict[int, TileSet]  # by their first gids, in rising order
    layers: list[Layer]
