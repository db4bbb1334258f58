"""Decodes a tile layer's gids from CSV, Base64 with any compression, or XML elements."""

import base64
import re
import sys
import warnings
import zlib
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.entry import Entry
from diorama.editor.importers.tiled.reading.model import GID_NUMBER_BITS
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, MAX_TILE_MAP_SIDE
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

MAX_GID = 2**32 - 1

_GID = np.dtype("<u4")
_MAX_COORDINATE = 1_000_000 - MAX_TILE_MAP_SIDE  # keeps the corner within what a tile map's origin may be
_SPACES = b" \t\r\n"
_NOT_CSV = re.compile(r"[^0-9,\s][^,\s]*|,\s*,", re.ASCII)


class _Block(NamedTuple):
    corner: tuple[int, int]
    size: tuple[int, int]
    data: Json


class TileData:
    """A layer's tiles, with their sizes checked. They stay encoded until `decode`, so that a refusal is quick."""

    def __init__(self, layer: Entry, map_size: tuple[int, int]) -> None:
        self._layer = layer
        self._is_base64 = layer.choice("encoding", ("csv", "base64"), "csv") == "base64"
        self._compression = layer.choice("compression", ("none", "zlib", "gzip", "zstd"), "none")
        size = layer.integer("width", map_size[0]), layer.integer("height", map_size[1])
        self._blocks = [self._chunk(it) for it in layer.entries("chunks", "chunk", limits.CHUNKS)]
        data = layer.raw("data", "")
        if data != [] and not (isinstance(data, str) and not data.strip()):
            self._blocks.append(_Block((0, 0), size, data))
        layer.ignore("startx", "starty")
        for block in self._blocks:
            self._check_size(block.size)
        layer.source.budget.spend(limits.CELLS, sum(it.size[0] * it.size[1] for it in self._blocks))

    def decode(self) -> tuple[Array | None, tuple[int, int]]:
        """Returns the smallest grid that holds every tile, or None if there are none, and its column and row."""
        decoded = [(self._gids(block), block.corner) for block in self._blocks]
        parts = [part for gids, corner in decoded if (part := _trimmed(gids, corner))]
        if not parts:
            return None, (0, 0)
        left, top = np.min([corner for _, corner in parts], axis=0).tolist()
        right, bottom = np.max([(x + gids.shape[1], y + gids.shape[0]) for gids, (x, y) in parts], axis=0).tolist()
        self._check_size((right - left, bottom - top))
        self._layer.source.budget.spend(limits.SPANNED_CELLS, (right - left) * (bottom - top))
        whole = np.zeros((bottom - top, right - left), np.uint32)
        for gids, (x, y) in parts:
            whole[y - top : y - top + gids.shape[0], x - left : x - left + gids.shape[1]] = gids
        self._layer.source.budget.spend(limits.STORED_CELLS, _stored_cells(whole, (left, top)))
        return whole, (left, top)

    @staticmethod
    def _chunk(chunk: Entry) -> _Block:
        x, y = (chunk.integer(key, 0, -_MAX_COORDINATE, _MAX_COORDINATE) for key in "xy")
        return _Block((x, y), (chunk.integer("width", None), chunk.integer("height", None)), chunk.raw("data", ""))

    def _check_size(self, size: tuple[int, int]) -> None:
        if max(size) > MAX_TILE_MAP_SIDE:
            cause = f"the tiles span {size[0]:,} × {size[1]:,} cells, and the limit is {MAX_TILE_MAP_SIDE:,} a side"
            self._layer.fail(cause, "too-large")

    def _gids(self, block: _Block) -> Array:
        width, height = block.size
        if isinstance(block.data, list):
            gids = self._from_csv(",".join(_gid_text(it) for it in block.data), width * height)
        elif not isinstance(block.data, str):
            self._layer.fail("the tile data is neither text nor a list")
        elif self._is_base64:
            gids = self._from_base64(block.data, width * height)
        else:
            gids = self._from_csv(block.data, width * height)
        if len(gids) != width * height:
            found = "more" if len(gids) > width * height else f"{len(gids):,}"
            self._layer.fail(f"{width} × {height} cells need {width * height:,} tiles, and the data has {found}")
        is_painted = gids & GID_NUMBER_BITS != 0  # flags without a tile mean nothing
        self._layer.source.budget.spend(limits.PAINTED_CELLS, int(np.count_nonzero(is_painted)))
        gids = gids * is_painted
        return gids.reshape(height, width)

    def _from_csv(self, text: str, count: int) -> Array:
        text = text.strip().removesuffix(",")
        if text.count(",") >= count:
            return np.zeros(count + 1, np.uint32)
        # Searching millions of tiles with a pattern is slow, so that is done only to explain a fault.
        bare = text.encode("ascii", "replace").translate(None, _SPACES)
        if (b",," in bare or bare.translate(None, b"0123456789,")) and (wrong := _NOT_CSV.search(text)):
            self._layer.fail(f"the tile data has {excerpt(wrong[0])} where a tile's number should be")
        try:
            with warnings.catch_warnings(action="error"):  # older versions of NumPy only warn
                gids = np.fromstring(text, np.uint64, sep=",")
        except (ValueError, DeprecationWarning):
            self._layer.fail("the tile data lacks a comma or a number")
        if gids.max(initial=0) > MAX_GID:
            self._layer.fail(f"the tile data has a number above {MAX_GID:,}")
        return gids.astype(np.uint32)

    def _from_base64(self, text: str, count: int) -> Array:
        try:
            packed = base64.b64decode(text.encode("ascii").translate(None, _SPACES), validate=True)
        except ValueError:
            self._layer.fail("the tile data is not valid Base64")
        if self._compression != "none":
            packed = self._decompress(packed, (count + 1) * _GID.itemsize)
        if len(packed) % _GID.itemsize:
            self._layer.fail("the tile data ends in the middle of a tile")
        return np.frombuffer(packed, _GID)[: count + 1]

    def _decompress(self, packed: bytes, most_bytes: int) -> bytes:
        try:
            unpacked, is_whole = (_unzstd if self._compression == "zstd" else _inflate)(packed, most_bytes)
        except ValueError:
            self._layer.fail(f"the tile data is not valid {self._compression}")
        if not is_whole and len(unpacked) < most_bytes:
            self._layer.fail(f"the {self._compression} tile data is cut short")
        return unpacked


