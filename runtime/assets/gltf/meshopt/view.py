"""Decompresses one buffer view."""

from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.meshopt import filters
from diorama.runtime.assets.gltf.meshopt.attributes import decode_attributes
from diorama.runtime.assets.gltf.meshopt.indices import decode_indices, decode_triangles
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_FILTERS = {  # each with the strides that it allows
    "OCTAHEDRAL": (filters.octahedral, (4, 8)),
    "QUATERNION": (filters.quaternion, (8,)),
    "EXPONENTIAL": (filters.exponential, range(4, 257, 4)),
    "COLOR": (filters.color, (4, 8)),
}
_FILTERED_AT_ONCE = 2**20  # bytes, which bounds the memory for a filter's floats


def decompress(data: bytes, extension: Json, label: str) -> memoryview:
    try:
        return memoryview(_decode(data, extension).tobytes())
    except (ValueError, IndexError):
        raise damaged(f"the meshopt data of {label} can't be decoded") from None


def _decode(data: bytes, extension: Json) -> Array:
    count, stride, mode = extension["count"], extension["byteStride"], extension["mode"]
    if mode != "ATTRIBUTES":
        if stride not in (2, 4):
            raise ValueError
        return (decode_triangles if mode == "TRIANGLES" else decode_indices)(data, count).astype(f"<u{stride}")
    rows = decode_attributes(data, count, stride)
    if (name := extension.get("filter")) in _FILTERS:
        undo, strides = _FILTERS[name]
        if stride not in strides:
            raise ValueError
        step = _FILTERED_AT_ONCE // stride
        for start in range(0, count, step):
            rows[start : start + step] = undo(rows[start : start + step]).view("u1")
    return rows
