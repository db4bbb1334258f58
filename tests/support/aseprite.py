"""Writes Aseprite files for the tests, chunk by chunk."""

import struct
import zlib

import numpy as np


def _text(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def layer(name="Layer", flags=1, level=0, blend=0, opacity=255, group=False, tileset=None):
    kind = 1 if group else 0 if tileset is None else 2
    tail = b"" if tileset is None else struct.pack("<I", tileset)
    return chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, blend, opacity) + _text(name) + tail)


def _cel(index, kind, body, x=0, y=0, opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, x, y, opacity, kind, z) + body)


def cel(index, pixels, raw=False, size=None, **options):
    pixels = np.array(pixels, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return _cel(index, 0 if raw else 2, struct.pack("<HH", *(size or pixels.shape[1::-1])) + data, **options)


def linked_cel(index, frame, **options):
    return _cel(index, 1, struct.pack("<H", frame), **options)


FLIP_X, FLIP_Y, SWAP_AXES = 1 << 31, 1 << 30, 1 << 29


def tilemap_cel(index, cells, **options):
    cells = np.array(cells, "<u4")
    head = struct.pack("<HHHIIII10x", *cells.shape[::-1], 32, SWAP_AXES - 1, FLIP_X, FLIP_Y, SWAP_AXES)
    return _cel(index, 3, head + zlib.compress(cells.tobytes()), **options)


def tileset(number, tiles):
    tiles = np.array(tiles, np.uint8)
    data = zlib.compress(tiles.tobytes())
    head = struct.pack("<IIIHH16x", number, 2 | 4, len(tiles), tiles.shape[2], tiles.shape[1])
    return chunk(0x2023, head + _text("Tiles") + struct.pack("<I", len(data)) + data)


def palette(*colors, first=0):
    head = struct.pack("<III8x", first + len(colors), first, first + len(colors) - 1)
    return chunk(0x2019, head + b"".join(struct.pack("<H4B", 1, *color) + _text("A colour") for color in colors))


def tags(*entries):
    """Each entry is a name, the first and last frames, the direction and the repeat."""
    body = b"".join(struct.pack("<HHBH10x", *numbers) + _text(name) for name, *numbers in entries)
    return chunk(0x2018, struct.pack("<H8x", len(entries)) + body)


def aseprite(size, *frames, depth=32, flags=1, transparent=0, milliseconds=None):
    """Each frame is a list of chunks."""
    body = b""
    for chunks, time in zip(frames, milliseconds or [100] * len(frames), strict=True):
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, min(len(chunks), 0xFFFF), time, len(chunks)) + data
    fields = (len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 100, transparent)
    return struct.pack("<IHHHHHIH8xB99x", *fields) + body


def hero(*entries, milliseconds=(100, 100, 300, 100)):
    """Returns a file of 8 x 6 frames, in which frame n has a red of 10 n."""
    frames = [[cel(0, np.full((6, 8, 4), (10 * n, 200, 0, 255)))] for n in range(len(milliseconds))]
    frames[0] = [layer(), tags(*entries), *frames[0]]
    return aseprite((8, 6), *frames, milliseconds=milliseconds)
