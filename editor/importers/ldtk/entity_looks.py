"""The nodes that draw an entity, by the render modes of its definition."""

from itertools import product

import numpy as np

from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.ldtk.tile_sets import TileRect
from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE
from diorama.runtime.scene.json_text import Json

_MAX_REPEATS = 128  # a side
_HOLLOW_OPACITY, _LEAST_OPACITY = 0.15, 0.8  # LDtk outlines a shape, so its own fill may be too faint to see
_NINE_PARTS = ("TopLeft", "Top", "TopRight", "Left", "Middle", "Right", "BottomLeft", "Bottom", "BottomRight")


def entity_looks(definition: Record, tile: TileRect | None, corner: Array, size: Array, plan: ImportPlan) -> list[Json]:
    """Returns nodes that fill a box. Each has every prop that could differ, so an instance can override it."""
    name = definition.text("identifier")
    plan.leave_out("LDtk's built-in icons, for which coloured shapes stand in", name, tile and not tile.sheet.image)
    if not (tile and tile.sheet.image):
        return [_shape(definition, corner, size)]
    pivot, mode = pivot_of(definition), definition.text("tileRenderMode", "FitInside")
    source, source_size = tile.region[:2], tile.region[2:]
    style = {"texture": tile.sheet.image.url, "pixelArt": True, "tint": _tint(definition)}
    if mode == "NineSlice" and definition.items("nineSliceBorders"):
        return _nine_slices(definition.numbers("nineSliceBorders", 4), tile, corner, size, style)
    if mode == "Repeat" and source_size.max() <= MAX_TILE_SIDE:
        return [_repeated(name, tile, corner, size, style, plan)]
    drawn_size = size
    if mode == "FitInside":
        drawn_size = source_size * (size / source_size).min()
    elif mode == "FullSizeUncropped":
        drawn_size = source_size
    elif mode in ("Cover", "FullSizeCropped"):
        scale = (size / source_size).max() if mode == "Cover" else 1
        cropped_size = np.clip(np.round(size / scale), 1, source_size)
        source, source_size = source + np.floor((source_size - cropped_size) * pivot), cropped_size
        drawn_size = size if mode == "Cover" else cropped_size
    return [_sprite("Skin", source, source_size, corner + (size - drawn_size) * pivot, drawn_size, style)]


def pivot_of(definition: Record) -> Array:
    return definition.pair("pivotX", "pivotY", 0, -10, 10)


def _tint(definition: Record) -> str:
    return f"#ffffff{round(definition.number('tileOpacity', 1, 0, 1) * 255):02x}".replace("#ffffffff", "#ffffff")


def _shape(definition: Record, corner: Array, size: Array) -> Json:
    opacity = max(definition.number("fillOpacity", 1, 0, 1), _LEAST_OPACITY)
    opacity = _HOLLOW_OPACITY if definition.flag("hollow", False) else opacity
    return raw_node(
        "Shape",
        "ColorRect2D",
        position=(corner + size / 2).tolist(),
        size=size.tolist(),
        color=f"{definition.color('color', '#94d9b3')}{round(opacity * 255):02x}",
        cornerRadius=omit_default(0, size.min() / 2 * (definition.text("renderMode", "") == "Ellipse")),
    )


def _sprite(name: str, source: Array, source_size: Array, corner: Array, size: Array, style: Json) -> Json:
    return raw_node(
        name,
        "Sprite2D",
        position=(corner + size / 2).tolist(),
        scale=np.maximum(size / source_size, 0.001).tolist(),
        region=[*source.tolist(), *source_size.tolist()],
        **style,
    )


def _nine_slices(borders: Array, tile: TileRect, corner: Array, size: Array, style: Json) -> list[Json]:
    """`borders` are the top, right, bottom and left. The edges and the middle are stretched."""
    source_size = tile.region[2:]
    before = np.clip(borders[[3, 0]], 0, source_size)
    after = np.clip(borders[[1, 2]], 0, source_size - before)
    squeeze = np.minimum(size / np.maximum(before + after, 1), 1)
    cuts = np.array([(0, 0), before, source_size - after, source_size]) + tile.region[:2]
    edges = np.array([(0, 0), before * squeeze, size - after * squeeze, size]) + corner
    sprites = []
    for name, (row, column) in zip(_NINE_PARTS, product(range(3), repeat=2), strict=True):
        low, high = ([column, row], [0, 1]), ([column + 1, row + 1], [0, 1])
        if (cuts[high] > cuts[low]).all() and (edges[high] > edges[low]).all():
            sprites.append(
                _sprite(name, cuts[low], cuts[high] - cuts[low], edges[low], edges[high] - edges[low], style)
            )
    return sprites


def _repeated(name: str, tile: TileRect, corner: Array, size: Array, style: Json, plan: ImportPlan) -> Json:
    """Repeats the tile a whole number of times, which is stretched to fit where the size is no multiple of it."""
    region = tile.region.astype(int).tolist()
    counts = np.clip(np.round(size / region[2:]), 1, _MAX_REPEATS).astype(int)
    picture = {"texture": style["texture"], "region": region}
    tile_set = {"tileSize": region[2:], "collision": NO_COLLISION, "tiles": {"0": picture}}
    return raw_node(
        "Tiles",
        "TileMap2D",
        position=corner.tolist(),
        scale=(size / (counts * region[2:])).tolist(),
        tileSet=plan.add_tile_set(name, tile_set),
        tint=style["tint"],
        solid=False,
        **tile_props(TileCells.from_array(np.ones(counts[::-1], np.int32))),
    )
