"""Finds the files that an asset depends on: a model's buffers and textures, or a tile set's or material's images."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from diorama.runtime.assets.gltf.header import read_header
from diorama.runtime.assets.material_format import MAP_KEYS
from diorama.runtime.assets.model import AssetError, read_asset
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, file_values
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import Address, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.project_file import project_urls
from diorama.runtime.scene.urls import is_local_url, resolve_url

MODEL_SUFFIXES = (".glb", ".gltf", ".vrm", ".obj")
ASEPRITE_SUFFIXES = (".aseprite", ".ase")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tga", *ASEPRITE_SUFFIXES)


def dependency_names(model: Path) -> list[str]:
    """Returns the paths as the model writes them, relative to its folder. A damaged model has none."""
    try:
        if model.suffix.lower() == ".json":
            return list(dict.fromkeys(url for _, url in json_asset_urls(json.loads(read_asset(model)))))
        if model.suffix.lower() == ".obj":
            return _obj_names(model)
        header = read_header(read_asset(model)) if model.suffix.lower() in MODEL_SUFFIXES else {}
        uris = [entry.get("uri", "data:") for kind in ("buffers", "images") for entry in header.get(kind, ())]
        return [unquote(uri) for uri in uris if not uri.startswith("data:")]
    except (AssetError, ValueError, AttributeError, TypeError, RecursionError):
        return []


def dependency_paths(model: Path) -> list[Path]:
    return [path for name in dependency_names(model) if (path := resolve_url(name, model.parent))]


def dependency_places(model: Path) -> list[Path]:
    """Returns the files that a model needs and has, under the paths by which it names them, with no link followed.

    A copy of the model finds them only in the same places relative to it.
    """
    places = []
    for name in dependency_names(model):
        if (file := resolve_url(name, model.parent)) and is_file(file):
            place = Path(os.path.normpath(model.parent / name.replace("\\", "/")))
            places.append(place if Path(os.path.realpath(place)) == file else file)
    return places


def json_asset_urls(data: Json) -> Iterator[tuple[Address, str]]:
    """Yields each local file that a material, a tile set or a project names, with its address."""
    found: list[tuple[Address, Json]] = []
    if (kind := value_at(data, ("type",))) == "material":
        found = [((key,), data.get(key)) for key in MAP_KEYS]
    elif kind == "project":
        found += project_urls(data)
    elif kind == "tileSet":
        tiles = data["tiles"] if isinstance(data.get("tiles"), dict) else {}
        for at in ((), *(("tiles", key) for key in tiles)):
            found.append(((*at, "texture"), value_at(data, (*at, "texture"))))
            found += file_values(value_at(data, (*at, CUSTOM_PROPERTIES)), (*at, CUSTOM_PROPERTIES))
    yield from ((address, url) for address, url in found if is_local_url(url))


def _obj_names(model: Path) -> list[str]:
    from diorama.runtime.assets.obj import mtl, text  # few scenes need them

    return mtl.MaterialLibraries(text.plain_lines(read_asset(model)), model.parent).file_names
