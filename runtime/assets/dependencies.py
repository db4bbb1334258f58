"""Finds the files that an asset depends on: a model's buffers and textures, or a tile set's or material's images."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

from diorama.runtime.assets.gltf.header import read_header
from diorama.runtime.assets.material_format import MAP_KEYS
from diorama.runtime.assets.model import AssetError, read_asset
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, file_values
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import is_local_url, resolve_url

MODEL_SUFFIXES = (".glb", ".gltf", ".vrm", ".obj")
ASEPRITE_SUFFIXES = (".aseprite", ".ase")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tga", *ASEPRITE_SUFFIXES)


def dependency_names(model: Path) -> list[str]:
    """Returns the paths as the model writes them, relative to its folder. A damaged model has none."""
    try:
        if model.suffix.lower() == ".json":
            data = json.loads(read_asset(model))
            return _material_names(data) if data.get("type") == "material" else _tile_set_names(data)
        if model.suffix.lower() == ".obj":
            libraries = _obj_statements(model, "mtllib")
            return libraries + [it for name in libraries for it in _obj_statements(model.parent / name, "map_Kd")]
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


def _material_names(data: Json) -> list[str]:
    return list(dict.fromkeys(data[key] for key in MAP_KEYS if is_local_url(data.get(key))))


def _tile_set_names(data: Json) -> list[str]:
    if data.get("type") != "tileSet":
        return []
    names = []
    for holder in (data, *data.get("tiles", {}).values()):
        names.append(holder.get("texture"))
        names += [name for _, name in file_values(holder.get(CUSTOM_PROPERTIES), ())]
    return [name for name in dict.fromkeys(names) if isinstance(name, str) and name and not name.startswith("data:")]


def _obj_statements(file: Path, keyword: str) -> list[str]:
    try:
        found = re.findall(rf"(?im)^[ \t]*{keyword}[ \t]+(.+?)[ \t\r]*$".encode(), read_asset(file))
    except AssetError:
        return []
    return [name.decode(errors="replace").replace("\\", "/") for name in found]
