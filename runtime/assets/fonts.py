"""Reads TrueType and OpenType font files."""

import io
from dataclasses import dataclass

from PIL import ImageFont

from diorama.runtime.assets.model import AssetContent, AssetError

FONT_SUFFIXES = (".ttf", ".otf")

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true")


@dataclass(frozen=True, eq=False)
class FontData:
    data: bytes

    def at_size(self, pixels: float) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(io.BytesIO(self.data), max(pixels, 1))


def read_font(content: AssetContent) -> FontData:
    """Raises AssetError."""
    refusal = AssetError("It is not a TrueType or OpenType font, or it is damaged.")
    if not content.data.startswith(_SIGNATURES):  # FreeType reads many more formats than Qt and Godot share
        raise refusal
    font = FontData(content.data)
    try:
        font.at_size(16).getmask("Ag")
    except OSError:
        raise refusal from None
    return font
