"""Reads a panorama of the sky, and works out the light that it gives.

The image is equirectangular, and lies as it does in Godot: its left edge is toward −z, and its middle toward +z.
"""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.memory import asset_memory
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.assets.radiance import is_radiance, read_radiance
from diorama.runtime.geometry.rotations import Array

_REFLECTION_WIDTHS = (512, 256, 128, 64, 32, 16, 8)  # sky_light.glsl picks among them by roughness
_BLURRED_WIDTH = 64  # levels up to this width are blurred on the sphere; wider ones are only scaled down
_MAX_LIGHT = 16.0  # a photographed sun would otherwise light everything, and cast no shadow


@dataclass(frozen=True, eq=False)
class Panorama:
    pixels: Array  # rows from the top: of sRGB bytes, or of linear floats if it is HDR
    reflections: tuple[Array, ...]  # linear mipmap levels, each more blurred than the last
    irradiance: Array  # a colour for each of `_harmonic_terms`; their sum is what a white matte surface shows

    @property
    def is_hdr(self) -> bool:
        return self.pixels.dtype != np.uint8

    @property
    def horizon(self) -> Array:
        """The mean linear colour of the horizon."""
        level = self.reflections[2]
        return np.asarray(level[len(level) // 2 - 1 : len(level) // 2 + 1].mean(axis=(0, 1)), float)

    def light_on(self, normals: Array) -> Array:
        return np.maximum(_harmonic_terms(normals) @ self.irradiance, 0)


def has_panorama_shape(width: int, height: int) -> bool:
    return abs(width / height - 2) <= 0.1


def read_panorama(content: AssetContent) -> Panorama:
    """Raises AssetError."""
    widest = _REFLECTION_WIDTHS[0]
    if is_radiance(content.data):
        pixels = read_radiance(content.data)
        light = np.minimum(_resized(pixels, widest), _MAX_LIGHT)
    else:
        pixels = np.ascontiguousarray(read_image(content).pixels[..., :3])
        encoded = np.asarray(Image.fromarray(pixels).resize((widest, widest // 2), Image.Resampling.BILINEAR)) / 255
        light = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    small = _resized(light, _BLURRED_WIDTH)
    levels = [_resized(light, it) if it > _BLURRED_WIDTH else _blurred(small, it) for it in _REFLECTION_WIDTHS]
    return asset_memory.reserve(2 * pixels.nbytes).keep_with(Panorama(pixels, tuple(levels), _irradiance(small)))


def _resized(light: Array, width: int) -> Array:
    channels = (Image.fromarray(light[..., index].astype(np.float32)) for index in range(3))
    return np.stack([np.asarray(it.resize((width, width // 2), Image.Resampling.BILINEAR)) for it in channels], axis=-1)


def _texels(width: int) -> tuple[Array, Array]:
    """Returns the direction of each texel of a panorama, row by row, and its share of the sphere."""
    down, around = (np.indices((width // 2, width)).reshape(2, -1) + 0.5) * math.tau / width
    directions = np.column_stack([np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)])
    return directions, np.sin(down) / np.sin(down).sum()


def _blurred(light: Array, width: int) -> Array:
    """Returns the panorama at this width, blurred by about one of its texels."""
    sources, shares = _texels(light.shape[1])
    weights = np.exp((_texels(width)[0] @ sources.T - 1) * (width / math.tau / 0.7) ** 2) * shares
    blurred = weights @ light.reshape(-1, 3) / weights.sum(axis=1, keepdims=True)
    return np.asarray(blurred, np.float32).reshape(width // 2, width, 3)


def _harmonic_terms(directions: Array) -> Array:
    """Returns the first nine spherical harmonics of each direction, without their constant factors."""
    x, y, z = directions.T
    return np.column_stack([np.ones_like(x), x, y, z, x * y, y * z, x * z, 3 * z * z - 1, x * x - y * y])


def _irradiance(light: Array) -> Array:
    """Projects the light onto the harmonics, and weakens each band as a matte surface does."""
    directions, shares = _texels(light.shape[1])
    terms = _harmonic_terms(directions)
    coefficients = (terms.T * shares) @ light.reshape(-1, 3) / (shares @ terms**2)[:, None]
    return np.asarray(coefficients * np.repeat([1, 2 / 3, 1 / 4], [1, 3, 5])[:, None])
