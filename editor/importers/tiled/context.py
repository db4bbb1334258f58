"""What the parts of one map's conversion share."""

from typing import NamedTuple

from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.tiled.custom_properties import PropertyWriter, color_text
from diorama.editor.importers.tiled.opaque_boxes import OpaqueBoxes
from diorama.editor.importers.tiled.reading.model import Layer, TiledMap
from diorama.editor.importers.tiled.tile_sets import TileSetWriter
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

_MAX_PIXEL_ART_CELL = 24


class Context(NamedTuple):
    map: TiledMap
    plan: ImportPlan
    properties: PropertyWriter
    tile_sets: TileSetWriter
    opaque_boxes: OpaqueBoxes

    @property
    def is_pixel_art(self) -> bool:
        """Tiled does not say, so small cells stand for it."""
        return max(self.map.tile_size) <= _MAX_PIXEL_ART_CELL


class LayerStyle(NamedTuple):
    """A layer's settings multiplied by those of its groups, since Diorama's nodes do not pass them down."""

    tint: tuple[float, ...] = (1, 1, 1, 1)
    opacity: float = 1
    parallax: tuple[float, ...] = (1, 1)
    is_solid: bool | None = None  # None where no property says

    def inside(self, layer: Layer, is_solid: bool | None) -> "LayerStyle":
        return LayerStyle(
            tuple(outer * own / 255 for outer, own in zip(self.tint, layer.tint, strict=True)),
            self.opacity * layer.opacity,
            tuple(outer * own for outer, own in zip(self.parallax, layer.parallax, strict=True)),
            self.is_solid if is_solid is None else is_solid,
        )

    def tint_prop(self, opacity: float = 1) -> Json:
        """Returns the prop `tint`, or MISSING for white."""
        red, green, blue, alpha = (255 * part for part in self.tint)
        text = color_text((red, green, blue, alpha * self.opacity * opacity))
        return MISSING if text == "#ffffff" else text
