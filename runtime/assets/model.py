"""The data types of loaded models and images, and the error for a file that can't be loaded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from diorama.runtime.assets.shading import Shading
from diorama.runtime.geometry import mesh_colliders
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.problems import SceneError


class AssetError(Exception):
    """A file can't be used. The message is a sentence that says why."""


class AssetContent(NamedTuple):
    data: bytes
    path: Path | None  # none for a data URI


@dataclass(frozen=True, eq=False)
class ImageData:
    pixels: Array  # rows of sRGB and alpha bytes, from the top
    # Quads and sheets, shared for batching.
    derived_cache: WeakValueDictionary[object, Any] = field(default_factory=WeakValueDictionary)
    max_mip_level: int = 16  # the last mipmap level, beyond which an atlas's tiles would bleed together
    warnings: tuple[str, ...] = ()  # sentences on what its file holds that is not drawn as it was meant
    repeats: bool = False  # in 2D, whether it goes on past its edges
    source: Path | str = ""  # of a material's image: the file that holds these pixels, or else a name for one

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


class Submesh(NamedTuple):
    """A run of triangles that share their shading."""

    triangles: int
    shading: Shading

    @classmethod
    def of_image(cls, triangles: int, image: ImageData | None) -> "Submesh":
        return cls(triangles, Shading.of_image(image))

    @property
    def albedo_texture(self) -> ImageData | None:
        return self.shading.albedo_map.image if self.shading.albedo_map else None

    @property
    def is_transparent(self) -> bool:
        return self.shading.alpha_mode == "blend"


def default_vertex_attributes(vertices: int) -> Array:
    """Returns the default attributes for this many vertices.

    Each row holds linear colour and opacity; u, v, roughness and metalness; then emission, and one unused value.
    """
    return np.tile([1.0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0], (vertices, 1))


@dataclass(frozen=True, eq=False)
class Model(Mesh):
    vertex_attributes: Array  # laid out as in `default_vertex_attributes`
    submeshes: tuple[Submesh, ...]
    missing_textures: tuple[str, ...]  # textures that could not be read
    second_uvs: Array | None = field(default=None, kw_only=True)

    @classmethod
    def from_mesh(cls, mesh: Mesh, paint: Array, image: ImageData | None = None) -> "Model":
        """Returns a model that has a single submesh."""
        return cls(
            mesh.vertices, mesh.normals, mesh.triangles, paint, (Submesh.of_image(len(mesh.triangles), image),), ()
        )

    @cached_property
    def collision_shape(self) -> Callable[[Vec, bool], Shape | None]:
        """A function that returns the collision shape for a scale, convex or not. Its cache is freed with the model."""
        return lru_cache(maxsize=128)(partial(mesh_colliders.shape_from_mesh, self))

    @cached_property
    def concavity(self) -> float:
        return mesh_colliders.concavity(self)


def read_asset(path: Path) -> bytes:
    try:
        return read_file(path)
    except SceneError as error:
        raise AssetError(error.cause) from None
