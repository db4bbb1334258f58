"""The bytes of a glTF file: its buffers, its buffer views, and the other files that it names."""

import base64
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from diorama.runtime.assets.gltf.header import binary_chunk, damaged
from diorama.runtime.assets.gltf.limits import Budget, Limit
from diorama.runtime.assets.gltf.schema import MESHOPT_EXTENSIONS
from diorama.runtime.assets.model import AssetContent, AssetError, read_asset
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.urls import resolve_url, why_unresolved


class Buffers:
    def __init__(self, content: AssetContent, header: Json, budget: Budget) -> None:
        self._content = content
        self._header = header
        self._budget = budget
        self._files: dict[Path, bytes] = {}
        self._views: dict[int, memoryview] = {}
        self._buffers = [self._read_buffer(*it) for it in enumerate(header.get("buffers", ()))]

    def view(self, index: int) -> memoryview:
        """Returns the bytes of a buffer view, decompressed."""
        if index not in self._views:
            view = self._header["bufferViews"][index]
            label, extension = f"bufferViews[{index}]", _meshopt_of(view)
            self._views[index] = self._decompress(extension, label) if extension else self._slice(view, label)
        return self._views[index]

    def read_uri(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            kind, _, text = uri.partition(",")
            try:
                return base64.b64decode(text) if kind.endswith(";base64") else unquote_to_bytes(text)
            except ValueError:
                raise AssetError("Its data is not base64.") from None
        if not self._content.path:
            raise AssetError("It is not a local file.")
        if not (path := resolve_url(unquote(uri), self._content.path.parent)):
            raise AssetError(why_unresolved(unquote(uri)))
        if path not in self._files:
            self._budget.add_file(0)  # once the limit is passed, no more files are read
            data = read_asset(path)
            self._budget.add_file(len(data))
            self._files[path] = data
        return self._files[path]

    def _decompress(self, extension: Json, label: str) -> memoryview:
        from diorama.runtime.assets.gltf.meshopt.view import decompress  # few files need it

        data = self._slice(extension, label)
        self._budget.spend(Limit.COMPRESSED_BYTES, len(data))
        self._budget.spend(Limit.MESHOPT_BYTES, extension["count"] * extension["byteStride"])
        return decompress(bytes(data), extension, label)

    def _slice(self, place: Json, label: str) -> memoryview:
        if (buffer := self._buffers[place["buffer"]]) is None:
            for name in MESHOPT_EXTENSIONS:
                if name in self._header["buffers"][place["buffer"]].get("extensions", ()):
                    raise AssetError(f"It uses {name}, but {label} has no compressed data and no fallback.")
            raise damaged(f"{label} lies in buffers[{place['buffer']}], which has no data")
        start = place.get("byteOffset", 0)
        if start + place["byteLength"] > len(buffer):
            raise damaged(f"{label} runs past the end of its buffer")
        return buffer[start : start + place["byteLength"]]

    def _read_buffer(self, index: int, buffer: Json) -> memoryview | None:
        if (_meshopt_of(buffer) or {}).get("fallback"):  # it is only for programs that can't decompress
            return None
        if not (uri := buffer.get("uri")):
            return binary_chunk(self._content.data) if index == 0 else None
        try:
            return memoryview(self.read_uri(uri))
        except AssetError as error:
            name = f"buffers[{index}]" if uri.startswith("data:") else excerpt(uri, 80)
            raise AssetError(f"It needs {name}, which can't be read. {error}") from None


def _meshopt_of(entry: Json) -> Json:
    extensions = entry.get("extensions", {})
    return next((extensions[name] for name in MESHOPT_EXTENSIONS if name in extensions), None)
