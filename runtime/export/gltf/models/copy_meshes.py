"""Copies the meshes of a model's glTF file, in the plain forms that every reader takes."""

import numpy as np

from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.primitives import TRIANGLES, Attributes, Primitive, read_primitive
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.copy_materials import MaterialCopier
from diorama.runtime.export.gltf.primitives import unit_vectors
from diorama.runtime.scene.json_text import Json


def copy_mesh(document: GltfDocument, source: GltfFile, materials: MaterialCopier, index: int) -> Json:
    mesh, primitives = source.header["meshes"][index], []
    for number, entry in enumerate(mesh["primitives"]):
        if "POSITION" not in entry["attributes"]:
            continue
        primitive = read_primitive(source, entry, f"meshes[{index}].primitives[{number}]")
        if len(primitive.indices):
            mode = {"mode": entry["mode"]} if entry.get("mode", TRIANGLES) < TRIANGLES else {}
            material = {"material": materials.material(entry.get("material"))}
            primitives.append(_copy_geometry(document, primitive) | mode | material)
    return {key: mesh[key] for key in ("name", "weights", "extras") if key in mesh} | {"primitives": primitives}


def _copy_geometry(document: GltfDocument, primitive: Primitive) -> Json:
    def add(arrays: Attributes) -> Json:
        return {
            name: document.add_attribute(rows, name == "POSITION", "<u2" if name.startswith("JOINTS_") else "<f4")
            for name, rows in arrays.items()
        }

    arrays = _in_range({name: rows.astype(float) for name, rows in primitive.attributes.items()})
    copy: Json = {"attributes": add(arrays), "indices": document.add_indices(primitive.indices)}
    if primitive.targets:
        copy["targets"] = [add({name: rows.astype(float) for name, rows in it.items()}) for it in primitive.targets]
    return copy


def _in_range(arrays: Attributes) -> Attributes:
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
