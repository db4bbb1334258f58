"""Loaded models and pictures, and why one may fail to load."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from runtime.geometry import solids
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array, Vec
from runtime.geometry.shapes import Shape
from runtime.scene.files import read_file
from runtime.scene.problems import SceneError


class AssetError(Exception):
    """Its text is a sentence that says why the file can't be used."""


class Content(NamedTuple):
    data: bytes
    path: Path | None  # none for a data URI


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # rows of sRGB and alpha bytes, from the top
    cards: WeakValueDictionary[object, Any] = field(default_factory=WeakValueDictionary)  # shared, so that they batch
    halvings: int = 16  # how often it may be halved for drawing small, before its parts would run together

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


class Patch(NamedTuple):
    """A run of triangles that share their textures."""

    triangles: int
    picture: Picture | None
    glow: Picture | None = None
    blends: bool = False


def plain_paint(vertices: int) -> Array:
    """A row for each vertex: linear colour and opacity; u, v, roughness and metalness; then glow, and a spare."""
    return np.tile([1.0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0], (vertices, 1))


@dataclass(frozen=True, eq=False)
class Model(Mesh):
    paint: Array  # as `plain_paint` lays it out
    patches: tuple[Patch, ...]
    lacking: tuple[str, ...]  # textures that could not be read

    @classmethod
    def of(cls, mesh: Mesh, paint: Array, picture: Picture | None = None) -> "Model":
        """All in one patch."""
        return cls(mesh.vertices, mesh.normals, mesh.triangles, paint, (Patch(len(mesh.triangles), picture),), ())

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
        raise AssetError(error.cause) from None
