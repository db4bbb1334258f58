"""Converts a model as Diorama's loader reads it. That serves OBJ files, and glTF files that can't be copied."""

import numpy as np

from diorama.runtime.assets.model import Model, Submesh
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.materials import REPEATING_SAMPLER, add_texture, lit_material, png_of
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.export.gltf.primitives import add_geometry
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import numbers
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

_COLOR, _UV, _ROUGHNESS, _METALNESS, _EMISSION = slice(0, 4), slice(4, 6), 6, 7, slice(8, 11)  # of vertex attributes
_MAX_MATERIALS = 64  # a submesh with more colours than this has vertex colours


def convert_model(document: GltfDocument, model: Model, name: str) -> StoredModel:
    primitives = []
    runs = np.split(model.triangles, np.cumsum([submesh.triangles for submesh in model.submeshes])[:-1])
    for submesh, triangles in zip(model.submeshes, runs, strict=True):
        primitives += _primitives(document, model, submesh, triangles)
    return StoredModel(
        roots=[0],
        nodes={0: {"name": name, "mesh": 0}},
        meshes={0: {"name": name, "primitives": primitives}},
        losses=[f"needs {excerpt(file, 80)}, which can't be read." for file in model.missing_textures],
    )


def _primitives(document: GltfDocument, model: Model, submesh: Submesh, triangles: Array) -> list[Json]:
    """Returns a primitive for each material. The loader has moved the materials' values into the vertices."""
    colors = model.vertex_attributes[triangles, _COLOR]
    has_colors = (colors != colors[:, :1]).any() or len(np.unique(colors[:, 0], axis=0)) > _MAX_MATERIALS
    finishes = model.vertex_attributes[triangles[:, 0]]
    finishes[:, _UV] = 0
    if has_colors:
        finishes[:, _COLOR] = 1
    distinct, groups = np.unique(finishes, axis=0, return_inverse=True)
    primitives = []
    for group, finish in enumerate(distinct):
        used, corners = np.unique(triangles[groups.ravel() == group], return_inverse=True)
        attributes = model.vertex_attributes[used]
        geometry = add_geometry(
            document,
            model.vertices[used],
            corners,
            model.normals[used],
            attributes[:, _COLOR] if has_colors else None,
            attributes[:, _UV] if any(submesh.shading.maps) else None,
        )
        named = {"name": "Vertex colours"} if has_colors else {}
        primitives.append(geometry | {"material": _material(document, submesh, finish) | named})
    return primitives


def _material(document: GltfDocument, submesh: Submesh, finish: Array) -> Json:
    values = {
        "color": numbers(finish[_COLOR]),
        "emission": numbers(finish[_EMISSION]),
        "roughness": numbers(finish[_ROUGHNESS]),
        "metalness": numbers(finish[_METALNESS]),
    }
    material = lit_material(document, values)
    if image := submesh.albedo_texture:
        texture = add_texture(document, png_of(image.pixels), REPEATING_SAMPLER)
        material["pbrMetallicRoughness"]["baseColorTexture"] = {"index": texture}
        if image.pixels[..., 3].min() < 255:
            material["alphaMode"] = "MASK"
    if emission := submesh.shading.emission_map:
        material["emissiveTexture"] = {"index": add_texture(document, png_of(emission.image.pixels), REPEATING_SAMPLER)}
    return material | {"doubleSided": True} | ({"alphaMode": "BLEND"} if submesh.is_transparent else {})
