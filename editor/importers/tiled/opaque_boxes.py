"""Measures the opaque part of a tile, which is what collides where a solid object's tile has no shapes."""

from functools import cache, lru_cache

import numpy as np

from diorama.editor.colliders.silhouette import OPAQUE
from diorama.editor.importers.tiled.custom_properties import color_text
from diorama.editor.importers.tiled.reading.model import Image
from diorama.runtime.assets.image_parts import Region, with_transparent_color
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetError
from diorama.runtime.geometry.rotations import Array


class OpaqueBoxes:
    """Keeps what it has read for one import only, since an image may change before the next."""

    def __init__(self) -> None:
        self._opaque_pixels = lru_cache(maxsize=4)(_opaque_pixels)
        self.corners_of = cache(self._corners_of)

    def _corners_of(self, image: Image, region: Region) -> Array:
        """Returns the box in pixels from the region's top left. With nothing opaque, it is the whole region."""
        x, y, width, height = region
        is_opaque = self._opaque_pixels(image)[y : y + height, x : x + width]
        columns, rows = (np.flatnonzero(is_opaque.any(axis=axis)) for axis in (0, 1))
        left, right = (columns[0], columns[-1] + 1) if len(columns) else (0, width)
        top, bottom = (rows[0], rows[-1] + 1) if len(rows) else (0, height)
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


def _opaque_pixels(image: Image) -> Array:
    try:
        data = read_image(fetch_asset(image.path))
    except AssetError:  # the scene's checks name the image
        return np.zeros((0, 0), bool)
    color = color_text(image.transparent_color) if image.transparent_color else ""
    return with_transparent_color(data, color).pixels[..., 3] >= OPAQUE
