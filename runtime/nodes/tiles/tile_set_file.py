"""The format of `.tileset.json` files, and reading them."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from diorama.runtime.assets.image_parts import with_transparent_color
from diorama.runtime.assets.images import MAX_IMAGE_SIZE, read_image
from diorama.runtime.assets.json_asset import checked_values, parse_asset
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetContent, AssetError, ImageData
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.nodes.tiles.tile_set import (
    COLLISION_KINDS,
    SOLID,
    TERRAIN_MODES,
    AnimationFrame,
    Terrain,
    TerrainSet,
    Tile,
    TilePicture,
    TileSet,
)
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record, Values
from diorama.runtime.scene.fields.custom_properties import CustomProperties, converted_value
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.text import Choice, Color, Text
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.scene.values import FrozenDict

TILE_SET_FORMAT = 1
TILE_SET_SUFFIX = ".tileset.json"
MAX_TILES = 65_536
MAX_TILE_SIDE = 4096
MAX_TERRAINS = 254  # in one terrain set
MAX_SHAPE_POINTS = 256  # of all a tile's shapes together

_MAX_PIXELS = MAX_IMAGE_SIZE**2  # of all the tiles that have pictures of their own
_CUSTOM_PROPERTIES = CustomProperties("Named values for scripts and exports.")
_TILE_NUMBER = Integer(0, "A tile's number.", minimum=0, maximum=MAX_TILES - 1, required=True)

TILE = Record(
    "One tile's own settings.",
    {
        "texture": Text("", "An image of its own, in place of the sheet."),
        "region": ListOf(Integer(0, "", minimum=0), "The left, top, width and height of its part of the image."),
        "color": Color("", "Makes it a plain tile of this colour, with no image."),
        "collision": Choice(SOLID, COLLISION_KINDS, "How it collides. Absent, the tile set's `collision` decides."),
        "shapes": ListOf(ListOf(Vector((0.0, 0.0), ""), ""), "Polygons, in pixels from its top left."),
        "tags": ListOf(Text("", ""), "Words for what it is, such as ladder."),
        "customProperties": _CUSTOM_PROPERTIES,
        "animation": ListOf(
            Record("", {"tile": _TILE_NUMBER, "seconds": Number(0.1, "How long it is shown.", positive=True)}),
            "The tiles that it shows in turn.",
        ),
        "probability": Number(1.0, "How often a brush chooses it among equal tiles.", minimum=0),
    },
)
TERRAIN_SET = Record(
    "Terrains that can meet each other.",
    {
        "name": Text("", "Its name."),
        "mode": Choice(TERRAIN_MODES[0], TERRAIN_MODES, "Which parts of neighbouring tiles must match."),
        "terrains": ListOf(Record("", {"name": Text("", ""), "color": Color("#6cae48", "")}), "Its terrains."),
        "tiles": MapOf(ListOf(Integer(0, "", minimum=0), ""), "For each tile, eight terrains clockwise from its top."),
        "centers": MapOf(Integer(0, "", minimum=0), "The terrain of those tiles whose eight parts do not tell it."),
    },
)
TILE_SET = Record(
    "Tiles that maps share.",
    {
        "format": Integer(TILE_SET_FORMAT, "The version of the format."),
        "type": Text("tileSet", "What the file is."),
        "tileSize": Vector((16.0, 16.0), "Of a tile.", unit="px", minimum=1, maximum=MAX_TILE_SIDE, required=True),
        "texture": Text("", "The sheet of tiles."),
        "margin": Integer(0, "Around the sheet's tiles.", unit="px", minimum=0, maximum=MAX_IMAGE_SIZE),
        "spacing": Integer(0, "Between the sheet's tiles.", unit="px", minimum=0, maximum=MAX_IMAGE_SIZE),
        "transparentColor": Color("", "A colour of the images that is not drawn."),
        "offset": Vector((0.0, 0.0), "Moves every tile from its usual place.", unit="px"),
        "fitToCell": Flag(False, "Stretches each tile to the map's cell."),
        "collision": Choice(SOLID, COLLISION_KINDS, "How the tiles collide that do not say."),
        "customProperties": _CUSTOM_PROPERTIES,
        "tiles": MapOf(TILE, "The tiles that have settings of their own, by number."),
        "terrainSets": ListOf(TERRAIN_SET, "What the Terrain brush paints with."),
    },
)


def read_tile_set(content: AssetContent) -> TileSet:
    return tile_set_from_json(parse_asset(content), content.path.parent if content.path else Path())


def tile_set_from_json(data: Json, folder: Path) -> TileSet:
    """Paths start from `folder`. Raises AssetError. An image that can't be read is only a warning."""
    values, warnings = checked_values(TILE_SET, data, "tile set")
    return _Builder(values, folder, warnings).build(data.get("tiles", {}))


