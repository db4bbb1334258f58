"""A font file for tests."""

from PIL import ImageFont


def save_font(path):
    """Writes Aileron, which Pillow carries and no system has by default."""
    path.write_bytes(ImageFont.load_default(12).font_bytes)
    return path
