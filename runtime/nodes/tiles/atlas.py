"""The texture that a tile set is drawn from, and the table that says where each tile lies in it."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from diorama.runtime.assets.images import MAX_IMAGE_SIZE
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.packing import pack_pictures
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.tile_set import TileSet, missing_tile_image

TILES_PER_TABLE_ROW = 512  # as in tiles.frag

_MAX_ALIGNMENT = 32
_MAX_TABLE_LENGTH = 2**20
_MISSING_TILE_SIZE = (32, 32)

_atlases: WeakKeyDictionary[TileSet, "TileAtlas"] = WeakKeyDictionary()


def atlas_of(tiles: TileSet) -> "TileAtlas":
    if tiles not in _atlases:
        _atlases[tiles] = TileAtlas(tiles)
    return _atlases[tiles]


class TileAtlas:
    """Each tile starts at a multiple of a power of two, and its edge is extruded up to the next one.

    So no texel of a mipmap mixes two tiles, and a tile never bleeds into its neighbour at any zoom.
    """

    def __init__(self, tiles: TileSet) -> None:
        self._animated = [tile for tile in tiles.described.values() if tile.animation]
        self._repeats_sheet = tiles.repeats_sheet
        own = {number: it.own_picture.pixels for number, it in tiles.described.items() if it.own_picture}
        alignment = _alignment(tiles)
        blocks = [*own.values(), missing_tile_image(_MISSING_TILE_SIZE).pixels]
        padded = [_extruded(pixels, alignment) for pixels in blocks]
        if tiles.sheet:
            padded.append(_extruded_sheet(tiles.sheet, alignment))
        pixels, corners = pack_pictures(padded, alignment)  # sides that halve evenly keep a texel over its tile
        self.image = ImageData(pixels, max_mip_level=alignment.bit_length() - 1)

        # The last entry serves every number that has no picture.
        last_number = max([tiles.sheet_count - 1, *own, *(tile.number for tile in self._animated)])
        length = min(last_number + 1, _MAX_TABLE_LENGTH) + 1
        self._regions = np.tile([*corners[len(own)], *_MISSING_TILE_SIZE], (length, 1))
        if sheet := tiles.sheet:
            numbers = np.arange(min(len(sheet), length - 1))
            slots = np.column_stack(np.divmod(numbers, sheet.columns_and_rows[0])[::-1])
            self._regions[numbers, :2] = corners[-1] + slots * _round_up(np.array(sheet.cell), alignment)
            self._regions[numbers, 2:] = sheet.cell
        for (number, own_pixels), corner in zip(own.items(), corners, strict=False):
            self._regions[number] = (*corner, own_pixels.shape[1], own_pixels.shape[0])
        self._shown: tuple[list[int], ImageData] | None = None

    @property
    def uniforms(self) -> dict[str, Sequence[float]]:
        return {"table": (len(self._regions) - 1, self._repeats_sheet, self.image.max_mip_level)}

    def alpha_at(self, numbers: Array, fractions: Array) -> Array:
        """Returns the opacity of tiles, each at fractions of its picture's width and height."""
        last = len(self._regions) - 1
        regions = self._regions[numbers % last if self._repeats_sheet else np.minimum(numbers, last)]
        x, y = (regions[:, :2] + np.minimum(fractions * regions[:, 2:], regions[:, 2:] - 1)).astype(int).T
        return np.asarray(self.image.pixels[y, x, 3])

    def table_at(self, seconds: float) -> ImageData:
        """Returns two texels for each tile, which hold the left, top, width and height of its picture in 16 bits."""
        frames = [tile.frame_at(seconds) for tile in self._animated]
        if self._shown is None or self._shown[0] != frames:
            table = np.zeros((_round_up(len(self._regions), TILES_PER_TABLE_ROW), 4), "<u2")
            table[: len(self._regions)] = self._regions
            for tile, frame in zip(self._animated, frames, strict=True):
                table[tile.number] = self._regions[min(frame, len(self._regions) - 1)]
            self._shown = (frames, ImageData(table.view(np.uint8).reshape(-1, 2 * TILES_PER_TABLE_ROW, 4)))
        return self._shown[1]


def _round_up(value: Any, step: int) -> Any:
    return -(-value // step) * step


def _alignment(tiles: TileSet) -> int:
    alignment = min(1 << min(tiles.tile_size).bit_length() - 1, _MAX_ALIGNMENT)
    if sheet := tiles.sheet:
        while (_round_up(np.array(sheet.cell), alignment) * sheet.columns_and_rows).max() > MAX_IMAGE_SIZE:
            alignment //= 2
    return alignment


def _extruded(pixels: Array, alignment: int) -> Array:
    return np.pad(pixels, [(0, -side % alignment) for side in pixels.shape[:2]] + [(0, 0)], "edge")


def _extruded_sheet(sheet: SpriteSheet, alignment: int) -> Array:
    x, y = (
        (sheet.margin + np.arange(count)[:, None] * (side + sheet.spacing))
        + np.arange(_round_up(side, alignment)).clip(0, side - 1)
        for count, side in zip(sheet.columns_and_rows, sheet.cell, strict=True)
    )
    return np.asarray(sheet.image.pixels[y.ravel()[:, None], x.ravel()])