class _Builder:
    def __init__(self, values: Values, folder: Path, warnings: list[str]) -> None:
        self._values = values
        self._folder = folder
        self._warnings = warnings
        self._tile_size = (round(values["tileSize"][0]), round(values["tileSize"][1]))
        self._whole_image = cache(self._read_whole_image)
        self._pixel_count = 0

    def build(self, raw_tiles: Json) -> TileSet:
        values = self._values
        whole = self._whole_image(values["texture"])
        tiles = {}
        for key, tile in values["tiles"].items():
            collision = raw_tiles[key].get("collision", values["collision"])
            tiles[_tile_number(key)] = self._tile(_tile_number(key), tile, collision)
        return TileSet(
            self._tile_size,
            self._sheet(whole.image) if whole else None,
            whole.file if whole else None,
            tiles,
            values["collision"],
            values["offset"],
            values["fitToCell"],
            terrain_sets=tuple(map(_terrain_set, values["terrainSets"])),
            custom_properties=_plain_values(values["customProperties"], self._folder),
            typed_properties=values["customProperties"],
            warnings=tuple(self._warnings),
        )

    def _sheet(self, image: ImageData) -> SpriteSheet:
        sheet = SpriteSheet.from_image(
            image, self._tile_size, int(self._values["margin"]), int(self._values["spacing"])
        )
        if len(sheet) > MAX_TILES:
            raise AssetError(f"Its sheet has {len(sheet):,} tiles, and may have {MAX_TILES:,}. Is the tile size right?")
        return sheet

    def _tile(self, number: int, tile: Values, collision: str) -> Tile:
        if any(len(shape) < 3 for shape in tile["shapes"]):
            raise AssetError(f"A shape of tile {number} has fewer than 3 points.")
        if sum(map(len, tile["shapes"])) > MAX_SHAPE_POINTS:
            raise AssetError(f"The shapes of tile {number} have more than {MAX_SHAPE_POINTS} points.")
        picture = self._own_picture(number, tile)
        self._pixel_count += picture.region[2] * picture.region[3] if picture else 0
        if self._pixel_count > _MAX_PIXELS:
            raise AssetError(f"Its tiles have more than {_MAX_PIXELS:,} pixels together.")
        return Tile(
            number,
            picture.region[2:] if picture else self._tile_size,
            collision,
            tile["shapes"],
            tile["tags"],
            _plain_values(tile["customProperties"], self._folder),
            tuple(AnimationFrame(int(frame["tile"]), frame["seconds"]) for frame in tile["animation"]),
            tile["probability"],
            picture,
            tile["customProperties"],
        )

    def _own_picture(self, number: int, tile: Values) -> TilePicture | None:
        if tile["color"]:
            color = np.round(np.multiply(parse_color(tile["color"]), 255)).astype(np.uint8)
            pixels = np.broadcast_to(color, (*self._tile_size[::-1], 4))
            return TilePicture(ImageData(pixels), (0, 0, *self._tile_size))
        if not (tile["texture"] or tile["region"]):
            return None
        whole = self._whole_image(tile["texture"] or self._values["texture"])
        if not whole or not tile["region"]:
            return whole
        if len(tile["region"]) != 4:
            raise AssetError(f"The region of tile {number} must be a left, a top, a width and a height.")
        left, top, width, height = map(int, tile["region"])
        width, height = min(width, whole.region[2] - left), min(height, whole.region[3] - top)
        if min(width, height) < 1:
            self._warnings.append(f"The region of tile {number} holds none of its image.")
            return None
        return whole._replace(region=(left, top, width, height))

    def _read_whole_image(self, url: str) -> TilePicture | None:
        if not url:
            return None
        source = resolve_url(url, self._folder) or url
        try:
            image = read_image(fetch_asset(source))
        except AssetError as error:
            self._warnings.append(f"Its image {excerpt(url, 80)} can't be used. {error}")
            return None
        shown = with_transparent_color(image, self._values["transparentColor"])
        return TilePicture(shown, (0, 0, *image.size), source if shown is image else None)


def _tile_number(key: str) -> int:
    """A number has one spelling, since edits find a tile by its key: "07" would be a second entry for tile 7."""
    if not (re.fullmatch(r"0|[1-9][0-9]{0,4}", key) and int(key) < MAX_TILES):
        raise AssetError(f"{excerpt(key)} is not a tile's number, from 0 to {MAX_TILES - 1:,} with no leading zeros.")
    return int(key)


def _plain_values(properties: Values, folder: Path) -> FrozenDict:
    converters = {"file": lambda url: resolve_url(url, folder)}
    return FrozenDict({name: converted_value(entry, converters) for name, entry in properties.items()})


def _terrain_set(values: Values) -> TerrainSet:
    terrains = tuple(Terrain(it["name"], it["color"]) for it in values["terrains"])
    if len(terrains) > MAX_TERRAINS:
        raise AssetError(f"The terrain set {excerpt(values['name'])} has more than {MAX_TERRAINS} terrains.")
    for key, parts in values["tiles"].items():
        if len(parts) != 8 or max(parts) > len(terrains):
            cause = f"must have 8 numbers from 0 to {len(terrains)}"
            raise AssetError(f"In the terrain set {excerpt(values['name'])}, tile {excerpt(key)} {cause}.")
    tiles = {_tile_number(key): tuple(map(int, parts)) for key, parts in values["tiles"].items()}
    centers = {_tile_number(key): int(terrain) for key, terrain in values["centers"].items()}
    if max(centers.values(), default=0) > len(terrains):
        raise AssetError(f"In the terrain set {excerpt(values['name'])}, a centre is past its last terrain.")
    return TerrainSet(values["name"], values["mode"], terrains, tiles, centers)
