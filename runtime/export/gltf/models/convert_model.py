"""Converts a model as Diorama's loader reads it. That serves OBJ files, and glTF files that can't be copied."""

import numpy as np

from diorama.runtime.assets.model import Model, Submesh
from diorama.runtime.assets.model_parts import only_these_parts
from diorama.runtime.assets.shading import NO_UV_TRANSFORM, TextureMap
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.materials import REPEATING_SAMPLER, SMOOTH_SAMPLER, add_texture, lit_material, png_of
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.export.gltf.primitives import add_geometry
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import numbers
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

_COLOR, _UV, _ROUGHNESS, _METALNESS, _EMISSION = slice(0, 4), slice(4, 6), 6, 7, slice(8, 11)  # of vertex attributes
_MAX_MATERIALS = 64  # a submesh with more colours than this has vertex colours


def convert_model(document: GltfDocument, model: Model, name: str) -> StoredModel:
    """Gives each part a node of its own, in the model's space."""
    pieces = {it.name: piece for it in model.parts if (piece := only_these_parts(model, [it]))}
    losses = [f"needs {excerpt(file, 80)}, which can't be read." for file in model.missing_textures]
    if any(it.shading.roughness_map or it.shading.metalness_map for it in model.submeshes):
        losses.append("has roughness or metalness maps, which are left out.")
    titles = list(pieces) if len(pieces) > 1 else [name]
    return StoredModel(
        roots=list(range(len(pieces))),
        nodes={index: {"name": title, "mesh": index} for index, title in enumerate(titles)},
        meshes={index: convert_mesh(document, it, titles[index]) for index, it in enumerate(pieces.values())},
        losses=losses,
        parts={part: [index] for index, part in enumerate(pieces)},
        plain_parts=pieces.keys() - model.part_matrices.keys(),
    )


def convert_mesh(document: GltfDocument, model: Model, name: str) -> Json:
    runs = np.split(model.triangles, np.cumsum([submesh.triangles for submesh in model.submeshes])[:-1])
    groups = (_primitives(document, model, *it) for it in zip(model.submeshes, runs, strict=True))
    return {"name": name, "primitives": [primitive for group in groups for primitive in group]}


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
    shading = submesh.shading
    if shading.albedo_map:
        material["pbrMetallicRoughness"]["baseColorTexture"] = _texture(document, shading.albedo_map)
    if shading.emission_map:
        material["emissiveTexture"] = _texture(document, shading.emission_map)
    if shading.normal_map:
        material["normalTexture"] = _texture(document, shading.normal_map) | {"scale": shading.normal_scale}
    if shading.alpha_mode != "opaque":
        material["alphaMode"] = shading.alpha_mode.upper()
    return material | {"doubleSided": True}


def _texture(document: GltfDocument, texture_map: TextureMap) -> Json:
    image = texture_map.image
    if (encoded := document.encoded_images.get(image)) is None:
        encoded = document.encoded_images[image] = png_of(image.pixels)
    sampler = SMOOTH_SAMPLER if texture_map.sampler.wrap_u == "clamp" else REPEATING_SAMPLER
    reference = {"index": add_texture(document, encoded, sampler)}
    if texture_map.transform != NO_UV_TRANSFORM:
        (width, _, left), (_, height, top) = texture_map.transform
        document.extend(reference, "KHR_texture_transform", {"offset": [left, top], "scale": [width, height]})
    return reference
