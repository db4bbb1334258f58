"""Parses an Aseprite file into its layers, cels and tags. Pixels stay compressed until they are drawn."""

import struct
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.assets.model import AssetError
from diorama.runtime.geometry.rotations import Array

MAX_CHUNKS = 200_000

_FILE_MAGIC, _FRAME_MAGIC = 0xA5E0, 0xF1FA
_OLD_PALETTE, _OLD_6_BIT_PALETTE, _LAYER, _CEL = 0x0004, 0x0011, 0x2004, 0x2005
_TAGS, _PALETTE, _TILESET = 0x2018, 0x2019, 0x2023
_LAYERS_HAVE_OPACITY, _GROUPS_ARE_COMPOSED = 1, 2
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)
_LINKS_A_FILE, _HOLDS_TILES = 1, 2


class Direction(IntEnum):
    FORWARD = 0
    REVERSE = 1
    PING_PONG = 2
    PING_PONG_REVERSE = 3


class Tag(NamedTuple):
    name: str
    first: int
    last: int
    direction: Direction
    repeat: int  # 0 for ever. Each way of a ping-pong counts as one.


class Layer(NamedTuple):
    name: str
    parent: int | None  # the index of its group
    is_group: bool
    is_shown: bool  # false also inside a hidden group, and for a reference layer, which Aseprite never exports
    is_background: bool
    blend_mode: int
    opacity: int
    tileset: int | None


class TileBits(NamedTuple):
    """How a tilemap's cells are stored: their size in bytes, and the mask of each part."""

    size: int
    number: int
    flip_x: int
    flip_y: int
    swap_axes: int


class Bitmap(NamedTuple):
    width: int
    height: int
    data: memoryview
    is_compressed: bool = True
    tile_bits: TileBits | None = None  # if set, it holds tiles and not pixels


class Cel(NamedTuple):
    x: int
    y: int
    opacity: int
    z_index: int
    bitmap: Bitmap


class Tileset(NamedTuple):
    tile_width: int
    tile_height: int
    bitmap: Bitmap  # the tiles, one below the other


class Frame(NamedTuple):
    milliseconds: int
    cels: dict[int, Cel]  # by the index of their layer
    palette: Array


@dataclass
class AsepriteFile:
    size: tuple[int, int]
    bytes_per_pixel: int  # 4 for RGBA, 2 for grey, 1 for indexed
    transparent_index: int
    composes_groups: bool  # whether a group is drawn on its own first, and has an opacity and a blend mode
    layers: list[Layer] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def is_aseprite(data: bytes) -> bool:
    return data[4:6] == _FILE_MAGIC.to_bytes(2, "little") and data[132:134] == _FRAME_MAGIC.to_bytes(2, "little")


def damaged(cause: str) -> AssetError:
    return AssetError(f"It is a damaged Aseprite file: {cause}.")


def parse_aseprite(data: bytes) -> AsepriteFile:
    return _Parser(_Cursor(memoryview(data))).file


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise damaged("it is cut short")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def text(self) -> str:
        return bytes(self.take(*self.read("H"))).decode(errors="replace")


