"""Renders text to a white image, which is tinted when it is drawn."""

import math
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from diorama.runtime.assets.fonts import FONT_ERRORS, FontData
from diorama.runtime.assets.model import ImageData

MAX_CHARACTERS = 2000
ITALIC_SLANT = 0.2  # how far a letter leans for each pixel of its height

_OVERSAMPLING = 2  # texels per pixel, so that text stays sharp when zoomed
_MAX_IMAGE_SIZE = 4096
_FONTS = ("DejaVuSans.ttf", "segoeui.ttf", "Arial Unicode.ttf")
_BOLD_FONTS = ("DejaVuSans-Bold.ttf", "segoeuib.ttf", "Arial Bold.ttf")
_ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@lru_cache(maxsize=128)
def render_text(
    text: str,
    size: float,
    align: str,
    wrap_width: float = 0,
    bold: bool = False,
    italic: bool = False,
    face: FontData | None = None,
) -> tuple[ImageData, float]:
    """Returns the image, and the size of one of its texels in scene pixels. Wrapped text is `wrap_width` wide.

    The system's font stands in for a face that is too damaged to draw the text.
    """
    if face:
        with suppress(*FONT_ERRORS):
            return _render(text, size, align, wrap_width, bold, italic, face)
    return _render(text, size, align, wrap_width, bold, italic, None)


def _render(
    text: str, size: float, align: str, wrap_width: float, bold: bool, italic: bool, face: FontData | None
) -> tuple[ImageData, float]:
    density = float(_OVERSAMPLING)
    lines = text[:MAX_CHARACTERS].split("\n")
    if wrap_width:
        font = _font(size * density, bold, face)
        lines = [part for line in lines for part in _wrapped(line, font, wrap_width * density)]

    def image_size() -> tuple[int, int]:
        """The height depends only on the number of lines."""
        widest = max(*map(_font(size * density, bold, face).getlength, lines), wrap_width * density - 3)
        height = len(lines) * size * density * 1.25
        if face:  # its lines may be taller than the system's
            font = _font(size * density, bold, face)
            height = max(height, (len(lines) - 1) * _line_height(font, size * density) + font.getbbox("gy")[3] + 2)
        return math.ceil(widest + italic * ITALIC_SLANT * size * density) + 3, math.ceil(height)

    if (side := max(image_size())) > _MAX_IMAGE_SIZE:
        density *= _MAX_IMAGE_SIZE / side
    mask = Image.new("L", np.minimum(image_size(), _MAX_IMAGE_SIZE).tolist())
    font = _font(size * density, bold, face)
    line_height = _line_height(font, size * density)
    widest = max(*map(font.getlength, lines), wrap_width * density - 3)
    for number, line in enumerate(lines):
        left = 1 + (widest - font.getlength(line)) * _ALIGNMENTS.get(align, 0.5)
        _draw_line(mask, line, (left, number * line_height), font, bold, italic)
    pixels = np.full((mask.height, mask.width, 4), 255, np.uint8)
    pixels[..., 3] = np.asarray(mask)
    return ImageData(pixels), 1 / density


def _line_height(font: _Font, pixels: float) -> float:
    return font.getbbox("A")[3] + pixels / 2 / _OVERSAMPLING


def _wrapped(line: str, font: _Font, width: float) -> list[str]:
    """Breaks a line between words, and inside a word only if that is wider than a whole line."""
    lines = [""]
    for word in re.findall(r"\s*\S+", line):
        if font.getlength(lines[-1] + word) <= width:
            lines[-1] += word
            continue
        if lines[-1]:
            lines.append("")
        for letter in word.lstrip():
            if lines[-1] and font.getlength(lines[-1] + letter) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def _draw_line(
    mask: Image.Image, line: str, corner: tuple[float, float], font: _Font, bold: bool, italic: bool
) -> None:
    ascent = font.getbbox("A")[3]
    has_bold_face = isinstance(font, ImageFont.FreeTypeFont) and "Bold" in (font.getname()[1] or "")
    stroke = math.ceil(ascent / 40) if bold and not has_bold_face else 0
    if not italic:
        ImageDraw.Draw(mask).text(corner, line, 255, font, stroke_width=stroke)
        return
    upright = Image.new("L", (mask.width, math.ceil(ascent * 1.5) + 1))
    ImageDraw.Draw(upright).text((corner[0], 0), line, 255, font, stroke_width=stroke)
    shear = (1, ITALIC_SLANT, -ITALIC_SLANT * ascent, 0, 1, 0)
    slanted = upright.transform(upright.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)
    mask.paste(255, (0, round(corner[1])), slanted)


@lru_cache(maxsize=16)
def _font(size: float, bold: bool, face: FontData | None) -> _Font:
    """Without a face, it returns a system font if there is one, since Pillow's own has few letters beyond English."""
    if face:
        return face.at_size(size)
    for name in _BOLD_FONTS + _FONTS if bold else _FONTS:
        try:
            return ImageFont.truetype(name, max(size, 1))
        except OSError:
            continue
    return ImageFont.load_default(max(size, 1))
