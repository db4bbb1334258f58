"""Reads Radiance .hdr images, in which each pixel is three mantissas and the exponent that they share."""

import re

import numpy as np

from diorama.runtime.assets.model import AssetError
from diorama.runtime.geometry.rotations import Array

MAX_HDR_SIZE = (4096, 2048)

_MAX_HEADER_BYTES = 65_536
_RESOLUTION = re.compile(rb"\n\n([-+])Y (\d{1,9}) \+X (\d{1,9})\n")
_RUN = 128  # a count above this repeats one byte, and any other is followed by that many bytes
_MAX_EXPONENT = 143  # what a half float holds
_DAMAGED = "It is a damaged or incomplete Radiance image."


def is_radiance(data: bytes) -> bool:
    return data.startswith((b"#?RADIANCE", b"#?RGBE"))


def read_radiance(data: bytes) -> Array:
    """Returns rows of linear colours from the top, as half floats. Raises AssetError."""
    if not (found := _RESOLUTION.search(data, 0, _MAX_HEADER_BYTES)):
        raise AssetError("It is a Radiance image with no size, or one whose rows do not run from left to right.")
    if b"FORMAT=32-bit_rle_xyze" in data[: found.start()]:
        raise AssetError("It is a Radiance image in XYZ colour. Save it as RGB.")
    height, width = int(found[2]), int(found[3])
    if not (0 < width <= MAX_HDR_SIZE[0] and 0 < height <= MAX_HDR_SIZE[1]):
        raise AssetError(
            "It is {} × {} px, and an HDR image may be up to {} × {}.".format(width, height, *MAX_HDR_SIZE)
        )
    colors = np.empty((height, width, 3), np.float16)
    at = found.end()
    for index in range(height):
        row, at = _read_row(data, at, width)
        exponents = np.minimum(row[:, 3:], _MAX_EXPONENT).astype(np.int32)
        colors[index] = np.ldexp(row[:, :3].astype(np.float32), exponents - 136)
    return colors if found[1] == b"-" else colors[::-1].copy()


def _read_row(data: bytes, at: int, width: int) -> tuple[Array, int]:
    """Returns a row's pixels, and where the next row starts."""
    if data[at : at + 4] != bytes((2, 2, *divmod(width, 256))):
        if len(data) < at + 4 * width:
            raise AssetError(_DAMAGED)
        return np.frombuffer(data, np.uint8, 4 * width, at).reshape(width, 4), at + 4 * width
    at += 4
    channels = bytearray()
    while len(channels) < 4 * width:
        if at >= len(data) or not (count := data[at]):
            raise AssetError(_DAMAGED)
        if count > _RUN:
            channels += data[at + 1 : at + 2] * (count - _RUN)
            at += 2
        else:
            channels += data[at + 1 : at + 1 + count]
            at += 1 + count
    if len(channels) != 4 * width:
        raise AssetError(_DAMAGED)
    return np.frombuffer(channels, np.uint8).reshape(4, width).T, at
