"""A loaded model, and why one may fail to load."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from runtime.geometry import solids
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array, Vec
from runtime.geometry.shapes import Shape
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

    @cached_property
    def solid(self) -> Callable[[Vec, bool], Shape | None]:
        """Its collision shape, by scale and whether convex. The cache is its own, so it goes when the model does."""
        return lru_cache(maxsize=128)(partial(solids.solid_of, self))

    @cached_property
    def hollowness(self) -> float:
        return solids.hollowness(self)


def read_asset(path: Path) -> bytes:
    try:
        return read_file(path)
    except SceneError as error:
        raise AssetError(error.problems[0].message) from None
