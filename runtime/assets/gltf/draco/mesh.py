"""Decodes the vertices and triangles of one primitive."""

import DracoPy
import numpy as np

from diorama.runtime.assets.gltf.accessors import as_fractions
from diorama.runtime.assets.gltf.draco.size import decoded_numbers
from diorama.runtime.assets.gltf.file import DRACO, GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.limits import Limit
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json


def decompress(file: GltfFile, primitive: Json, label: str) -> tuple[dict[str, Array], Array]:
    """Returns the attributes that are compressed, and three indices for each triangle."""
    extension = primitive["extensions"][DRACO]
    data = file.buffers.view(extension["bufferView"])
    file.budget.spend(Limit.COMPRESSED_BYTES, len(data))
    try:
        file.budget.spend(Limit.NUMBERS, decoded_numbers(bytes(data)))
        mesh = DracoPy.decode(bytes(data))
        decoded = {it["unique_id"]: it["data"] for it in mesh.attributes}
        found = {name: decoded[key] for name, key in extension["attributes"].items() if name in primitive["attributes"]}
        indices = mesh.faces.ravel()
    except (ValueError, LookupError, AttributeError, RuntimeError, MemoryError, DracoPy.FileTypeException):
        raise damaged(f"the Draco data of {label} can't be decoded") from None
    attributes = {}
    for name, rows in found.items():
        if not isinstance(rows, np.ndarray) or rows.ndim != 2:
            raise damaged(f"the Draco data of {label} can't be decoded")
        file.budget.spend(Limit.NUMBERS, rows.size)
        is_normalized = file.header["accessors"][primitive["attributes"][name]].get("normalized")
        attributes[name] = as_fractions(rows) if is_normalized and rows.dtype.kind in "iu" else np.nan_to_num(rows)
    return attributes, indices
