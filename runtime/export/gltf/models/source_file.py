"""Reads the accessors and images of a model's glTF or GLB file."""

import base64
from functools import cache
from urllib.parse import unquote

import numpy as np

from diorama.runtime.assets.dependencies import gltf_header
from diorama.runtime.assets.model import AssetContent, AssetError, read_asset
from diorama.runtime.export.gltf.document import ACCESSOR_WIDTHS, COMPONENT_TYPES
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.files import MAX_FILE_BYTES
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import resolve_url

# What reading a file that breaks glTF's rules can raise.
DAMAGE = (AssetError, LookupError, TypeError, ValueError, AttributeError)


class SourceFile:
    """Any method may raise one of `DAMAGE`."""

    def __init__(self, content: AssetContent) -> None:
        self.header = gltf_header(content.data)
        self._content = content
        self._buffer = cache(self._read_buffer)

    def accessor(self, index: int) -> Array:
        """Returns an accessor's rows, with sparse values filled in and normalized integers as fractions."""
        accessor = self.header["accessors"][index]
        dtype, shape = (
            COMPONENT_TYPES[accessor["componentType"]],
            (accessor["count"], ACCESSOR_WIDTHS[accessor["type"]]),
        )
        if not 0 < accessor["count"] <= MAX_FILE_BYTES // 4:
            raise ValueError("An accessor's count is out of range.")
        rows = self._rows(accessor, dtype, shape).copy() if "bufferView" in accessor else np.zeros(shape, dtype)
        if sparse := accessor.get("sparse"):
            index_type = COMPONENT_TYPES[sparse["indices"]["componentType"]]
            changed = self._rows(sparse["indices"], index_type, (sparse["count"], 1))[:, 0]
            rows[changed] = self._rows(sparse["values"], dtype, (sparse["count"], shape[1]))
        return np.maximum(rows / np.iinfo(dtype).max, -1) if accessor.get("normalized") else np.asarray_chkfinite(rows)

    def image(self, index: int) -> bytes:
        image = self.header["images"][index]
        return self.read_uri(image["uri"]) if "uri" in image else bytes(self._view(image["bufferView"]))

    def read_uri(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if not self._content.path or not (path := resolve_url(unquote(uri), self._content.path.parent)):
            raise AssetError("It is not a local file.")
        return read_asset(path)

    def _rows(self, place: Json, dtype: str, shape: tuple[int, int]) -> Array:
        size = np.dtype(dtype).itemsize
        stride = self.header["bufferViews"][place["bufferView"]].get("byteStride") or shape[1] * size
        return np.ndarray(shape, dtype, self._view(place["bufferView"]), place.get("byteOffset", 0), (stride, size))

    def _view(self, index: int) -> memoryview:
        view = self.header["bufferViews"][index]
        return memoryview(self._buffer(view["buffer"]))[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _read_buffer(self, index: int) -> bytes:
        if uri := self.header["buffers"][index].get("uri"):
            return self.read_uri(uri)
        data = self._content.data
        if index or not data.startswith(b"glTF"):
            raise ValueError("A buffer has no data.")
        return data[28 + int.from_bytes(data[12:16], "little") :]
