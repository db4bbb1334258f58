"""Reads TrueType and OpenType font files."""

import io
from dataclasses import dataclass

from PIL import Image, ImageFont

from diorama.runtime.assets.model import AssetContent, AssetError

FONT_SUFFIXES = (".ttf", ".otf")
# From a damaged outline, absurd metrics, or text that can't be laid out.
FONT_ERRORS = (OSError, RuntimeError, ValueError, Image.DecompressionBombError)

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true")


@dataclass(frozen=True, eq=False)
class FontData:
    data: bytes

    def at_size(self, pixels: float) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(io.BytesIO(self.data), max(pixels, 1))

    def can_draw(self, text: str) -> bool:
        """Damage to a letter shows only when that letter is drawn."""
        try:
            font = self.at_size(16)
            for letter in filter(str.isprintable, set(text)):  # Pillow can't lay out a line break by itself
                font.getmask(letter)
        except FONT_ERRORS:
            return False
        return True


def read_font(content: AssetContent) -> FontData:
    """Raises AssetError."""
    font = FontData(content.data)
    # FreeType reads many more formats than Qt and Godot share.
    if not (content.data.startswith(_SIGNATURES) and font.can_draw("Ag")):
        raise AssetError("It is not a TrueType or OpenType font, or it is damaged.")
    return font
