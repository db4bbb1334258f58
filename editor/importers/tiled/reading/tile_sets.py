"""Reads a tile set."""

from collections.abc import Callable, Iterator

from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.entry import Entry
from diorama.editor.importers.tiled.reading.images import ImageReader
from diorama.editor.importers.tiled.reading.model import MapObject, Tile, TileSet
from diorama.editor.importers.tiled.reading.objects import read_class
from diorama.editor.importers.tiled.reading.properties import PropertyReader
from diorama.editor.importers.tiled.reading.terrains import read_terrain_sets
from diorama.runtime.assets.images import MAX_IMAGE_SIZE
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE, MAX_TILES

_ALIGNMENTS = {
    "unspecified": (0.0, 1.0),
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}


class TileSetReader:
    def __init__(self, properties: PropertyReader, images: ImageReader, shape_of: Callable[[Entry], MapObject]) -> None:
        self._properties = properties
        self._images = images
        self._shape_of = shape_of

    def read(self, entry: Entry) -> TileSet:
        sheet = self._images.read(entry)
        width, height = (
            entry.integer(key, None, 1, MAX_TILE_SIDE) if sheet else max(entry.integer(key), 1)
            for key in ("tilewidth", "tileheight")
        )
        tiles, old_corners = {}, {}
        for tile in _tile_entries(entry):
            number = tile.integer("id", None, high=MAX_TILES - 1)
            tiles[number] = self._tile(tile)
            if corners := tile.raw("terrain"):
                old_corners[number] = corners
        with entry.entry("tileoffset", "tile offset") as offset:
            tile_offset = offset.point("x", "y")
        transformations = entry.entry("transformations", "transformations")
        if any(transformations.flag(key) for key in ("hflip", "vflip", "rotate")):
            entry.leave_out("Allowing the terrain brush to flip and turn tiles")
        entry.ignore("tilecount", "columns", "grid", "backgroundcolor")
        tile_set = TileSet(
            name=entry.text("name"),
            class_name=entry.text("class"),
            properties=self._properties.read(entry),
            tile_size=(width, height),
            sheet=sheet,
            margin=entry.integer("margin", 0, high=MAX_IMAGE_SIZE),
            spacing=entry.integer("spacing", 0, high=MAX_IMAGE_SIZE),
            offset=tile_offset,
            object_alignment=_ALIGNMENTS[entry.choice("objectalignment", _ALIGNMENTS, "unspecified")],
            fits_to_cell=entry.choice("tilerendersize", ("tile", "grid"), "tile") == "grid",
            keeps_aspect=entry.choice("fillmode", ("stretch", "preserve-aspect-fit"), "stretch") != "stretch",
            tiles=tiles,
            terrain_sets=read_terrain_sets(entry, old_corners),
        )
        self._properties.count_inherited(entry, tile_set.class_name)
        if (count := tile_set.sheet_tile_count) > MAX_TILES:
            entry.fail(f"the image holds {count:,} tiles, and the limit is {MAX_TILES:,}", "too-large")
        return tile_set

    def _tile(self, entry: Entry) -> Tile:
        tile = Tile(read_class(entry), self._properties.read(entry), self._images.read(entry))
        self._properties.count_inherited(entry, tile.class_name)
        tile.probability = entry.number("probability", 1, low=0)
        tile.animation = [
            (it.integer("tileid", None), it.integer("duration", None)) for it in entry.entries("animation", "frame")
        ]
        width, height = tile.image.size if tile.image else (0, 0)
        region = entry.integer("x"), entry.integer("y"), entry.integer("width", width), entry.integer("height", height)
        if tile.image and min(region[2:]) > 0 and region != (0, 0, width, height):
            tile.region = region
        with entry.entry("objectgroup", "collision layer") as group:
            group.ignore("id", "name", "type", "draworder", "x", "y", "width", "height", "opacity", "visible", "color")
            tile.shapes = [self._shape_of(it) for it in group.entries("objects", "object", limits.OBJECTS)]
            if self._properties.read(group):
                entry.leave_out("The properties of a tile's collision layer")
        return tile


def _tile_entries(tile_set: Entry) -> Iterator[Entry]:
    """Before Tiled 1.2, JSON has the tiles, their properties and the types of those in three objects, by number."""
    tiles = tile_set.raw("tiles", {})
    if isinstance(tiles, dict):
        properties = tile_set.entry("tileproperties", "tile properties")
        types = tile_set.entry("tilepropertytypes", "tile property types")
        tile_set.values["tiles"] = [
            tile_set.child(tiles.get(number, {}), "tile").values
            | {"id": number, "properties": properties.raw(number), "propertytypes": types.raw(number)}
            for number in tiles | properties.values
        ]
    return tile_set.entries("tiles", "tile", limits.TILES)
