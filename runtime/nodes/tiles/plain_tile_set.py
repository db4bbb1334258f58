"""The tile set of a map that names no tile set file. It is made from the map's own props."""

from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, ONE_WAY, SOLID, Tile, TileSet
from diorama.runtime.scene.colors import parse_color

_PLACEHOLDER_COLORS = ("#6cae48", "#86643f", "#8d9096", "#e0d095", "#4f86c6", "#ae5a44", "#b08850", "#44464d")

_shared: WeakValueDictionary[tuple[object, ...], TileSet] = WeakValueDictionary()  # so that maps share an atlas


@cache
def placeholder_sheet() -> SpriteSheet:
    """Returns a sheet of plain colours, for blocking out a level before there is any art."""
    shade = np.pad(np.ones((30, 30)), 1, constant_values=0.82)[..., None] * (1, 1, 1, 0) + (0, 0, 0, 1)
    tiles = [shade * parse_color(color) * 255 for color in _PLACEHOLDER_COLORS]
    return SpriteSheet.from_image(ImageData(np.hstack(tiles).astype(np.uint8)), (32, 32))


def plain_tile_set(
    sheet: SpriteSheet, file: Path | str | None = None, open_tiles: tuple[int, ...] = (), one_way: tuple[int, ...] = ()
) -> TileSet:
    key = (id(sheet), file, open_tiles, one_way)  # the tile set keeps the sheet, and so its id
    if (tiles := _shared.get(key)) is None:
        collisions = dict.fromkeys(one_way, ONE_WAY) | dict.fromkeys(open_tiles, NO_COLLISION)
        described = {int(number): Tile(int(number), sheet.cell, kind) for number, kind in collisions.items()}
        tiles = _shared[key] = TileSet(sheet.cell, sheet, file, described, SOLID, fit_to_cell=True, repeats_sheet=True)
    return tiles
