"""Converts a Tiled map's layers to nodes."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pytiled_parser as tiled
from pytiled_parser import tiled_object as kinds

from diorama.editor.document.scene_access import EditError
from diorama.editor.importers.tiled.node_json import SkippedFeatures, omit_default, raw_node
from diorama.editor.importers.tiled.objects import object_body, object_transform_props
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, MAX_TILE_MAP_SIDE, SWAP_AXES, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError

_GID_MASK = (1 << 28) - 1
_FLIP_FLAGS = {1 << 31: FLIP_X, 1 << 30: FLIP_Y, 1 << 29: SWAP_AXES}
_SOLID_PROPERTY_NAMES = ("solid", "collides", "collision")


def read_map(file: Path) -> tiled.TiledMap:
    try:
        read_file(file)  # for its limits and its messages
        found = tiled.parse_map(file, "utf-8-sig")
    except SceneError as error:
        raise EditError(str(error)) from None
    except OSError as error:
        raise EditError(f"{file.name} needs {Path(error.filename or '').name}, which can't be read.") from None
    except Exception as error:  # the library may raise anything for a damaged file
        raise EditError(
            f"{file.name} is not a map that Tiled 1.2 or later saved, or it is damaged. ({error})"
        ) from None
    if found.orientation != "orthogonal":
        raise EditError(f"{file.name} is {found.orientation}. Only orthogonal maps can be imported.")
    return found


class MapConverter:
    def __init__(self, source: tiled.TiledMap, asset_key_of: Callable[[Path], str]) -> None:
        """`asset_key_of` returns the $key of an image file."""
        self.skipped = SkippedFeatures()
        self._map = source
        self._asset_key_of = asset_key_of
        self._first_ids = sorted(source.tilesets)

    def convert(self) -> Json:
        self.skipped.add("Custom properties", "the map", self._map.properties)
        self.skipped.add("The background colour", "the map", self._map.background_color)
        for tileset in self._map.tilesets.values():
            tiles = (tileset.tiles or {}).values()
            self.skipped.add("Tile animations", tileset.name, any(it.animation for it in tiles))
            self.skipped.add(
                "Custom properties", tileset.name, tileset.properties or any(it.properties for it in tiles)
            )
            self.skipped.add(
                "The outlines of tiles' colliders, so their whole cells collide",
                tileset.name,
                any(it.objects for it in tiles),
            )
            self.skipped.add("Transparent colours", tileset.name, tileset.transparent_color)
            self.skipped.add("Drawing offsets", tileset.name, any(tileset.tile_offset or ()))
        return raw_node(self._map.map_file.stem, "Node2D", [self._layer(it, 1.0) for it in self._map.layers])

    def _layer(self, layer: tiled.Layer, opacity: float) -> Json:
        opacity *= layer.opacity
        tint = "#{:02x}{:02x}{:02x}{:02x}".format(*(layer.tint_color or (255, 255, 255))[:3], round(255 * opacity))
        tint_props = {} if tint == "#ffffffff" else {"tint": tint}
        self.skipped.add(
            "Parallax and repeating", layer.name, layer.parallax_factor != (1, 1) or layer.repeat_x or layer.repeat_y
        )
        self.skipped.add("Custom properties", layer.name, set(layer.properties or ()) - set(_SOLID_PROPERTY_NAMES))
        if isinstance(layer, tiled.TileLayer):
            children = list(self._tile_maps(layer, tint_props))
        elif isinstance(layer, tiled.ObjectLayer):
            objects = layer.tiled_objects
            if layer.draw_order != "index":
                objects = sorted(objects, key=lambda it: it.coordinates.y)
            children = [raw for obj in objects if (raw := self._object(obj, tint_props))]
        elif isinstance(layer, tiled.ImageLayer):
            children = [raw_node("Image", "Sprite2D", texture=self._texture(layer.image), anchor=[0, 0], **tint_props)]
        else:
            children = [self._layer(it, opacity) for it in getattr(layer, "layers", None) or ()]
        layer_props = {"position": omit_default(0, layer.offset), "visible": omit_default(True, layer.visible)}
        if isinstance(layer, tiled.TileLayer | tiled.ImageLayer) and len(children) == 1:
            return raw_node(layer.name, children[0]["type"], **layer_props, **children[0]["props"])
        return raw_node(layer.name, "Node2D", children, **layer_props)

    def _tile_maps(self, layer: tiled.TileLayer, tint_props: dict[str, str]) -> Iterator[Json]:
        """Yields a tile map for each tileset that the layer uses."""
        chunks = [(it.data, it.coordinates) for it in layer.chunks] if layer.chunks else [(layer.data or [[]], (0, 0))]
        grids = [(np.array(data, np.int64, ndmin=2), corner) for data, corner in chunks]
        coordinates = np.vstack([np.argwhere(ids)[:, ::-1] + np.array(corner, int) for ids, corner in grids])
        ids = np.concatenate([ids[ids != 0] for ids, _ in grids])
        tileset_indices = np.searchsorted(self._first_ids, ids & _GID_MASK, "right") - 1
        self.skipped.add("Tiles of no tileset", layer.name, (tileset_indices < 0).any())
        for index in np.unique(tileset_indices[tileset_indices >= 0]).tolist():
            tileset, in_tileset = self._map.tilesets[self._first_ids[index]], tileset_indices == index
            cells = TileCells().painted(coordinates[in_tileset], _cells_of(ids[in_tileset], tileset))
            if not cells:
                raise EditError(f"The layer '{layer.name}' is more than {MAX_TILE_MAP_SIDE:,} tiles a side.")
            if tileset.image and (tileset.tile_width, tileset.tile_height) == self._map.tile_size:
                collision = self._collision(layer, tileset)
                yield raw_node(
                    tileset.name,
                    "TileMap2D",
                    **self._tileset_props(tileset),
                    **tint_props,
                    **collision,
                    **tile_props(cells),
                )
            else:
                self.skipped.add("Painted tiles that are separate images, or not of the map's tile size", layer.name)

    def _collision(self, layer: tiled.TileLayer, tileset: tiled.Tileset) -> dict[str, Json]:
        is_solid = next(
            (value for key, value in (layer.properties or {}).items() if key in _SOLID_PROPERTY_NAMES), None
        )
        solid_tiles = {tile.id for tile in (tileset.tiles or {}).values() if tile.objects}
        if is_solid is None and solid_tiles:
            return {"openTiles": sorted(set(range(tileset.tile_count)) - solid_tiles) or MISSING}
        self.skipped.add(
            "Collision, as nothing in the map asks for it (tick Solid to have it)", layer.name, is_solid is None
        )
        return {} if is_solid else {"solid": False}

    def _object(self, obj: kinds.TiledObject, tint_props: dict[str, str]) -> Json | None:
        name = obj.name or obj.class_ or type(obj).__name__
        self.skipped.add("Custom properties", name, any(it is not True for it in (obj.properties or {}).values()))
        visibility = {"visible": omit_default(True, obj.visible)}
        if isinstance(obj, kinds.Tile):
            raw = self._tile_object(obj, name, tint_props | visibility)
        elif isinstance(obj, kinds.Text):
            style = {
                "fontSize": obj.font_size,
                "color": "#{:02x}{:02x}{:02x}".format(*obj.color),
                "anchor": [0, 0],
                "align": "left",
            }
            raw = raw_node(
                name, "Label", **object_transform_props(obj, np.zeros(2)), text=obj.text, **style, **visibility
            )
        elif isinstance(obj, kinds.Point):
            raw = raw_node(name, "Node2D", **object_transform_props(obj, np.zeros(2)))
        else:
            raw = object_body(obj, name)
        self.skipped.add("Objects that are empty, cross themselves, or have too many corners", name, not raw)
        return raw

    def _tile_object(self, obj: kinds.Tile, name: str, extra_props: dict[str, Json]) -> Json | None:
        if not (first_ids := [it for it in self._first_ids if it <= obj.gid & _GID_MASK]):
            return None
        tileset = self._map.tilesets[first_ids[-1]]
        self.skipped.add("Object alignment", tileset.name, tileset.alignment not in (None, "unspecified", "bottomleft"))
        cell = _cells_of(np.array([[obj.gid]]), tileset)
        if tileset.image:
            type_name, size = "TileMap2D", (tileset.tile_width, tileset.tile_height)
            props = {**self._tileset_props(tileset), "solid": False, **tile_props(TileCells.from_array(cell))}
        elif (tile := (tileset.tiles or {}).get((obj.gid & _GID_MASK) - tileset.firstgid)) and tile.image:
            type_name, size = "Sprite2D", (tile.image_width or 1, tile.image_height or 1)
            flips = {
                "flipX": omit_default(False, bool(cell & FLIP_X)),
                "flipY": omit_default(False, bool(cell & FLIP_Y)),
            }
            props = {"texture": self._texture(tile.image), "anchor": [0, 0], **flips}
        else:
            return None
        drawn_size = np.array(obj.size if min(obj.size) > 0 else size)
        return raw_node(
            name,
            type_name,
            **object_transform_props(obj, drawn_size * (0, -1)),
            scale=omit_default(1, drawn_size / size),
            **props,
            **extra_props,
        )

    def _tileset_props(self, tileset: tiled.Tileset) -> dict[str, Json]:
        assert tileset.image
        gaps = {"margin": omit_default(0, tileset.margin), "spacing": omit_default(0, tileset.spacing)}
        return {"texture": self._texture(tileset.image), "tileSize": [tileset.tile_width, tileset.tile_height], **gaps}

    def _texture(self, image: Path) -> str:
        return self._asset_key_of(self._map.map_file.parent / image)


def _cells_of(ids: Array, tileset: tiled.Tileset) -> Array:
    flips = sum(ours * (ids & theirs != 0) for theirs, ours in _FLIP_FLAGS.items())
    return np.asarray((ids & _GID_MASK) - tileset.firstgid + 1 + flips)
