"""A glTF file that is being built: its JSON, its one buffer, and the two forms in which it is saved."""

import json
import struct

import numpy as np

from diorama.runtime.assets.gltf.schema import ACCESSOR_WIDTHS, COMPONENT_TYPES
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_COMPONENT_CODES = {np.dtype(name): code for code, name in COMPONENT_TYPES.items()}
_ACCESSOR_TYPES = {width: name for name, width in ACCESSOR_WIDTHS.items() if name != "MAT2"}
_ARRAY_BUFFER, _ELEMENT_ARRAY_BUFFER = 34962, 34963


class GltfDocument:
    """Each `add` method returns the index of what it added."""

    def __init__(self) -> None:
        self._lists: dict[tuple[str, str], list[Json]] = {}  # by extension, or "" for glTF's own, and name
        self._indices: dict[object, int] = {}
        self._extensions: set[str] = set()
        self._buffer = bytearray()
        self.encoded_images: dict[object, bytes] = {}  # so that an image with many users is encoded once

    def entries(self, kind: str, extension: str = "") -> list[Json]:
        """Returns one of the file's top-level lists, such as "nodes"."""
        return self._lists.setdefault((extension, kind), [])

    def add(self, kind: str, entry: Json, extension: str = "") -> int:
        entries = self.entries(kind, extension)
        entries.append(entry)
        return len(entries) - 1

    def add_once(self, kind: str, entry: Json, extension: str = "") -> int:
        """Adds an entry, unless an equal one was added in this way."""
        key = (kind, repr(entry))
        if (index := self._indices.get(key)) is None:
            index = self._indices[key] = self.add(kind, entry, extension)
        return index

    def add_node(self, node: Json, parent: int) -> int:
        index = self.add("nodes", node)
        self.entries("nodes")[parent].setdefault("children", []).append(index)
        return index

    def extend(self, entry: Json, extension: str, value: Json) -> None:
        """Puts an extension on an entry, and lists it as used."""
        self._extensions.add(extension)
        entry.setdefault("extensions", {})[extension] = value

    def add_buffer_view(self, content: bytes, **keys: int) -> int:
        key = (content, *keys.items())
        if key not in self._indices:
            view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(content), **keys}
            self._indices[key] = self.add("bufferViews", view)
            self._buffer += content + bytes(-len(content) % 4)
        return self._indices[key]

    def add_attribute(self, rows: Array, has_bounds: bool = False, dtype: str = "<f4") -> int:
        """Adds an accessor with a row for each vertex."""
        rows = np.asarray(rows, dtype)
        # Accessors with equal content share a view, for which glTF asks a stride.
        return self._add_accessor(rows, has_bounds, target=_ARRAY_BUFFER, byteStride=rows[0].nbytes)

    def add_indices(self, indices: Array) -> int:
        dtype = "<u2" if indices.max() < 2**16 - 1 else "<u4"  # the largest value of a type is reserved
        return self._add_accessor(np.asarray(indices, dtype).reshape(-1, 1), False, target=_ELEMENT_ARRAY_BUFFER)

    def add_floats(self, rows: Array, has_bounds: bool = False) -> int:
        """Adds an accessor for a clip or a skin."""
        return self._add_accessor(np.asarray(rows, "<f4"), has_bounds)

    def as_glb(self) -> bytes:
        text = _utf8(json.dumps(self._header({}), separators=(",", ":"), ensure_ascii=False))
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self._buffer))]
        body = b"".join(struct.pack("<I4s", len(content), kind) + content for kind, content in chunks if content)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def as_gltf(self, buffer_uri: str) -> tuple[bytes, bytes]:
        """Returns the JSON, and the buffer to save at `buffer_uri`. The buffer may be empty."""
        text = json.dumps(self._header({"uri": buffer_uri}), indent=2, ensure_ascii=False)
        return _utf8(text + "\n"), bytes(self._buffer)

    def _add_accessor(self, rows: Array, has_bounds: bool, **view_keys: int) -> int:
        accessor = {
            "bufferView": self.add_buffer_view(rows.tobytes(), **view_keys),
            "componentType": _COMPONENT_CODES[rows.dtype],
            "count": len(rows),
            "type": _ACCESSOR_TYPES[rows.shape[1]],
        }
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()} if has_bounds else {}
        return self.add_once("accessors", accessor | bounds)

    def _header(self, buffer_keys: Json) -> Json:
        header: Json = {"asset": {"version": "2.0", "generator": "Diorama"}, "scene": 0}
        for (extension, kind), entries in sorted(self._lists.items()):
            if entries and extension:
                self.extend(header, extension, header.get("extensions", {}).get(extension, {}) | {kind: entries})
            elif entries:
                header[kind] = entries
        if self._buffer:
            header["buffers"] = [{"byteLength": len(self._buffer), **buffer_keys}]
        if self._extensions:
            header["extensionsUsed"] = sorted(self._extensions)
        return header


def _utf8(text: str) -> bytes:
    """Half of a surrogate pair, which a scene's JSON can hold, becomes "?". Godot would refuse the whole file."""
    return text.encode(errors="replace")
