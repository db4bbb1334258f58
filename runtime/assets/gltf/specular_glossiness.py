"""Converts a KHR_materials_pbrSpecularGlossiness material to colour, metalness and roughness."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from diorama.runtime.assets.gltf.limits import Budget, Limit
from diorama.runtime.assets.gltf.textures import Textures
from diorama.runtime.assets.model import AssetError, ImageData
from diorama.runtime.assets.shading import TextureMap
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_DIELECTRIC = 0.04  # how much a surface that is not metal reflects head-on
_BRIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)
_MAX_CONVERTED_SIZE = 1024
_COST_PER_PIXEL = 12  # converting a pixel takes about as long as decoding this many
_BYTE_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)
_LINEAR_LEVELS = np.where(_BYTE_LEVELS <= 0.04045, _BYTE_LEVELS / 12.92, ((_BYTE_LEVELS + 0.055) / 1.055) ** 2.4)


class MetallicRoughness(NamedTuple):
    color: Array  # with its alpha
    roughness: float
    metalness: float
    albedo_map: TextureMap | None
    finish_map: TextureMap | None  # roughness in green, and metalness in blue


def convert(material: Json, textures: Textures, budget: Budget) -> MetallicRoughness:
    diffuse = np.clip(np.array(material.get("diffuseFactor", (1, 1, 1, 1)), float), 0, 1).astype(np.float32)
    specular = np.clip(np.array(material.get("specularFactor", (1, 1, 1)), float), 0, 1).astype(np.float32)
    glossiness = min(max(material.get("glossinessFactor", 1), 0), 1)
    diffuse_map = textures.map_of(material.get("diffuseTexture"))
    if specular_map := textures.map_of(material.get("specularGlossinessTexture")):
        widths, heights = zip(*(it.image.size for it in (diffuse_map, specular_map) if it), strict=True)
        size = min(max(widths), _MAX_CONVERTED_SIZE), min(max(heights), _MAX_CONVERTED_SIZE)
        try:
            budget.spend(Limit.PIXELS, _COST_PER_PIXEL * size[0] * size[1])
        except AssetError as error:
            textures.errors[f"textures[{material['specularGlossinessTexture']['index']}]"] = str(error)
            specular_map = None
    if not specular_map:
        if "specularGlossinessTexture" in material:  # the factors alone would make it a mirror
            specular, glossiness = np.minimum(specular, _DIELECTRIC), min(glossiness, 0.5)
        color, metalness = _color_and_metalness(diffuse[:3], specular)
        return MetallicRoughness(np.append(color, diffuse[3]), 1 - glossiness, float(metalness), diffuse_map, None)

    speculars = _resized(specular_map.image, size)
    diffuses = _resized(diffuse_map.image, size) if diffuse_map else np.full_like(speculars, 255)
    colors, metalnesses = _color_and_metalness(
        _LINEAR_LEVELS[diffuses[..., :3]] * diffuse[:3], _LINEAR_LEVELS[speculars[..., :3]] * specular
    )
    encoded = np.where(colors <= 0.0031308, colors * 12.92, 1.055 * colors ** (1 / 2.4) - 0.055)
    albedo = np.dstack([np.rint(encoded * 255), diffuses[..., 3]]).astype(np.uint8)
    finish = np.full_like(albedo, 255)
    finish[..., 1], finish[..., 2] = np.rint(255 - speculars[..., 3] * glossiness), np.rint(metalnesses * 255)
    albedo_map = (diffuse_map or specular_map)._replace(image=ImageData(albedo))
    return MetallicRoughness(
        np.array([1, 1, 1, diffuse[3]]), 1, 1, albedo_map, specular_map._replace(image=ImageData(finish))
    )


def _color_and_metalness(diffuse: Array, specular: Array) -> tuple[Array, Array]:
    """Solves for the metalness that gives the same brightness of diffuse and of specular light. Colours are linear."""
    diffuse = diffuse * (1 - specular.max(axis=-1, keepdims=True)) / (1 - _DIELECTRIC)
    diffuse_level, specular_level = (np.sqrt(it**2 @ _BRIGHTNESS) for it in (diffuse, specular))
    linear = diffuse_level + specular_level - 2 * _DIELECTRIC
    root = np.sqrt(np.maximum(linear**2 - 4 * _DIELECTRIC * (_DIELECTRIC - specular_level), 0))
    metalness = np.where(specular_level <= _DIELECTRIC, 0, np.clip((root - linear) / (2 * _DIELECTRIC), 0, 1))
    metal = metalness[..., None]
    from_diffuse = diffuse / np.maximum(1 - metal, 1e-4)
    from_specular = (specular - _DIELECTRIC * (1 - metal)) / np.maximum(metal, 1e-4)
    return np.clip(from_diffuse + (from_specular - from_diffuse) * metal**2, 0, 1), metalness


def _resized(image: ImageData, size: tuple[int, int]) -> Array:
    bands = Image.fromarray(image.pixels).split()  # together, their colours would be weighted by alpha
    return np.asarray(Image.merge("RGBA", [band.resize(size, Image.Resampling.BILINEAR) for band in bands]))
