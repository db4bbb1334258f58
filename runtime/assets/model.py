"""A loaded model, and why one may fail to load."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array
from runtime.scene.files import read_file
from runtime.scene.problems import SceneError


class AssetError(Exception):
    """Its text is a sentence that says why the file can't be used."""


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # rows of sRGB and alpha bytes, from the top


class Patch(NamedTuple):
    """A run of triangles that share a texture."""

    triangles: int
    picture: Picture | None


@dataclass(frozen=True, eq=False)
class Model(Mesh):
    paint: Array  # for each vertex, a linear colour and then u and v
    patches: tuple[Patch, ...]
    lacking: tuple[str, ...]  # textures that could not be read


def read_asset(path: Path) -> bytes:
    try:
        return read_file(path)
    except SceneError as error:
        raise AssetError(error.problems[0].message) from None
