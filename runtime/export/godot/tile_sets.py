"""Converts a tile set to Godot's TileSet, with its collision, custom data, animations and terrains."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.png import png_data_uri
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.custom_properties import variants_of
from diorama.runtime.export.godot.values import (
    Literal,
    Resource,
    color,
    constructed,
    packed,
    quoted,
    unique_name,
)
from diorama.runtime.export.tile_pictures import placement_of, tile_pixels
from diorama.runtime.geometry.tiles.cell_placement import FLIP_X, FLIP_Y, SWAP_AXES
from diorama.runtime.geometry.tiles.cell_shapes import ONE_WAY_THICKNESS
from diorama.runtime.scene.json_text import Json

_FLIP_SHIFT = 12  # Godot's flags for flipping in x, flipping in y and transposing are the level's, this far up
_TERRAIN_MODES = {"cornersAndEdges": 0, "corners": 1, "edges": 2}
_PEERING_BITS = (
    *("top_side", "top_right_corner", "right_side", "bottom_right_corner"),
    *("bottom_side", "bottom_left_corner", "left_side", "top_left_corner"),
)
_UNUSED_BITS = {"cornersAndEdges": "neither", "corners": "side", "edges": "corner"}
# The numbers of Godot's Variant types.
_VARIANT_TYPES = {"flag": 1, "number": 3, "text": 4, "choice": 4, "node": 4, "file": 4, "color": 20}
_VECTOR_TYPES = {2: 5, 3: 9}
_ARRAY, _PACKED_STRING_ARRAY = 28, 34
_TAGS_LAYER = ("tags", _PACKED_STRING_ARRAY)
_MAX_FRAMES_IN_A_ROW = 16


class TileAddress(NamedTuple):
    """How a TileMapLayer's cell names a tile."""

    source: int
    column: int
    row: int
    alternative: int = 0


