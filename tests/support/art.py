"""Images and scenes for the tests of regions, polygons and parallax layers."""

import numpy as np
from PIL import Image

from tests.support.scenes import node

MAGENTA = (255, 0, 255, 255)
NOTCHED = [[-40, -30], [-10, -30], [0, 10], [10, -30], [40, -30], [40, 30], [-40, 30]]


def save_atlas(path, background=(0, 0, 0, 0)):
    """Writes a 64 × 32 image with a red block at 4, 6, a green one that touches it, and a blue L at 40, 8."""
    image = Image.new("RGBA", (64, 32), background)
    image.paste("red", (4, 6, 16, 22))
    image.paste("#00ff00", (16, 6, 28, 22))
    image.paste("blue", (40, 8, 44, 28))
    image.paste("blue", (40, 24, 60, 28))
    image.save(path)
    return path


def save_quarters(path, side=16):
    """Writes an image whose quarters are red, green, blue and white, in reading order."""
    quarters = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]], np.uint8)
    Image.fromarray(quarters.repeat(side // 2, axis=0).repeat(side // 2, axis=1)).save(path)
    return path


def layer(*children, name="Layer", **props):
    return node(name, "Parallax2D", *children, **props)


def square(name="Thing", side=10, **props):
    return node(name, "ColorRect2D", size=[side, side], **{"color": "red"} | props)


def polygon_ground(points=NOTCHED, kind="StaticBody2D", at=(0, 0), **props):
    polygon = node("Thing", "Polygon2D", points=points, **props)
    return node("Ground", kind, polygon, position=list(at), collider={"shape": "auto"})
