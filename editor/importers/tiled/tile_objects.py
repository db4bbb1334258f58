"""Draws a tile object, and places its tile's collision shapes."""

import numpy as np

from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.tiled.context import Context, LayerStyle
from diorama.editor.importers.tiled.custom_properties import color_text
from diorama.editor.importers.tiled.reading.model import Image, MapObject, TileReference
from diorama.editor.importers.tiled.shapes import polygon_collider, rect_collider, simple_polygons
from diorama.editor.importers.tiled.tile_sets import TileCollision
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

_MIN_SCALE = 0.0001


def image_props(image: Image, context: Context) -> dict[str, Json]:
    """Returns the props of a Sprite2D that name its image."""
    color = image.transparent_color
    return {
        "texture": context.plan.url_of(image.path),
        "transparentColor": color_text((*color[:3], 255)) if color else MISSING,
    }


class TileObject:
    """Lengths are in pixels from the object's position, before its rotation."""

    def __init__(self, obj: MapObject, reference: TileReference, context: Context) -> None:
        self._object, self._reference, self._context = obj, reference, context
        tile_set = reference.tile_set
        picture = tile_set.picture_of(reference.number)
        assert picture, "The reader keeps only the tiles that exist."
        self._image, self._region = picture
        self._tile_size = np.maximum(self._region[2:], 1)
        size = np.where(np.greater(obj.size, 0), obj.size, self._tile_size)
        scale = np.maximum(size / self._tile_size, _MIN_SCALE)
        self._scale = np.full(2, scale.min()) if tile_set.keeps_aspect else scale
        centre = (0.5 - np.array(tile_set.object_alignment)) * size
        self._top_left = centre + (tile_set.offset - self._tile_size / 2) * self._scale

    @property
    def is_animated(self) -> bool:
        return bool(self._reference.tile.animation)

    @property
    def collision(self) -> TileCollision:
        return self._context.tile_sets.collisions(self._reference.tile_set).get(self._reference.number, TileCollision())

    def collider(self) -> Json | None:
        """Returns the tile's shapes, or else a box around its opaque part, flipped and stretched as the tile is."""
        flips = (self._reference.flip_x, self._reference.flip_y)
        shapes = self.collision.polygons
        outlines = [
            np.where(flips, self._tile_size - corners, corners) * self._scale + self._top_left
            for corners in shapes or [self._context.opaque_boxes.corners_of(self._image, self._region)]
        ]
        # A drawn shape stays a polygon, since Problems expects a rect to fit its sprite.
        parts = [(polygon_collider if shapes else rect_collider)(it) for it in simple_polygons(outlines)]
        return {"shape": "compound", "parts": parts} if len(parts) > 1 else next(iter(parts), None)

    def sprite_props(self, style: LayerStyle) -> dict[str, Json]:
        reference = self._reference
        return {
            "scale": omit_default(1, self._scale),
            **image_props(self._image, self._context),
            "region": MISSING if self._region == (0, 0, *self._image.size) else self._region,
            "anchor": (-self._top_left / (self._tile_size * self._scale)).tolist(),
            "flipX": reference.flip_x or MISSING,
            "flipY": reference.flip_y or MISSING,
            "tint": style.tint_prop(self._object.opacity),
            "pixelArt": self._context.is_pixel_art or self._image is reference.tile_set.sheet or MISSING,
        }

    def child_node(self, style: LayerStyle) -> Json:
        """Returns a sprite, or else a tile map of one cell, which plays the animation that the tile set holds."""
        if not self.is_animated:
            return raw_node("Sprite", "Sprite2D", **self.sprite_props(style))
        tile_set, number, flip_x, flip_y = self._reference
        cell = number + 1 + FLIP_X * flip_x + FLIP_Y * flip_y
        return raw_node(
            "Tile",
            "TileMap2D",
            position=omit_default(0, self._top_left - tile_set.offset * self._scale),
            scale=omit_default(1, self._scale),
            tileSet=self._context.tile_sets.url_of(tile_set),
            tileSize=np.minimum(self._tile_size, MAX_TILE_SIDE).tolist(),
            tint=style.tint_prop(self._object.opacity),
            solid=False,
            **tile_props(TileCells.from_array(np.array([[cell]]))),
        )
