"""Flattens the layers of an Aseprite file's frames, as Aseprite's own export does."""

import zlib

import numpy as np

from diorama.runtime.assets.aseprite.blending import BLEND_MODES, NORMAL, draw_over
from diorama.runtime.assets.aseprite.file import AsepriteFile, Bitmap, Cel, Frame, Layer, Tileset, damaged
from diorama.runtime.assets.model import AssetError
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.problems import excerpt

MAX_PIXELS_DRAWN = 1 << 27  # over all frames and layers
MAX_GROUP_DEPTH = 32


class FramePainter:
    """Raises AssetError, before anything is unpacked, if the file is too much to draw."""

    def __init__(self, file: AsepriteFile) -> None:
        self._file = file
        self._tiles: dict[int | None, Array] = {}
        self.warnings: list[str] = []
        self._drawn = {index for index, layer in enumerate(file.layers) if layer.is_shown and self._can_draw(layer)}
        self._groups = [it for it in sorted(self._drawn) if file.layers[it].is_group and file.composes_groups]
        self._check_limits()

    def draw(self, frame: Frame, canvas: Array) -> None:
        members: dict[int | None, list[int]] = {}
        for index in (*self._groups, *self._cels_of(frame)):
            members.setdefault(self._file.layers[index].parent if self._groups else None, []).append(index)
        self._draw_group(None, members, frame, canvas)

    def _can_draw(self, layer: Layer) -> bool:
        if layer.tileset is not None and layer.tileset not in self._file.tilesets:
            self.warnings.append(f"Its layer {excerpt(layer.name)} is not drawn, as its tiles are in another file.")
            return False
        if layer.blend_mode != NORMAL and layer.blend_mode not in BLEND_MODES:
            self.warnings.append(f"Its layer {excerpt(layer.name)} has an unknown blend mode, and is drawn as Normal.")
        return True

    def _cels_of(self, frame: Frame) -> dict[int, Cel]:
        layers = self._file.layers
        return {index: cel for index, cel in frame.cels.items() if index in self._drawn and not layers[index].is_group}

    def _check_limits(self) -> None:
        file = self._file
        depths: dict[int | None, int] = {None: 0}
        for index in self._groups:
            depths[index] = depths[file.layers[index].parent] + 1
        if max(depths.values()) > MAX_GROUP_DEPTH:
            raise AssetError(f"Its groups are nested more than {MAX_GROUP_DEPTH} deep.")
        pixels = len(self._groups) * len(file.frames) * max(file.size[0] * file.size[1], 1024)
        pixels += sum(it.bitmap.width * it.bitmap.height for it in file.tilesets.values())
        for frame in file.frames:
            for index, cel in self._cels_of(frame).items():
                tileset = self._tileset_of(file.layers[index], cel)
                cell = tileset.tile_width * tileset.tile_height if tileset else 1
                pixels += cel.bitmap.width * cel.bitmap.height * cell
        if pixels > MAX_PIXELS_DRAWN:
            raise AssetError(f"Its frames and layers hold more than {MAX_PIXELS_DRAWN:,} pixels.")

    def _tileset_of(self, layer: Layer, cel: Cel) -> Tileset | None:
        if (layer.tileset is None) != (cel.bitmap.tile_bits is None):
            raise damaged(f"a cel is of the wrong kind for the layer {excerpt(layer.name)}")
        return None if layer.tileset is None else self._file.tilesets[layer.tileset]

    def _draw_group(self, group: int | None, members: dict[int | None, list[int]], frame: Frame, canvas: Array) -> None:
        def order(index: int) -> tuple[int, int]:
            z_index = frame.cels[index].z_index if index in frame.cels else 0
            return index + z_index, z_index

        for index in sorted(members.get(group, ()), key=order):
            layer = self._file.layers[index]
            if layer.is_group:
                flattened = np.zeros_like(canvas)
                self._draw_group(index, members, frame, flattened)
                draw_over(canvas, flattened, layer.opacity / 255, layer.blend_mode)
            else:
                self._draw_cel(frame.cels[index], layer, frame.palette, canvas)

    def _draw_cel(self, cel: Cel, layer: Layer, palette: Array, canvas: Array) -> None:
        if not (cel.bitmap.width and cel.bitmap.height):
            return
        tileset = self._tileset_of(layer, cel)
        stored = self._lay_tiles(cel, layer, tileset) if tileset else _unpack(cel.bitmap, self._file.bytes_per_pixel)
        covered = canvas[max(cel.y, 0) :, max(cel.x, 0) :]
        stored = stored[max(-cel.y, 0) :, max(-cel.x, 0) :][: covered.shape[0], : covered.shape[1]]
        if stored.size:
            covered = covered[: stored.shape[0], : stored.shape[1]]
            opacity = cel.opacity * layer.opacity / 255**2
            draw_over(covered, self._colors(stored, layer, palette), opacity, layer.blend_mode)

    def _colors(self, stored: Array, layer: Layer, palette: Array) -> Array:
        if self._file.bytes_per_pixel == 4:
            return stored
        if self._file.bytes_per_pixel == 2:
            return stored[..., [0, 0, 0, 1]]
        if not layer.is_background:
            palette = palette.copy()
            palette[self._file.transparent_index] = 0
        return np.asarray(palette[stored[..., 0]])

    def _lay_tiles(self, cel: Cel, layer: Layer, tileset: Tileset) -> Array:
        """Returns a tilemap cel as pixels, still in the file's colour mode."""
        bits, depth = cel.bitmap.tile_bits, self._file.bytes_per_pixel
        assert bits
        width, height = tileset.tile_width, tileset.tile_height
        if layer.tileset not in self._tiles:
            self._tiles[layer.tileset] = _unpack(tileset.bitmap, depth).reshape(-1, height, width, depth)
        tiles = self._tiles[layer.tileset]
        cells = _unpack(cel.bitmap, bits.size).view(f"<u{bits.size}")[..., 0].astype(np.uint32)
        numbers = cells & bits.number
        laid = tiles[np.minimum(numbers, len(tiles) - 1)]
        empty = self._file.transparent_index if depth == 1 else 0
        laid[numbers >= len(tiles)] = empty
        is_swapped, side = cells & bits.swap_axes > 0, min(width, height)
        squares = laid[is_swapped, :side, :side].swapaxes(1, 2)  # what would lie outside the cell is cut off
        laid[is_swapped] = empty
        laid[is_swapped, :side, :side] = squares
        for axis, mask in ((2, bits.flip_x), (1, bits.flip_y)):
            laid[cells & mask > 0] = np.flip(laid[cells & mask > 0], axis)
        return np.asarray(laid.swapaxes(1, 2).reshape(len(cells) * height, -1, depth))


def _unpack(bitmap: Bitmap, depth: int) -> Array:
    size = bitmap.width * bitmap.height * depth
    try:
        data = zlib.decompressobj().decompress(bitmap.data, size) if bitmap.is_compressed else bitmap.data[:size]
    except zlib.error:
        raise damaged("its pixels can't be unpacked") from None
    if len(data) < size:
        raise damaged("a cel has fewer pixels than its size says")
    return np.frombuffer(data, np.uint8).reshape(bitmap.height, bitmap.width, depth)
