"""The data types of loaded models and images, and the error for a file that can't be loaded."""

from collections.abc import Callable, Iterable, Mapping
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


class ModelPart(NamedTuple):
    """A glTF node that has a mesh, or an OBJ object or group."""

    name: str  # unique in its model
    parent: str | None  # the nearest part above it
    ranges: tuple[range, ...]  # of the model's triangles; each lies within one submesh


def unique_names(names: Iterable[str]) -> list[str]:
    """Returns the names with each repeat numbered, as in Rock, Rock_2 and Rock_3. A name that is alone is kept."""
    wanted = list(names)
    taken, last_numbers, unique = set(wanted), dict[str, int](), []
    for name in wanted:
        number = last_numbers.get(name, 0) + 1
        while number > 1 and f"{name}_{number}" in taken:
            number += 1
        last_numbers[name] = number
        unique.append(f"{name}_{number}" if number > 1 else name)
        taken.add(unique[-1])
    return unique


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
    parts: tuple[ModelPart, ...] = field(default=(), kw_only=True)  # each comes after its parent
    # The matrix from each part's own space to the model's, where the two differ.
    part_matrices: Mapping[str, Array] = field(default_factory=dict, kw_only=True)
    texture_errors: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # why each texture is missing
    # What else its file holds that is not drawn. Each completes a sentence that starts with the file's name.
    warnings: tuple[str, ...] = field(default=(), kw_only=True)

    @classmethod
    def from_mesh(cls, mesh: Mesh, paint: Array, image: ImageData | None = None) -> "Model":
        """Returns a model that has a single submesh."""
        return cls(
            mesh.vertices, mesh.normals, mesh.triangles, paint, (Submesh.of_image(len(mesh.triangles), image),), ()
        )

    @cached_property
    def parts_by_name(self) -> dict[str, ModelPart]:
        return {part.name: part for part in self.parts}

    @cached_property
    def derived_cache(self) -> WeakValueDictionary[object, Any]:
        """The models that are made from its parts, shared for batching."""
        return WeakValueDictionary()

    @cached_property
    def collision_shape(self) -> Callable[[Vec, bool], Shape | None]:
        """A function that returns the collision shape for a scale, convex or not. Its cache is freed with the model."""
        return lru_cache(maxsize=128)(partial(mesh_colliders.shape_from_mesh, self))

    @cached_property
    def min_roughness(self) -> float:
        return float(self.vertex_attributes[:, 6].min(initial=1))

    @cached_property
    def peak_emission(self) -> float:
        return float(self.vertex_attributes[:, 8:11].max(initial=0))

    @cached_property
    def submesh_centres(self) -> Array:
        """The middle of the box around each submesh."""
        runs = np.split(self.triangles, np.cumsum([it.triangles for it in self.submeshes])[:-1])
        corners = (self.vertices[run.ravel()] if len(run) else np.zeros((1, 3)) for run in runs)
        return np.array([(it.min(axis=0) + it.max(axis=0)) / 2 for it in corners])

    @cached_property
    def concavity(self) -> float:
        return mesh_colliders.concavity(self)


def read_asset(path: Path) -> bytes:
    try:
        return read_file(path)
    except SceneError as error:
        raise AssetError(error.cause) from None
