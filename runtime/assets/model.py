"""The data types of loaded models and images, and the error for a file that can't be loaded."""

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
    """A file can't be used. The message is a sentence that says why."""


class Content(NamedTuple):
    data: bytes
    path: Path | None  # none for a data URI


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array  # rows of sRGB and alpha bytes, from the top
    cards: WeakValueDictionary[object, Any] = field(
        default_factory=WeakValueDictionary
    )  # quads and sheets, shared for batching
    halvings: int = 16  # the last mipmap level, beyond which an atlas's tiles would bleed together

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
    """Returns the default attributes for this many vertices.

    Each row holds linear colour and opacity; u, v, roughness and metalness; then emission, and one unused value.
    """
    return np.tile([1.0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0], (vertices, 1))


@dataclass(frozen=True, eq=False)
class Model(Mesh):
    paint: Array  # laid out as in `default_vertex_attributes`
    patches: tuple[Patch, ...]
    lacking: tuple[str, ...]  # textures that could not be read

    @classmethod
    def of(cls, mesh: Mesh, paint: Array, picture: Picture | None = None) -> "Model":
        """Returns a model that has a single submesh."""
        return cls(mesh.vertices, mesh.normals, mesh.triangles, paint, (Patch(len(mesh.triangles), picture),), ())

    @cached_property
    def solid(self) -> Callable[[Vec, bool], Shape | None]:
        """A function that returns the collision shape for a scale, convex or not. Its cache is freed with the model."""
        return lru_cache(maxsize=128)(partial(solids.solid_of, self))

    @cached_property
    def hollowness(self) -> float:
        return solids.hollowness(self)


def read_asset(path: Path) -> bytes:
    try:
        return read_file(path)
    except SceneError as error:
        raise AssetError(error.cause) from None
