"""Reads image files, and makes the quads that draw them as sprites."""

import hashlib
import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image, ImageOps

from diorama.runtime.assets.aseprite.file import is_aseprite
from diorama.runtime.assets.aseprite.sheet import read_aseprite
from diorama.runtime.assets.memory import asset_memory, texture_bytes
from diorama.runtime.assets.model import AssetContent, AssetError, ImageData, Model, Submesh, default_vertex_attributes
from diorama.runtime.assets.stored_images import texture_image
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec

MAX_IMAGE_SIZE = 8192
MAX_TEXTURE_SIZE = 2048  # a model's larger textures are reduced to this

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")  # Pillow hands some others to outside programs
_MIN_VISIBLE_ALPHA = 8
_STRIP_ROWS = 64

_textures: WeakValueDictionary[bytes, ImageData] = WeakValueDictionary()  # by the digest of the image's file
_warnings_lock = threading.Lock()  # the filters that `catch_warnings` saves and restores are those of all threads


def read_image(content: AssetContent) -> ImageData:
    if is_aseprite(content.data):
        sheet = read_aseprite(content.data, MAX_IMAGE_SIZE)
        asset_memory.reserve(sheet.pixels.nbytes + texture_bytes(sheet.size)).keep_with(sheet.pixels)
        return sheet
    with _opened(content.data) as image:
        reservation = asset_memory.reserve(4 * image.width * image.height + texture_bytes(image.size))
        ImageOps.exif_transpose(image, in_place=True)
        return ImageData(reservation.keep_with(_rgba_pixels(image)))


def read_texture(data: bytes, count_pixels: Callable[[int], None] = lambda _: None) -> ImageData:
    """Returns a model's texture, which models with the same image share.

    `count_pixels` is called before it is decoded, and may refuse it with an AssetError.
    """
    with _opened(data) as image:
        count_pixels(image.width * image.height)
        digest = hashlib.sha256(data).digest()
        if texture := _textures.get(digest):
            return texture
        scale = min(MAX_TEXTURE_SIZE / max(image.size), 1)
        reservation = asset_memory.reserve(texture_bytes((round(image.width * scale), round(image.height * scale))))
        pixels = _rgba_pixels(image) if scale == 1 else _reduced_pixels(image)
        image.close()  # which frees the pixels at full size
    return _textures.setdefault(digest, reservation.keep_with(texture_image(pixels)))


def read_heightmap(data: bytes) -> Array:
    """Returns a heightmap's values, from 0 for black to 1 for white. A 16-bit image keeps its precision."""
    with _opened(data) as image:
        reservation = asset_memory.reserve(8 * image.width * image.height)
        ImageOps.exif_transpose(image, in_place=True)
        levels = np.asarray(image.convert("I" if image.mode.startswith("I") else "L"))
    return reservation.keep_with(levels / (255 if levels.dtype == np.uint8 else 65_535))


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


def _rgba_pixels(image: Image.Image) -> Array:
    """It works in strips, to spare two whole copies."""
    pixels = np.empty((image.height, image.width, 4), np.uint8)
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
        pixels[top : top + strip.height] = np.asarray(_as_rgba(strip))
    pixels.flags.writeable = False
    return pixels


def _reduced_pixels(image: Image.Image) -> Array:
    """Its channels are reduced separately, since an opaque material shows the colour of a transparent pixel."""
    factor = max(image.size) // MAX_TEXTURE_SIZE
    if image.mode in ("RGB", "L") and not image.has_transparency_data:
        image.draft(None, (image.width // factor or 1, image.height // factor or 1))  # a JPEG decodes at that size
        reduced = image.reduce(max(image.size) // MAX_TEXTURE_SIZE or 1)
        image.close()
        reduced.thumbnail((MAX_TEXTURE_SIZE, MAX_TEXTURE_SIZE))
        return _rgba_pixels(reduced)
    bands = [Image.new("L", (-(-image.width // factor), -(-image.height // factor))) for _ in "RGBA"]
    for top in range(0, image.height, _STRIP_ROWS * factor):
        strip = _as_rgba(image.crop((0, top, image.width, min(top + _STRIP_ROWS * factor, image.height))))
        for band, part in zip(bands, strip.split(), strict=True):
            band.paste(part.reduce(factor), (0, top // factor))
    for band in bands:
        band.thumbnail((MAX_TEXTURE_SIZE, MAX_TEXTURE_SIZE))
    return _rgba_pixels(Image.merge("RGBA", bands))


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if is_aseprite(data):
        yield Image.fromarray(read_aseprite(data, MAX_IMAGE_SIZE).pixels)
        return
    try:
        with _warnings_lock, warnings.catch_warnings(action="ignore"):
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
