"""Renders text to a white image, which is tinted when it is drawn."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from diorama.runtime.assets.model import ImageData

MAX_CHARACTERS = 2000

_OVERSAMPLING = 2  # texels per pixel, so that text stays sharp when zoomed
_MAX_IMAGE_SIZE = 4096
_FONTS = ("DejaVuSans.ttf", "segoeui.ttf", "Arial Unicode.ttf")


@lru_cache(maxsize=128)
def render_text(text: str, size: float, align: str) -> tuple[ImageData, float]:
    """Returns the image, and the size of one of its texels in scene pixels."""
    text = text[:MAX_CHARACTERS]
    density = float(_OVERSAMPLING)
    side = max(_text_size(text, size * density))
    if side > _MAX_IMAGE_SIZE:
        density *= _MAX_IMAGE_SIZE / side
    mask = Image.new("L", np.minimum(_text_size(text, size * density), _MAX_IMAGE_SIZE).tolist())
    ImageDraw.Draw(mask).multiline_text((1, 0), text, 255, _font(size * density), spacing=size / 2, align=align)
    pixels = np.full((mask.height, mask.width, 4), 255, np.uint8)
    pixels[..., 3] = np.asarray(mask)
    return ImageData(pixels), 1 / density


def _text_size(text: str, size: float) -> tuple[int, int]:
    """Returns the text's size in pixels. The height depends only on the number of lines."""
    font = _font(size)
    lines = text.split("\n")
    return math.ceil(max(map(font.getlength, lines))) + 3, math.ceil(len(lines) * size * 1.25)


@lru_cache(maxsize=16)
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Returns a system font if there is one, since Pillow's own has few letters beyond English."""
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, max(size, 1))
        except OSError:
            continue
    return ImageFont.load_default(max(size, 1))
