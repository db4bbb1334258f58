"""Reads the vertices, indices and morph targets of a glTF primitive."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.gltf.file import DRACO, GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.limits import Limit
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

TRIANGLES, _TRIANGLE_FAN = 4, 6  # 5 is a strip, and the modes below 4 are points and lines
_WIDTHS = {
    "POSITION": (3,),
    "NORMAL": (3,),
    "TANGENT": (3, 4),
    "TEXCOORD": (2,),
    "COLOR": (3, 4),
    "JOINTS": (4,),
    "WEIGHTS": (4,),
}

Attributes = dict[str, Array]


class Primitive(NamedTuple):
    """Its arrays may be shared, and must not be changed."""

    attributes: Attributes
    indices: Array  # three for each triangle, whatever the mode was; points and lines keep theirs
    targets: list[Attributes]

    def of_vertices(self, chosen: Array, indices: Array) -> "Primitive":
        def take(arrays: Attributes) -> Attributes:
            return {name: rows[chosen] for name, rows in arrays.items()}

        return Primitive(take(self.attributes), indices, list(map(take, self.targets)))


def has_triangles(primitive: Json) -> bool:
    return primitive.get("mode", TRIANGLES) >= TRIANGLES and "POSITION" in primitive["attributes"]


def declared_size(file: GltfFile, primitive: Json) -> tuple[int, int]:
    """Returns the most vertices and triangles that a primitive is drawn with, without reading any data."""
    accessors = file.header["accessors"]
    vertices = accessors[primitive["attributes"]["POSITION"]]["count"]
    indices = accessors[primitive["indices"]]["count"] if "indices" in primitive else vertices
    triangles = indices // 3 if primitive.get("mode", TRIANGLES) == TRIANGLES else max(indices - 2, 0)
    return (min(vertices, indices) if "NORMAL" in primitive["attributes"] else 3 * triangles), triangles


def read_primitive(file: GltfFile, primitive: Json, label: str) -> Primitive:
    """Returns a primitive that has positions, with only the vertices that it uses."""
    attributes, indices, mode = _read_vertices(file, primitive, label)
    count = len(attributes["POSITION"])
    targets = [_read_attributes(file, target) for target in primitive.get("targets", ())]
    arrays = [rows for group in (attributes, *targets) for rows in group.values()]
    if any(len(rows) != count for rows in arrays):
        raise damaged(f"the attributes of {label} have different counts")
    file.budget.spend(Limit.NUMBERS, count if indices is None else len(indices))
    if indices is None:
        indices = np.arange(count)
    elif indices.dtype.kind == "f" or (len(indices) and not 0 <= indices.min() <= indices.max() < count):
        raise damaged(f"{label} has an index that is not one of its {count:,} vertices")
    indices = _as_list(indices.astype(np.intp), mode)
    if len(indices) >= count and np.bincount(indices, minlength=count).all():
        return Primitive(attributes, indices, targets)
    used, indices = np.unique(indices, return_inverse=True)
    file.budget.spend(Limit.NUMBERS, len(used) * sum(rows.shape[1] for rows in arrays))
    return Primitive(attributes, indices, targets).of_vertices(used, indices)


def _read_vertices(file: GltfFile, primitive: Json, label: str) -> tuple[Attributes, Array | None, int]:
    """Returns a primitive's attributes, its indices if it has any, and its mode."""
    if DRACO not in primitive.get("extensions", ()):
        indices = file.accessor(primitive["indices"], [1])[:, 0] if "indices" in primitive else None
        return _read_attributes(file, primitive["attributes"]), indices, primitive.get("mode", TRIANGLES)
    from diorama.runtime.assets.gltf.draco.mesh import decompress  # few files need it

    attributes, indices = decompress(file, primitive, label)
    if any(rows.shape[1] not in _widths_of(name) for name, rows in attributes.items()):
        raise damaged(f"the Draco data of {label} has an attribute of the wrong type")
    others = {name: index for name, index in primitive["attributes"].items() if name not in attributes}
    return attributes | _read_attributes(file, others), indices, TRIANGLES


def _widths_of(attribute: str) -> tuple[int, ...]:
    return _WIDTHS.get(attribute.partition("_")[0], (1, 2, 3, 4))


def _read_attributes(file: GltfFile, accessors: dict[str, int]) -> Attributes:
    """Exporters do write NaN for a normal or a UV, and the model is of use all the same."""
    return {name: file.accessor(index, _widths_of(name), mends=name != "POSITION") for name, index in accessors.items()}


def _as_list(indices: Array, mode: int) -> Array:
    """Turns a strip or a fan into separate triangles, and drops a triangle that is not whole."""
    if mode < TRIANGLES:
        return indices
    if mode == TRIANGLES or len(indices) < 3:
        return indices[: len(indices) // 3 * 3]
    if mode == _TRIANGLE_FAN:
        return np.column_stack([indices[1:-1], indices[2:], np.full(len(indices) - 2, indices[0])]).ravel()
    triangles = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    triangles[1::2] = triangles[1::2, [0, 2, 1]]
    return triangles.ravel()
