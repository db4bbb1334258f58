"""A font file for tests."""

import struct

from PIL import ImageFont

_GLYPH_OF_A_LETTER = 40


def save_font(path):
    """Writes Aileron, which Pillow carries and no system has by default."""
    path.write_bytes(ImageFont.load_default(12).font_bytes)
    return path


def with_damaged_letter(font):
    """Returns Aileron with the outline of one letter overwritten, which is neither A nor g."""

    def table(name):
        return struct.unpack_from(">I", font, font.index(name) + 8)[0]

    outline = table(b"glyf") + 2 * struct.unpack_from(">H", font, table(b"loca") + 2 * _GLYPH_OF_A_LETTER)[0]
    return font[:outline] + b"\x7f\xff" + font[outline + 2 :]  # its count of contours