def _trimmed(values: Array, corner: tuple[int, int]) -> tuple[Array, tuple[int, int]] | None:
    """Returns a grid without its borders of zeros, and its new corner. Returns None if it is all zeros."""
    columns, rows = (np.flatnonzero(values.any(axis=axis)).tolist() for axis in (0, 1))
    if not rows:
        return None
    return values[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], (corner[0] + columns[0], corner[1] + rows[0])


def _stored_cells(gids: Array, corner: tuple[int, int]) -> int:
    """Returns what one tile map of these tiles counts towards a scene's limit, without building its chunks."""
    is_used = gids != 0
    for axis, start in ((1, corner[0]), (0, corner[1])):
        chunk_starts = np.arange(-(start % CHUNK_SIZE), is_used.shape[axis], CHUNK_SIZE).clip(0)
        is_used = np.logical_or.reduceat(is_used, chunk_starts, axis)
    return min(gids.size, int(is_used.sum()) * CHUNK_SIZE**2)


def _gid_text(tile: Json) -> str:
    if isinstance(tile, Element):
        return tile.get("gid", "0")
    return str(int(tile)) if isinstance(tile, float) and tile.is_integer() else excerpt(tile)


def _inflate(packed: bytes, most_bytes: int) -> tuple[bytes, bool]:
    stream = zlib.decompressobj(32 + zlib.MAX_WBITS)  # 32 accepts the headers of both zlib and gzip
    try:
        return stream.decompress(packed, most_bytes), stream.eof
    except zlib.error as error:
        raise ValueError from error


def _unzstd(packed: bytes, most_bytes: int) -> tuple[bytes, bool]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    stream = zstd.ZstdDecompressor()
    try:
        return stream.decompress(packed, most_bytes), stream.eof
    except zstd.ZstdError as error:
        raise ValueError from error
