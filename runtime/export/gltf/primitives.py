"""Adds the geometry of glTF mesh primitives to a document."""

import numpy as np

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.scene.json_text import Json


def add_geometry(
    document: GltfDocument,
    vertices: Array,
    triangles: Array,
    normals: Array | None = None,
    colors: Array | None = None,
    uvs: Array | None = None,
    tangents: Array | None = None,
) -> Json:
    """Returns a primitive that has no material yet."""
    attributes = {"POSITION": document.add_attribute(vertices, has_bounds=True)}
    if normals is not None:
        attributes["NORMAL"] = document.add_attribute(unit_vectors(normals))
    if uvs is not None:
        attributes["TEXCOORD_0"] = document.add_attribute(uvs)
    if tangents is not None:
        attributes["TANGENT"] = document.add_attribute(np.hstack([unit_vectors(tangents[:, :3]), tangents[:, 3:]]))
    if colors is not None:
        attributes["COLOR_0"] = document.add_attribute(np.clip(colors, 0, 1))
    return {"attributes": attributes, "indices": document.add_indices(triangles)}


def add_mesh(document: GltfDocument, geometry: Json, material: int) -> int:
    return document.add_once("meshes", {"primitives": [geometry | {"material": material}]})


def unit_vectors(vectors: Array) -> Array:
    """Returns normals or tangents as glTF demands them. One of no length, as a sliver has, points up."""
    return np.where(np.linalg.norm(vectors, axis=1, keepdims=True) > 1e-9, normalized(vectors), (0, 1, 0))
