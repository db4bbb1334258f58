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
MAX_TEXTURE_SIZE = 2048  # a model's larger textures are reduced to this

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")  # Pillow hands some others to outside programs
_MIN_VISIBLE_ALPHA = 8
_STRIP_ROWS = 64


def read_image(content: AssetContent) -> ImageData:
    if is_aseprite(content.data):
        return read_aseprite(content.data, MAX_IMAGE_SIZE)
    return ImageData(_pixels(content.data, _as_rgba))


def read_texture(data: bytes, count_pixels: Callable[[int], None] = lambda _: None) -> ImageData:
    """Returns a model's texture. `count_pixels` is called before it is decoded, and may refuse it with an AssetError.

    Its channels are reduced separately, since an opaque material shows the colour of a transparent pixel.
    """
    with _opened(data) as image:
        count_pixels(image.width * image.height)
        if max(image.size) <= MAX_TEXTURE_SIZE:
            return ImageData(np.asarray(_as_rgba(image)))
        bands = _reduced_bands(image, max(image.size) // MAX_TEXTURE_SIZE)
    for band in bands:
        band.thumbnail((MAX_TEXTURE_SIZE, MAX_TEXTURE_SIZE))
    return ImageData(np.asarray(Image.merge("RGBA", bands)))


def read_heightmap(data: bytes) -> Array:
    """Returns a heightmap's values, from 0 for black to 1 for white. A 16-bit image keeps its precision."""
    levels = _pixels(data, lambda image: image.convert("I" if image.mode.startswith("I") else "L"))
    return levels / (255 if levels.dtype == np.uint8 else 65_535)


def image_size(data: bytes) -> tuple[int, int]:
    """Returns an image's width and height, from its header where that has them. Raises AssetError."""
    with _opened(data) as image:
        return image.size


def _as_rgba(image: Image.Image) -> Image.Image:
    if not image.mode.startswith("I"):
        return image.convert("RGBA")
    levels = np.asarray(image)  # 16-bit grey, which Pillow would clip to 255 and not scale
    grey = Image.fromarray((levels >> 8).astype(np.uint8))
    alpha = Image.fromarray(levels != image.info.get("transparency", -1)).convert("L")
    return Image.merge("RGBA", (grey, grey, grey, alpha))


def _reduced_bands(image: Image.Image, factor: int) -> list[Image.Image]:
    """Returns red, green, blue and alpha at a fraction of the size. It works in strips, to spare a whole copy."""
    bands = [Image.new("L", (-(-image.width // factor), -(-image.height // factor))) for _ in "RGBA"]
    for top in range(0, image.height, _STRIP_ROWS * factor):
        strip = _as_rgba(image.crop((0, top, image.width, min(top + _STRIP_ROWS * factor, image.height))))
        for band, part in zip(bands, strip.split(), strict=True):
            band.paste(part.reduce(factor), (0, top // factor))
    return bands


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
