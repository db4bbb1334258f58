"""Copies the meshes of a model's glTF file, in the plain forms that every reader takes."""

import numpy as np

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.copy_materials import MaterialCopier
from diorama.runtime.export.gltf.models.source_file import SourceFile
from diorama.runtime.export.gltf.primitives import unit_vectors
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_TRIANGLES, _TRIANGLE_STRIP, _TRIANGLE_FAN = 4, 5, 6


def copy_mesh(document: GltfDocument, source: SourceFile, materials: MaterialCopier, index: int) -> Json:
    mesh = source.header["meshes"][index]
    primitives = [
        _copy_geometry(document, source, it) | {"material": materials.material(it.get("material"))}
        for it in mesh["primitives"]
    ]
    return {key: mesh[key] for key in ("name", "weights", "extras") if key in mesh} | {"primitives": primitives}


def _copy_geometry(document: GltfDocument, source: SourceFile, primitive: Json) -> Json:
    def add(arrays: dict[str, Array]) -> Json:
        return {
            name: document.add_attribute(rows, name == "POSITION", "<u2" if name.startswith("JOINTS_") else "<f4")
            for name, rows in arrays.items()
        }

    def read(attributes: Json) -> dict[str, Array]:
        return {name: source.accessor(index).astype(float) for name, index in attributes.items()}

    arrays = _in_range(read(primitive["attributes"]))
    indices = (
        source.accessor(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(len(arrays["POSITION"]))
    )
    mode = primitive.get("mode", _TRIANGLES)
    copy = {"attributes": add(arrays), "indices": document.add_indices(_as_list(indices, mode))}
    if mode < _TRIANGLES:  # points or lines
        copy["mode"] = mode
    if targets := primitive.get("targets"):
        copy["targets"] = [add(read(target)) for target in targets]
    return copy


def _in_range(arrays: dict[str, Array]) -> dict[str, Array]:
    """Mends the values that glTF limits, which quantized data only comes near."""
    total_weight = sum(rows.sum(axis=1, keepdims=True) for name, rows in arrays.items() if name.startswith("WEIGHTS_"))
    for name, rows in arrays.items():
        if name in ("NORMAL", "TANGENT"):
            rows[:, :3] = unit_vectors(rows[:, :3])
            rows[:, 3:] = np.where(rows[:, 3:] < 0, -1, 1)
        elif name.startswith("COLOR_"):
            rows.clip(0, 1, out=rows)
        elif name.startswith("WEIGHTS_"):
            rows /= np.maximum(total_weight, 1e-9)
    return arrays


def _as_list(indices: Array, mode: int) -> Array:
    """Turns a strip or a fan into separate triangles."""
    if mode == _TRIANGLE_FAN:
        return np.column_stack([indices[1:-1], indices[2:], np.full(len(indices) - 2, indices[0])])
    if mode == _TRIANGLE_STRIP:
        triangles = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
        triangles[1::2] = triangles[1::2, [0, 2, 1]]
        return triangles
    return indices
