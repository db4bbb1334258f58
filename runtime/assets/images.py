"""Reads image files, and makes the quads that draw them as sprites."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from diorama.runtime.assets.aseprite.file import is_aseprite
from diorama.runtime.assets.aseprite.sheet import read_aseprite
from diorama.runtime.assets.model import AssetContent, AssetError, ImageData, Model, Submesh, default_vertex_attributes
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec

MAX_IMAGE_SIZE = 8192

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")  # Pillow hands some others to outside programs
_MIN_VISIBLE_ALPHA = 8


def read_image(content: AssetContent) -> ImageData:
    if is_aseprite(content.data):
        return read_aseprite(content.data, MAX_IMAGE_SIZE)
    return ImageData(_pixels(content.data, lambda image: image.convert("RGBA")))


def read_heightmap(data: bytes) -> Array:
    """Returns a heightmap's values, from 0 for black to 1 for white. A 16-bit image keeps its precision."""
    levels = _pixels(data, lambda image: image.convert("I" if image.mode.startswith("I") else "L"))
    return levels / (255 if levels.dtype == np.uint8 else 65_535)


def image_size(data: bytes) -> tuple[int, int]:
    """Returns an image's width and height, from its header where that has them. Raises AssetError."""
    with _opened(data) as image:
        return image.size


def _pixels(data: bytes, convert: Callable[[Image.Image], Image.Image]) -> Array:
    with _opened(data) as image:
        return np.asarray(convert(ImageOps.exif_transpose(image)))


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if is_aseprite(data):
        yield Image.fromarray(read_aseprite(data, MAX_IMAGE_SIZE).pixels)
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if max(image.size) > MAX_IMAGE_SIZE:
            raise Image.DecompressionBombError
        yield image
    except Image.DecompressionBombError:
        raise AssetError(f"It is more than {MAX_IMAGE_SIZE} pixels a side.") from None
    except (OSError, ValueError, SyntaxError):
        raise AssetError("It is not a PNG, JPEG, WebP, BMP, GIF, TGA or Aseprite image, or it is damaged.") from None


@dataclass(frozen=True, eq=False)
class SpriteQuad(Model):
    """A textured quad in the xy plane, at one unit per pixel, trimmed to the image's visible part."""

    image: ImageData

    def is_transparent_at(self, point: Array) -> bool:
        fraction = (point[:2] - self.vertices[0, :2]) / (self.vertices[2, :2] - self.vertices[0, :2])
        size = np.array(self.image.size)
        x, y = np.clip(
            (
                self.vertex_attributes[0, 4:6]
                + fraction * (self.vertex_attributes[2, 4:6] - self.vertex_attributes[0, 4:6])
            )
            * size,
            0,
            size - 1,
        )
        return bool(self.image.pixels[int(y), int(x), 3] < _MIN_VISIBLE_ALPHA)


def sprite_quad(image: ImageData, anchor: Vec, flips: tuple[bool, bool] = (False, False)) -> SpriteQuad:
    """Returns the shared quad of an image.

    `anchor` is the point at the origin, as fractions of the width and height. Flipping keeps the image in its bounds.
    """
    key = (anchor, flips)
    if (quad := image.derived_cache.get(key)) is None:
        square = meshes.square()
        low, high = _visible_bounds(image)
        paint = default_vertex_attributes(4)
        paint[:, 4:6] = np.where(square.vertices[:, :2] < 0, low, high) / image.size
        corners = (np.where(flips, 1 - paint[:, 4:6], paint[:, 4:6]) - anchor) * image.size
        parts = (
            np.pad(corners, ((0, 0), (0, 1))),
            square.normals,
            square.triangles,
            paint,
            (Submesh.of_image(2, image),),
            (),
        )
        quad = image.derived_cache[key] = SpriteQuad(*parts, image)
    return quad


def _visible_bounds(image: ImageData) -> tuple[Array, Array]:
    visible = image.pixels[..., 3] > 0
    columns, rows = (np.flatnonzero(visible.any(axis=axis)) for axis in (0, 1))
    if not len(rows):
        return np.zeros(2), np.array(image.size)
    return np.array([columns[0], rows[0]]), np.array([columns[-1], rows[-1]]) + 1
