"""Pictures from image files, and the flat cards that draw them."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from runtime.assets.model import AssetError, Content, Model, Patch, Picture, plain_paint
from runtime.geometry import meshes
from runtime.geometry.rotations import Array, Vec

LARGEST_SIDE = 8192

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")  # Pillow hands some others to outside programs
_FAINTEST = 8


def read_picture(content: Content) -> Picture:
    return Picture(_pixels(content.data, lambda image: image.convert("RGBA")))


def read_heights(data: bytes) -> Array:
    """From 0 for black to 1 for white. One of 16 bits keeps them all."""
    levels = _pixels(data, lambda image: image.convert("I" if image.mode.startswith("I") else "L"))
    return levels / (255 if levels.dtype == np.uint8 else 65_535)


def _pixels(data: bytes, convert: Callable[[Image.Image], Image.Image]) -> Array:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if max(image.size) > LARGEST_SIDE:
            raise Image.DecompressionBombError
        return np.asarray(convert(ImageOps.exif_transpose(image)))
    except Image.DecompressionBombError:
        raise AssetError(f"It is more than {LARGEST_SIDE} pixels a side.") from None
    except (OSError, ValueError, SyntaxError):
        raise AssetError("It is not a PNG, JPEG, WebP, BMP, GIF or TGA image, or it is damaged.") from None


@dataclass(frozen=True, eq=False)
class Card(Model):
    """A picture in the xy plane, a unit to a pixel, cut down to the part that is not clear."""

    picture: Picture

    def is_clear_at(self, point: Array) -> bool:
        share = (point[:2] - self.vertices[0, :2]) / (self.vertices[2, :2] - self.vertices[0, :2])
        size = np.array(self.picture.size)
        x, y = np.clip((self.paint[0, 4:6] + share * (self.paint[2, 4:6] - self.paint[0, 4:6])) * size, 0, size - 1)
        return bool(self.picture.pixels[int(y), int(x), 3] < _FAINTEST)


def card_of(picture: Picture, anchor: Vec, flips: tuple[bool, bool] = (False, False)) -> Card:
    """`anchor` is the share of its width and height at the origin. It flips within its own frame."""
    key = (anchor, flips)
    if (card := picture.cards.get(key)) is None:
        square, (low, high) = meshes.square(), _inked(picture)
        paint = plain_paint(4)
        paint[:, 4:6] = np.where(square.vertices[:, :2] < 0, low, high) / picture.size
        corners = (np.where(flips, 1 - paint[:, 4:6], paint[:, 4:6]) - anchor) * picture.size
        parts = (np.pad(corners, ((0, 0), (0, 1))), square.normals, square.triangles, paint, (Patch(2, picture),), ())
        card = picture.cards[key] = Card(*parts, picture)
    return card


def _inked(picture: Picture) -> tuple[Array, Array]:
    ink = picture.pixels[..., 3] > 0
    columns, rows = (np.flatnonzero(ink.any(axis=axis)) for axis in (0, 1))
    if not len(rows):
        return np.zeros(2), np.array(picture.size)
    return np.array([columns[0], rows[0]]), np.array([columns[-1], rows[-1]]) + 1
