"""Images that are made from another. Each is shared while it is in use, so that its users batch together."""

from collections.abc import Callable

import numpy as np

from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.scene.colors import parse_color

Region = tuple[int, int, int, int]  # x, y, width and height, in pixels


def region_within(image: ImageData, region: Vec) -> Region:
    """Returns the whole pixels of a region that lie in the image, at least one. An empty region is the whole image."""
    if not region:
        return (0, 0, *image.size)
    low = np.clip(np.round(region[:2]), 0, np.subtract(image.size, 1))
    high = np.clip(np.round(np.add(region[:2], region[2:])), low + 1, image.size)
    x, y, width, height = map(int, (*low, *(high - low)))
    return x, y, width, height


def cropped(image: ImageData, region: Vec) -> ImageData:
    """Returns a region as an image of its own, so that no filter or mipmap can reach the pixels around it."""
    x, y, width, height = inside = region_within(image, region)
    if (width, height) == image.size:
        return image
    return _shared(image, ("region", inside), lambda: ImageData(image.pixels[y : y + height, x : x + width].copy()))


def with_transparent_color(image: ImageData, color: str) -> ImageData:
    """Returns the image with each pixel of exactly this colour made transparent. An empty colour changes nothing."""
    if not color:
        return image
    rgb = tuple(round(part * 255) for part in parse_color(color)[:3])
    return _shared(image, ("transparent", rgb), lambda: ImageData(_without_color(image.pixels, rgb)))


def repeating(image: ImageData) -> ImageData:
    return _shared(image, "repeating", lambda: ImageData(image.pixels, repeats=True))


def _without_color(pixels: Array, rgb: tuple[int, ...]) -> Array:
    return np.where((pixels[..., :3] == rgb).all(axis=-1, keepdims=True), np.uint8(0), pixels)


def _shared(image: ImageData, key: object, make: Callable[[], ImageData]) -> ImageData:
    if (derived := image.derived_cache.get(key)) is None:
        derived = image.derived_cache[key] = make()
    return derived
