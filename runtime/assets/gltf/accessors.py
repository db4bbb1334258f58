"""Decodes glTF accessors into arrays."""

from collections.abc import Container

import numpy as np

from diorama.runtime.assets.gltf.buffers import Buffers
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.limits import Budget, Limit
from diorama.runtime.assets.gltf.schema import ACCESSOR_WIDTHS, COMPONENT_TYPES
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json


class Accessors:
    def __init__(self, header: Json, buffers: Buffers, budget: Budget) -> None:
        self._header = header
        self._buffers = buffers
        self._budget = budget
        self._decoded: dict[int, tuple[Array, bool]] = {}

    def read(self, index: int, widths: Container[int] | None = None, *, mends: bool = False) -> Array:
        """Returns a row for each element, with sparse values filled in and normalized integers as fractions.

        The array is shared, and must not be changed. A row must have one of `widths`. NaN and infinity are errors, or
        become 0 with `mends`.
        """
        if index not in self._decoded:
            self._decoded[index] = self._decode(index)
        rows, was_finite = self._decoded[index]
        if widths is not None and rows.shape[1] not in widths:
            kind = self._header["accessors"][index]["type"]
            raise damaged(f"accessors[{index}] is a {kind}, which is the wrong type for its use")
        if not (was_finite or mends):
            raise damaged(f"accessors[{index}] holds NaN or infinity")
        return rows

    def _decode(self, index: int) -> tuple[Array, bool]:
        accessor, label = self._header["accessors"][index], f"accessors[{index}]"
        dtype = np.dtype(COMPONENT_TYPES[accessor["componentType"]])
        count, width = accessor["count"], ACCESSOR_WIDTHS[accessor["type"]]
        self._budget.spend(Limit.NUMBERS, count * width)
        if "bufferView" in accessor:
            rows = self._stored(accessor, dtype, count, width, label)
        else:
            rows = np.zeros((count, width), dtype)
        if sparse := accessor.get("sparse"):
            index_type = np.dtype(COMPONENT_TYPES[sparse["indices"]["componentType"]])
            changed = self._stored(sparse["indices"], index_type, sparse["count"], 1, label)[:, 0]
            if len(changed) > count or (changed >= count).any():
                raise damaged(f"{label} has a sparse index past its count")
            rows = rows.copy()
            rows[changed] = self._stored(sparse["values"], dtype, sparse["count"], width, label)
        if dtype.kind != "f":
            return (as_fractions(rows) if accessor.get("normalized") else rows), True
        is_finite = np.isfinite(rows)
        return (rows, True) if is_finite.all() else (np.where(is_finite, rows, 0), False)

    def _stored(self, place: Json, dtype: np.dtype, count: int, width: int, label: str) -> Array:
        view = self._buffers.view(place["bufferView"])
        size, start = width * dtype.itemsize, place.get("byteOffset", 0)
        stride = self._header["bufferViews"][place["bufferView"]].get("byteStride") or size
        if not count:
            return np.zeros((0, width), dtype)
        if stride < size:
            raise damaged(f"{label} has elements of {size} bytes, which is more than its byteStride")
        if start + (count - 1) * stride + size > len(view):
            raise damaged(f"{label} runs past the end of its buffer view")
        return np.ndarray((count, width), dtype, view, start, (stride, dtype.itemsize))


def as_fractions(integers: Array) -> Array:
    """Returns normalized integers as numbers from 0 to 1, or from -1 to 1 if they are signed."""
    return np.maximum(integers.astype(np.float32) / np.iinfo(integers.dtype).max, -1)
