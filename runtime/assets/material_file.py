"""Reads `.material.json` files and their images."""

import math
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image

from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.json_asset import checked_values, parse_asset
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.material_format import (
    MAP_KEYS,
    MATERIAL_FILE,
    MATERIAL_HEADER,
    MATERIAL_SUFFIX,
    is_material,
)
from diorama.runtime.assets.memory import asset_memory, texture_bytes
from diorama.runtime.assets.model import AssetContent, AssetError, ImageData
from diorama.runtime.assets.prototype_grids import BUILT_IN_SCHEME, GRID_IMAGE, GRID_MATERIALS, grid_image
from diorama.runtime.assets.shading import AlphaMode, Sampler, Shading, TextureMap, UvTransform
from diorama.runtime.assets.stored_images import texture_image
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.files import FileStamp, file_stamp
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.urls import resolve_url

_ALPHA_MODES: dict[str, AlphaMode] = {"opaque": "opaque", "cutout": "mask", "blend": "blend"}

# Materials that name one image share it, and one that is read again after an edit does not decode it again.
_images: WeakValueDictionary[tuple[Path, FileStamp], ImageData] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Material:
    values: Values  # every key of the format, which includes every key of a node's own `material`
    shading: Shading  # fixed to the world
    images: dict[str, ImageData]  # those that could be read, as their files have them, by key
    warnings: tuple[str, ...]

    @cached_property
    def local_shading(self) -> Shading:
        """The shading that moves with its node."""
        return replace(self.shading, uv_mapping="local") if any(self.shading.maps) else self.shading


def read_material(content: AssetContent) -> Material:
    path = content.path or Path("material")
    return material_from_json(parse_asset(content), path.parent, material_name(path))


def material_name(file: Path) -> str:
    return (file.name[: -len(MATERIAL_SUFFIX)] if is_material(file) else file.stem) or "material"


@cache
def grid_material(url: str) -> Material:
    """`url` is a key of `GRID_MATERIALS`."""
    return material_from_json(MATERIAL_HEADER | GRID_MATERIALS[url], Path(), url.removeprefix(BUILT_IN_SCHEME))


def material_from_json(data: Json, folder: Path, name: str = "") -> Material:
    """Paths start from `folder`. Raises AssetError. An image that can't be read is only a warning."""
    values, warnings = checked_values(MATERIAL_FILE, data, "material")
    images: dict[str, ImageData] = {}
    for key in filter(values.get, MAP_KEYS):
        try:
            images[key] = shared_image(resolve_url(values[key], folder) or values[key])
        except AssetError as error:
            warnings.append(f"Its image {excerpt(values[key], 80)} can't be used. {error}")
    return Material(values, _shading(values, dict(images), name), images, tuple(warnings))


def shared_image(source: Path | str) -> ImageData:
    """Raises AssetError."""
    if source == GRID_IMAGE:
        return grid_image()
    if not isinstance(source, Path):
        return read_image(fetch_asset(source))
    key = (source, file_stamp(source))
    if (image := _images.get(key)) is None:
        image = texture_image(read_image(fetch_asset(source)).pixels, source)
        image = _images.setdefault(key, asset_memory.reserve(texture_bytes(image.size)).keep_with(image))
    return image


def _shading(values: Values, images: dict[str, ImageData], name: str) -> Shading:
    if "opacityTexture" in images and values["alphaMode"] != "opaque":
        images["texture"] = _with_alpha(images.get("texture"), images["opacityTexture"])
    if "normalTexture" in images and values["normalFormat"] == "directx":
        images["normalTexture"] = _with_green_inverted(images["normalTexture"])
    sampler, transform = Sampler(is_nearest=values["pixelArt"]), _uv_transform(values)
    maps = {key: TextureMap(image, sampler, transform=transform) for key, image in images.items()}
    return Shading(
        maps.get("texture"),
        maps.get("emissiveTexture"),
        maps.get("normalTexture"),
        maps.get("roughnessTexture"),
        maps.get("metalnessTexture"),
        maps.get("occlusionTexture"),
        normal_scale=values["normalStrength"],
        alpha_mode=_ALPHA_MODES[values["alphaMode"]],
        alpha_cutoff=values["alphaCutoff"],
        is_double_sided=values["doubleSided"],
        uv_mapping="world" if maps else "uv",
        name=name,
    )


def _uv_transform(values: Values) -> UvTransform:
    """Returns the transform from metres on a face, rightward and downward, to UVs."""
    angle = math.radians(values["rotation"])
    (width, height), (right, up) = values["tileSize"], values["offset"]
    u = (math.cos(angle) / width, -math.sin(angle) / width)
    v = (math.sin(angle) / height, math.cos(angle) / height)
    return (*u, up * u[1] - right * u[0]), (*v, up * v[1] - right * v[0])


def _with_green_inverted(image: ImageData) -> ImageData:
    if (inverted := image.derived_cache.get("green inverted")) is None:
        pixels = image.pixels ^ np.array([0, 255, 0, 0], np.uint8)
        inverted = image.derived_cache["green inverted"] = ImageData(pixels, source=f"{Path(image.source).stem}_gl")
    return inverted


def _with_alpha(color: ImageData | None, opacity: ImageData) -> ImageData:
    if (merged := opacity.derived_cache.get(("alpha of", color))) is None:
        pixels = color.pixels.copy() if color else np.full_like(opacity.pixels, 255)
        pixels[..., 3] = Image.fromarray(opacity.pixels[..., 0]).resize((color or opacity).size)
        merged = opacity.derived_cache["alpha of", color] = ImageData(
            pixels, source=Path((color or opacity).source).stem
        )
    return merged
