"""Undoes meshopt's filters. Each takes a row of bytes for each element, and returns rows of the same size."""

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized


def octahedral(rows: Array) -> Array:
    """Decodes unit vectors. The third number stands for 1, and the fourth is kept."""
    numbers = rows.view(f"<i{rows.shape[1] // 4}").copy()
    flat = numbers[:, :2].astype(np.float32) / np.maximum(numbers[:, 2:3], 1)
    height = 1 - np.abs(flat).sum(axis=1, keepdims=True)
    flat -= np.copysign(np.minimum(height, 0), flat)
    numbers[:, :3] = np.rint(normalized(np.hstack([flat, height])) * np.iinfo(numbers.dtype).max)
    return numbers


def quaternion(rows: Array) -> Array:
    """Decodes rotations whose largest component was left out. The fourth number gives its place, and stands for 1."""
    numbers = rows.view("<i2")
    smaller = (numbers[:, :3].astype(np.float32) / (numbers[:, 3:] | 3) * 0.5**0.5).clip(-1, 1)
    largest = np.sqrt(np.maximum(1 - (smaller**2).sum(axis=1, keepdims=True), 0))
    components = np.rint(np.hstack([largest, smaller]) * 32767).astype("<i2")
    return np.take_along_axis(components, (np.arange(4, dtype="i2") - (numbers[:, 3:] & 3)) % 4, axis=1)


def exponential(rows: Array) -> Array:
    """Decodes floats from a signed exponent of 8 bits and a signed mantissa of 24."""
    numbers = rows.view("<i4")
    return np.ldexp((numbers << 8 >> 8).astype("<f4"), (numbers >> 24).clip(-126, 104))


def color(rows: Array) -> Array:
    """Decodes RGBA from YCoCg. The highest bit that is set in the alpha gives the precision."""
    unsigned, signed = (rows.view(f"<{kind}{rows.shape[1] // 4}") for kind in "ui")
    luma, orange, green, alpha = (it.astype(np.int32) for it in (unsigned[:, 0], *signed.T[1:3], unsigned[:, 3]))
    white = (1 << np.frexp(np.maximum(alpha, 1))[1]) - 1
    alpha = (alpha & white >> 1) << 1 | alpha & 1
    levels = np.column_stack([luma + orange - green, luma + green, luma - orange - green, alpha]).astype(np.float32)
    highest = np.iinfo(unsigned.dtype).max
    levels *= (highest / white)[:, None]
    return np.rint(levels).clip(0, highest).astype(unsigned.dtype)