class TileSetConverter:
    """`grid` is the size of Godot's cell, in whole pixels."""

    def __init__(self, tile_set: Json, grid: tuple[int, int], context: Context) -> None:
        self._tile_set = tile_set
        self._grid = grid
        self._context = context
        self._placement = placement_of(tile_set, grid)._replace(fit_to_cell=False)
        self._tiles = {number: tile for number, tile in enumerate(tile_set["tiles"]) if tile}
        self.losses: list[str] = []
        layers = dict.fromkeys(layer for tile in self._tiles.values() for layer in self._custom_data(tile))
        self._layers = sorted(layers, key=lambda layer: layer != _TAGS_LAYER)
        self._sources: list[Json] = [self._sheet_source(sheet)] if (sheet := tile_set["sheet"]) else []
        self._addresses: dict[int, TileAddress] = {}
        for number, tile in self._tiles.items():
            self._addresses[number] = self._sheet_address(number, tile) or self._add_own_source(tile)
            self._add_tile_data(number, self._addresses[number], flips=0)

    def address_of(self, number: int, flips: int) -> TileAddress:
        """Godot flips a cell about its centre. Any tile that this would move gets an alternative tile instead."""
        address = self._addresses[number]
        left, top, right, bottom = self._placement.bounds(self._tiles[number]["region"][2:], flips)
        is_centred = (left + right, top + bottom) == self._grid and not self._texture_origin(number, 0).any()
        if is_centred or not flips or (self._tile_set["fitToCell"] and not any(self._tile_set["offset"])):
            return address._replace(alternative=flips << _FLIP_SHIFT)
        address = address._replace(alternative=flips)
        self._add_tile_data(number, address, flips)
        return address

    def resource(self, physics_layer: dict[str, Any]) -> Resource:
        properties: dict[str, Any] = {"tile_size": constructed("Vector2i", self._grid)}
        properties |= {f"physics_layer_0/{name}": value for name, value in physics_layer.items()}
        for index, terrain_set in enumerate(self._tile_set["terrainSets"]):
            properties |= dict(_terrain_set_properties(index, terrain_set))
        names: set[str] = set()
        for index, (name, variant_type) in enumerate(self._layers):
            if name in names:
                self.losses.append("A custom data layer has one type, so a name with two types is numbered.")
            properties[f"custom_data_layer_{index}/name"] = unique_name(name, names)
            properties[f"custom_data_layer_{index}/type"] = variant_type
        for index, source in enumerate(self._sources):
            properties[f"sources/{index}"] = Resource("TileSetAtlasSource", source)
        if custom := variants_of(self._tile_set, self._context, self._note_loss):
            properties["metadata/custom_properties"] = custom
        return Resource("TileSet", properties)

    def _custom_data(self, tile: Json) -> dict[tuple[str, int], Any]:
        return _by_layer(tile, variants_of(tile, self._context, self._note_loss))

    def _note_loss(self, message: str) -> None:
        if message not in self.losses:
            self.losses.append(message)

    def _sheet_source(self, sheet: Json) -> Json:
        return {
            "texture": self._context.files.image(sheet["file"]),
            "margins": constructed("Vector2i", [sheet["margin"]] * 2),
            "separation": constructed("Vector2i", [sheet["spacing"]] * 2),
            "texture_region_size": constructed("Vector2i", sheet["tileSize"]),
        }

    def _sheet_address(self, number: int, tile: Json) -> TileAddress | None:
        sheet = self._tile_set["sheet"]
        if not sheet or tile["animation"] or tile["file"] != sheet["file"]:
            return None
        row, column = divmod(number, sheet["columns"])
        corner = sheet["margin"] + np.multiply((column, row), np.add(sheet["tileSize"], sheet["spacing"]))
        return TileAddress(0, column, row) if tile["region"] == [*corner.tolist(), *sheet["tileSize"]] else None

    def _add_own_source(self, tile: Json) -> TileAddress:
        source: Json = {"texture_region_size": constructed("Vector2i", tile["region"][2:])}
        if frames := tile["animation"]:
            source = {"texture": self._animation_strip(tile), **source, "0:0/animation_columns": _MAX_FRAMES_IN_A_ROW}
            source |= {f"0:0/animation_frame_{i}/duration": float(it["seconds"]) for i, it in enumerate(frames)}
        else:
            texture = self._context.files.image(tile["file"])
            source = {"texture": texture, "margins": constructed("Vector2i", tile["region"][:2]), **source}
        self._sources.append(source)
        return TileAddress(len(self._sources) - 1, 0, 0)

    def _animation_strip(self, tile: Json) -> Resource:
        """Godot needs a tile's frames side by side, so they get an image of their own."""
        width, height = tile["region"][2:]
        frames = [self._tiles[frame["tile"]] for frame in tile["animation"]]
        rows = -(-len(frames) // _MAX_FRAMES_IN_A_ROW)
        strip = np.zeros((rows * height, min(len(frames), _MAX_FRAMES_IN_A_ROW) * width, 4), np.uint8)
        for index, frame in enumerate(frames):
            pixels = tile_pixels(frame, self._context.files.decoded_image(frame["file"]))
            y, x = np.arange(height) * len(pixels) // height, np.arange(width) * pixels.shape[1] // width
            top, left = np.multiply(divmod(index, _MAX_FRAMES_IN_A_ROW), (height, width))
            strip[top : top + height, left : left + width] = pixels[y[:, None], x]
        return self._context.files.image(png_data_uri(ImageData(strip), f"{self._tile_set['name']}_animation"))

    def _add_tile_data(self, number: int, address: TileAddress, flips: int) -> None:
        prefix = f"{address.column}:{address.row}/{address.alternative}"
        source = self._sources[address.source]
        source[prefix] = address.alternative
        source.update({f"{prefix}/{name}": value for name, value in self._tile_data(number, flips)})

    def _tile_data(self, number: int, flips: int) -> Iterator[tuple[str, Any]]:
        tile = self._tiles[number]
        for name, bit in (("flip_h", FLIP_X), ("flip_v", FLIP_Y), ("transpose", SWAP_AXES)):
            if flips & bit:
                yield name, True
        if (origin := self._texture_origin(number, flips)).any():
            yield "texture_origin", constructed("Vector2i", origin.tolist())
        if tile["probability"] != 1:
            yield "probability", float(tile["probability"])
        if not flips:
            yield from self._terrain_data(number)
        for index, shape in enumerate(_collision_shapes(tile)):
            points = self._placement.place(shape, tile["region"][2:], flips) - np.divide(self._grid, 2)
            yield f"physics_layer_0/polygon_{index}/points", packed("Vector2", points)
            if tile["collision"] == "oneWay":
                yield f"physics_layer_0/polygon_{index}/one_way", True
        for layer, value in self._custom_data(tile).items():
            yield f"custom_data_{self._layers.index(layer)}", value

    def _texture_origin(self, number: int, flips: int) -> np.ndarray:
        """Godot draws a tile centred on its cell, less this."""
        left, top, right, bottom = self._placement.bounds(self._tiles[number]["region"][2:], flips)
        return np.floor(np.subtract(self._grid, (left + right, top + bottom)) / 2 + 0.5)

    def _terrain_data(self, number: int) -> Iterator[tuple[str, Any]]:
        terrain_sets = self._tile_set["terrainSets"]
        members = [index for index, it in enumerate(terrain_sets) if _center_of(it, number)]
        if len(members) > 1:
            self.losses.append("In Godot a tile is in one terrain set, so it is left out of all but its first.")
        if not members:
            return
        terrain_set = terrain_sets[members[0]]
        parts = terrain_set["tiles"][str(number)]
        yield "terrain_set", members[0]
        yield "terrain", _center_of(terrain_set, number) - 1
        for name, terrain in zip(_PEERING_BITS, parts, strict=True):
            if terrain and not name.endswith(_UNUSED_BITS[terrain_set["mode"]]):
                yield f"terrains_peering_bit/{name}", terrain - 1


def _collision_shapes(tile: Json) -> list[Any]:
    if tile["collision"] == "none":
        return []
    width, height = tile["region"][2:]
    bottom = height * ONE_WAY_THICKNESS if tile["collision"] == "oneWay" else height
    return tile["shapes"] or [[(0, 0), (width, 0), (width, bottom), (0, bottom)]]


def _center_of(terrain_set: Json, number: int) -> int:
    """Returns the terrain in the middle of a tile, or else its commonest one. It is 0 for a tile outside the set."""
    terrains = [it for it in terrain_set["tiles"].get(str(number), ()) if it]
    return terrain_set["centers"].get(str(number)) or max(terrains, key=terrains.count, default=0)


def _terrain_set_properties(index: int, terrain_set: Json) -> Iterator[tuple[str, Any]]:
    yield f"terrain_set_{index}/mode", _TERRAIN_MODES[terrain_set["mode"]]
    for number, terrain in enumerate(terrain_set["terrains"]):
        yield f"terrain_set_{index}/terrain_{number}/name", terrain["name"]
        yield f"terrain_set_{index}/terrain_{number}/color", color(terrain["color"])


def _by_layer(tile: Json, variants: dict[str, Any]) -> dict[tuple[str, int], Any]:
    """Returns a tile's tags and properties, by the name and Variant type of their custom data layer."""
    data: dict[tuple[str, int], Any] = {}
    if tile["tags"]:
        data[_TAGS_LAYER] = Literal(f"PackedStringArray({', '.join(map(quoted, tile['tags']))})")
    for name, value in tile["customProperties"].items():
        type_name = tile["customPropertyTypes"][name]
        variant = variants[name]
        if isinstance(variant, list):
            data[name, _ARRAY] = variant
        else:
            data[name, _VECTOR_TYPES[len(value)] if type_name == "vector" else _VARIANT_TYPES[type_name]] = variant
    return data
