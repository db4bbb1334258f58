"""Reads the bones, skins and animation clips of a glTF file, which trimesh ignores."""

import base64
import json
from collections.abc import Callable
from functools import cached_property

import numpy as np

from diorama.runtime.assets.dependencies import gltf_header
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.geometry.skeleton import POSITION, ROTATION, SCALE, AnimationClip, AnimationTrack, Skeleton
from diorama.runtime.scene.json_text import Json

JOINTS, WEIGHTS = "_JOINTS", "_WEIGHTS"

_NUMBER_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_CHANNEL_PATHS = {"translation": POSITION, "rotation": ROTATION, "scale": SCALE}


class GltfFile:
    """A parsed glTF or GLB file. Any exception that a damaged file causes is left for the caller to report."""

    def __init__(self, data: bytes, read_dependency: Callable[[str], bytes]) -> None:
        self.header = gltf_header(data)
        self.nodes: list[Json] = self.header.get("nodes", [])
        self._is_binary = data.startswith(b"glTF")
        self._data = data
        self._binary_chunk = data[20 + int.from_bytes(data[12:16], "little") :] if self._is_binary else b""
        self._read_dependency = read_dependency
        self._buffers: dict[int, bytes] = {}

    @property
    def is_animated(self) -> bool:
        return bool(self.header.get("animations") or self.header.get("skins"))

    def for_trimesh(self) -> bytes:
        """Returns the file with each node named `index:`, and with skin weights under names that trimesh keeps."""
        header = gltf_header(self._data)
        for index, node in enumerate(header.get("nodes", ())):
            node["name"] = f"{index}:"
        for attributes in (it["attributes"] for mesh in header.get("meshes", ()) for it in mesh["primitives"]):
            if "JOINTS_0" in attributes:
                attributes |= {JOINTS: attributes["JOINTS_0"], WEIGHTS: attributes["WEIGHTS_0"]}
        text = json.dumps(header).encode()
        if not self._is_binary:
            return text
        text += b" " * (-len(text) % 4)
        lengths = np.array([2, 20 + len(text) + len(self._binary_chunk), len(text)], "<u4")
        return b"glTF" + lengths.tobytes() + b"JSON" + text + self._binary_chunk

    @cached_property
    def skeleton(self) -> Skeleton:
        """The skeleton, in which every glTF node is a bone."""
        parents = np.full(len(self.nodes), -1)
        for index, node in enumerate(self.nodes):
            parents[node.get("children", [])] = index
        return Skeleton(
            tuple(str(it.get("name", "")) for it in self.nodes), parents, _finite(list(map(_rest_pose, self.nodes)))
        )

    @cached_property
    def clips(self) -> dict[str, AnimationClip]:
        animations = enumerate(self.header.get("animations", ()))
        return {str(it.get("name") or f"clip{index}"): self._read_clip(it) for index, it in animations}

    def skin(self, index: int) -> tuple[Array, Array]:
        """Returns a skin's bones, and their inverse bind matrices."""
        skin = self.header["skins"][index]
        bones = np.array(skin["joints"], int)
        if "inverseBindMatrices" not in skin:
            return bones, np.tile(np.eye(4), (len(bones), 1, 1))
        return bones, self._read_accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)[
            : len(bones)
        ]

    def _read_clip(self, animation: Json) -> AnimationClip:
        tracks = []
        for channel in animation["channels"]:
            target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
            if (part := _CHANNEL_PATHS.get(target["path"])) and target.get("node") in range(len(self.nodes)):
                times = self._read_accessor(sampler["input"])[:, 0]
                values = self._read_accessor(sampler["output"])
                interpolation = sampler.get("interpolation")
                if interpolation == "CUBICSPLINE":
                    values = values[1::3]  # each value lies between its two tangents
                if not len(times) or times.min() < 0 or values.shape != (len(times), part.stop - part.start):
                    raise ValueError("A track's times and values do not match.")
                tracks.append(AnimationTrack(target["node"], part, times, values, interpolation == "STEP"))
        return AnimationClip(self.skeleton, tuple(tracks))

    def _read_accessor(self, index: int) -> Array:
        accessor = self.header["accessors"][index]
        view = self.header["bufferViews"][accessor["bufferView"]]
        dtype = np.dtype(_NUMBER_TYPES[accessor["componentType"]])
        width = _WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride") or width * dtype.itemsize, dtype.itemsize)
        numbers: Array = np.ndarray((accessor["count"], width), dtype, self._buffer(view["buffer"]), start, strides)
        return _finite(numbers / np.iinfo(dtype).max if accessor.get("normalized") else numbers)

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            uri = self.header["buffers"][index].get("uri", "")
            if uri.startswith("data:"):
                self._buffers[index] = base64.b64decode(uri.partition(",")[2])
            else:
                self._buffers[index] = self._read_dependency(uri) if uri else self._binary_chunk[8:]
        return self._buffers[index]


def _rest_pose(node: Json) -> list[float]:
    if "matrix" not in node:
        return [*node.get("translation", (0, 0, 0)), *node.get("rotation", IDENTITY), *node.get("scale", (1, 1, 1))]
    matrix = np.reshape(node["matrix"], (4, 4)).T
    scale = np.linalg.norm(matrix[:3, :3], axis=0) * (-1 if np.linalg.det(matrix[:3, :3]) < 0 else 1)
    return [*matrix[:3, 3], *rotations.from_matrix(matrix[:3, :3] / np.where(scale, scale, 1)), *scale]


def _finite(numbers: object) -> Array:
    return np.asarray_chkfinite(numbers, float)
