"""Parses CSS colours."""

import re
from functools import lru_cache

from PIL import ImageColor

Rgba = tuple[float, float, float, float]

_MAX_LENGTH = 100  # which is Pillow's limit too
_WITH_ALPHA = re.compile(r"(rgb|hsl)a\((.+),\s*(\d*\.?\d+)\s*\)")


@lru_cache(maxsize=4096)
def parse_color(text: str) -> Rgba:
    """Returns the sRGB components and alpha, from 0 to 1. Raises ValueError."""
    text = text.strip().lower()
    if len(text) > _MAX_LENGTH:
        raise ValueError("This is too long to be a colour.")
    if text == "transparent":
        return (0.0, 0.0, 0.0, 0.0)
    if match := _WITH_ALPHA.fullmatch(text):  # Pillow counts alpha to 255, and CSS to 1
        return (*parse_color(f"{match[1]}({match[2]})")[:3], min(float(match[3]), 1.0))
    red, green, blue, alpha = (min(max(part, 0), 255) / 255 for part in (*ImageColor.getrgb(text), 255)[:4])
    return (red, green, blue, alpha)


@lru_cache(maxsize=4096)
def linear_rgb(text: str, intensity: float = 1.0) -> tuple[float, float, float]:
    red, green, blue = (
        intensity * (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4)
        for part in parse_color(text)[:3]
    )
    return (red, green, blue)
