"""Panoramas for tests, as PNG and Radiance files."""

import itertools

import numpy as np
from PIL import Image

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


def save_compass(path):
    """Writes a sky that is red toward −z, green toward +x, blue toward +z and yellow toward −x."""
    row = np.roll(np.repeat(np.array([RED, GREEN, BLUE, YELLOW], np.uint8), 16, axis=0), -8, axis=0)
    Image.fromarray(np.tile(row, (32, 1, 1))).save(path)
    return path


def radiance_bytes(colors, is_packed=True):
    """Returns a Radiance file of rows of linear colours."""
    exponents = np.frexp(colors.max(axis=2, keepdims=True))[1]
    pixels = np.dstack([np.ldexp(colors, 8 - exponents), exponents + 128]).astype(np.uint8)
    height, width = pixels.shape[:2]
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
    if not is_packed:
        return header + pixels.tobytes()
    return header + b"".join(bytes((2, 2, *divmod(width, 256))) + b"".join(map(_packed, row.T)) for row in pixels)


def _packed(channel):
    runs = [(value, len(list(run))) for value, run in itertools.groupby(channel.tolist())]
    return b"".join(bytes((128 + count if count > 1 else 1, value)) for value, count in runs)
