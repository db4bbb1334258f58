"""Aseprite's blend modes. Colours are arrays of sRGB values from 0 to 1."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from diorama.runtime.geometry.rotations import Array

_TINY = 1e-6
_LUMINANCE = np.array([0.3, 0.59, 0.11], np.float32)
_PIXELS_AT_ONCE = 1 << 18  # which bounds the memory that blending takes


def _hard_light(back: Array, source: Array) -> Array:
    return np.where(source < 0.5, 2 * back * source, 1 - 2 * (1 - back) * (1 - source))


def _soft_light(back: Array, source: Array) -> Array:
    lightest = np.where(back <= 0.25, ((16 * back - 12) * back + 4) * back, np.sqrt(back))
    return np.asarray(back + (2 * source - 1) * np.where(source <= 0.5, back * (1 - back), lightest - back))


def _divide(top: Array, bottom: Array) -> Array:
    return np.asarray(np.minimum(top / np.maximum(bottom, _TINY), 1))


def _with_luminance_of(color: Array, other: Array) -> Array:
    luminance = (other @ _LUMINANCE)[..., None]
    chroma = color - (color @ _LUMINANCE)[..., None]
    room_below = luminance / np.maximum(-chroma.min(axis=-1, keepdims=True), _TINY)
    room_above = (1 - luminance) / np.maximum(chroma.max(axis=-1, keepdims=True), _TINY)
    return np.asarray(luminance + chroma * np.minimum(np.minimum(room_below, room_above), 1))


def _with_saturation_of(color: Array, other: Array) -> Array:
    above_lowest = color - color.min(axis=-1, keepdims=True)
    return np.asarray(_divide(above_lowest, np.ptp(color, -1, keepdims=True)) * np.ptp(other, -1, keepdims=True))


NORMAL = 0
# By their numbers in the file. Each takes the backdrop's colour and then the layer's.
BLEND_MODES: dict[int, Callable[[Array, Array], Array]] = {
    1: np.multiply,
    2: lambda back, source: back + source - back * source,  # screen
    3: lambda back, source: _hard_light(source, back),  # overlay
    4: np.minimum,  # darken
    5: np.maximum,  # lighten
    6: lambda back, source: _divide(back, 1 - source),  # colour dodge
    7: lambda back, source: 1 - _divide(1 - back, source),  # colour burn
    8: _hard_light,
    9: _soft_light,
    10: lambda back, source: np.abs(back - source),  # difference
    11: lambda back, source: back + source - 2 * back * source,  # exclusion
    12: lambda back, source: _with_luminance_of(_with_saturation_of(source, back), back),  # hue
    13: lambda back, source: _with_luminance_of(_with_saturation_of(back, source), back),  # saturation
    14: lambda back, source: _with_luminance_of(source, back),  # colour
    15: _with_luminance_of,  # luminosity
    16: np.add,
    17: np.subtract,
    18: _divide,
}


def draw_over(backdrop: Array, source: Array, opacity: float, blend_mode: int) -> None:
    """Draws RGBA bytes on others of the same size, in place. An unknown blend mode is taken as normal."""
    rows = max(_PIXELS_AT_ONCE // source.shape[1], 1)
    for top in range(0, len(source), rows):
        below, above = backdrop[top : top + rows], source[top : top + rows].copy()
        if opacity < 1:
            above[..., 3] = np.round(above[..., 3] * opacity)
        if blend_mode in BLEND_MODES:
            above[..., :3] = np.round(255 * _blended(below / np.float32(255), above / np.float32(255), blend_mode))
        below[:] = Image.alpha_composite(Image.fromarray(below), Image.fromarray(above))


def _blended(back: Array, source: Array, blend_mode: int) -> Array:
    """Returns the colour to draw. The mode counts for less where the backdrop is see-through."""
    mixed = BLEND_MODES[blend_mode](back[..., :3], source[..., :3]).clip(0, 1)
    back_alpha, alpha = back[..., 3:], source[..., 3:]
    weight = back_alpha + (1 - back_alpha) * back_alpha * alpha
    return np.asarray(source[..., :3] + (mixed - source[..., :3]) * weight)
