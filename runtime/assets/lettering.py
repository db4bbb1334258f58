"""Text as a white picture, to be tinted."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from runtime.assets.model import Picture

MOST_LETTERS = 2000

_SHARPNESS = 2  # texels to a pixel, so that it bears zooming
_LARGEST_SIDE = 4096
_FONTS = ("DejaVuSans.ttf", "segoeui.ttf", "Arial Unicode.ttf")


@lru_cache(maxsize=128)
def lettering(text: str, size: float, align: str) -> tuple[Picture, float]:
    """The picture, and how many of the scene's pixels each of its own covers."""
    text, density = text[:MOST_LETTERS], float(_SHARPNESS)
    if (side := max(_extent(text, size * density))) > _LARGEST_SIDE:
        density *= _LARGEST_SIDE / side
    ink = Image.new("L", np.minimum(_extent(text, size * density), _LARGEST_SIDE).tolist())
    ImageDraw.Draw(ink).multiline_text((1, 0), text, 255, _font(size * density), spacing=size / 2, align=align)
    pixels = np.full((ink.height, ink.width, 4), 255, np.uint8)
    pixels[..., 3] = np.asarray(ink)
    return Picture(pixels), 1 / density


def _extent(text: str, size: float) -> tuple[int, int]:
    """As tall as its lines, whichever letters they hold."""
    font, lines = _font(size), text.split("\n")
    return math.ceil(max(map(font.getlength, lines))) + 3, math.ceil(len(lines) * size * 1.25)


@lru_cache(maxsize=16)
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font has few letters beyond English, so the system's comes first."""
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, max(size, 1))
        except OSError:
            continue
    return ImageFont.load_default(max(size, 1))