class _Parser:
    def __init__(self, cursor: _Cursor) -> None:
        header = cursor.read("6xHHHHIH8xB5xBB92x")
        self._frame_count, width, height, depth, self._flags, self._speed, transparent, *pixel_shape = header
        if depth not in (8, 16, 32):
            raise damaged(f"its colour depth is {depth} bits")
        if not (self._frame_count and width and height):
            raise damaged("it has no frames, or no size")
        self.file = AsepriteFile((width, height), depth // 8, transparent, bool(self._flags & _GROUPS_ARE_COMPOSED))
        if all(pixel_shape) and pixel_shape[0] != pixel_shape[1]:
            self.file.warnings.append("Its pixels are drawn square, and not {}:{}.".format(*pixel_shape))
        self._palette = np.zeros((256, 4), np.uint8)
        self._has_new_palette = False
        self._open_groups: list[int] = []
        self._chunk_count = 0
        for _ in range(self._frame_count):
            self._read_frame(_Cursor(cursor.take(cursor.read("I")[0] - 4)))

    def _read_frame(self, cursor: _Cursor) -> None:
        magic, old_count, milliseconds, count = cursor.read("HHH2xI")
        if magic != _FRAME_MAGIC:
            raise damaged(f"frame {len(self.file.frames) + 1} does not start as a frame does")
        self._chunk_count += count or old_count
        if self._chunk_count > MAX_CHUNKS:
            raise AssetError(f"It has more than {MAX_CHUNKS:,} layers, cels and other parts.")
        cels: dict[int, Cel] = {}
        for _ in range(count or old_count):
            size, kind = cursor.read("IH")
            chunk = _Cursor(cursor.take(size - 6))
            if kind == _CEL:
                self._read_cel(chunk, cels)
            elif kind == _LAYER:
                self._read_layer(chunk)
            elif kind == _TAGS:
                self._read_tags(chunk)
            elif kind == _TILESET:
                self._read_tileset(chunk)
            elif kind == _PALETTE:
                self._read_palette(chunk)
            elif kind in (_OLD_PALETTE, _OLD_6_BIT_PALETTE) and not self._has_new_palette:
                self._read_old_palette(chunk, 255 if kind == _OLD_PALETTE else 63)
        self.file.frames.append(Frame(milliseconds or self._speed or 100, cels, self._palette))

    def _read_layer(self, chunk: _Cursor) -> None:
        flags, kind, level, blend_mode, opacity = chunk.read("HHH4xHB3x")
        name, layers = chunk.text(), self.file.layers
        del self._open_groups[level:]
        parent = self._open_groups[-1] if self._open_groups else None
        is_shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE and (parent is None or layers[parent].is_shown)
        is_group, is_background = kind == _GROUP_LAYER, bool(flags & _BACKGROUND)
        if is_background or not self._flags & _LAYERS_HAVE_OPACITY:
            opacity = 255
        if is_group:
            self._open_groups.append(len(layers))
        tileset = chunk.read("I")[0] if kind == _TILEMAP_LAYER else None
        layers.append(Layer(name, parent, is_group, is_shown, is_background, blend_mode, opacity, tileset))

    def _read_cel(self, chunk: _Cursor, cels: dict[int, Cel]) -> None:
        layer, x, y, opacity, kind, z_index = chunk.read("HhhBHh5x")
        if layer >= len(self.file.layers):
            raise damaged("a cel is on a layer that does not exist")
        if kind == _LINKED_CEL:
            (frame,) = chunk.read("H")
            if frame >= len(self.file.frames) or layer not in self.file.frames[frame].cels:
                raise damaged("a cel is linked to one that does not exist")
            bitmap = self.file.frames[frame].cels[layer].bitmap
        elif kind in (_RAW_CEL, _COMPRESSED_CEL):
            width, height = chunk.read("HH")
            bitmap = Bitmap(width, height, chunk.rest, kind == _COMPRESSED_CEL)
        elif kind == _TILEMAP_CEL:
            width, height, bits, *masks = chunk.read("HHHIIII10x")
            if bits not in (8, 16, 32):
                raise damaged(f"a tilemap has {bits} bits a tile")
            bitmap = Bitmap(width, height, chunk.rest, tile_bits=TileBits(bits // 8, *masks))
        else:
            self.file.warnings.append(f"Its cels of the unknown type {kind} are not drawn.")
            return
        cels[layer] = Cel(x, y, opacity, z_index, bitmap)

    def _read_tags(self, chunk: _Cursor) -> None:
        for _ in range(*chunk.read("H8x")):
            first, last, direction, repeat = chunk.read("HHBH10x")
            last = min(last, self._frame_count - 1)
            known = Direction(direction) if direction <= max(Direction) else Direction.FORWARD
            self.file.tags.append(Tag(chunk.text(), min(first, last), last, known, repeat))

    def _read_tileset(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        chunk.text()
        if flags & _LINKS_A_FILE:
            chunk.take(8)
        if flags & _HOLDS_TILES and count and width and height:
            bitmap = Bitmap(width, height * count, chunk.take(*chunk.read("I")))
            self.file.tilesets[number] = Tileset(width, height, bitmap)

    def _read_palette(self, chunk: _Cursor) -> None:
        first, last = chunk.read("4xII8x")
        self._has_new_palette = True
        self._palette = self._palette.copy()  # earlier frames keep theirs
        for index in range(first, min(last + 1, len(self._palette))):
            has_name, *self._palette[index] = chunk.read("H4B")
            if has_name & 1:
                chunk.text()

    def _read_old_palette(self, chunk: _Cursor, white: int) -> None:
        self._palette = self._palette.copy()
        index = 0
        for _ in range(*chunk.read("H")):
            skipped, count = chunk.read("BB")
            colors = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
            entries = self._palette[index + skipped : index + skipped + len(colors)]
            entries[:, :3] = np.round(colors[: len(entries)].clip(0, white) * (255 / white))
            entries[:, 3] = 255
            index += skipped + len(colors)
