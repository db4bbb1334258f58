"""Reads a glTF or GLB file into one mesh, as it stands before any animation."""

import io
import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from PIL import Image

from runtime.assets.model import AssetError, Model, Patch, Picture, read_asset
from runtime.geometry import meshes
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array
from runtime.scene.scene_file import is_remote

_LARGEST_TEXTURE = 2048
_COMPRESSIONS = {"KHR_draco_mesh_compression": "Draco", "EXT_meshopt_compression": "meshopt"}


class _Beside(dict[str, bytes]):
    """The files that a model names. It notes those that can't be read, which trimesh does not report."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.lacking: list[str] = []

    def __bool__(self) -> bool:
        return True

    def __missing__(self, uri: str) -> bytes:
        try:
            if self._folder is None or is_remote(uri):
                raise AssetError("It is not a local file.")
            return read_asset(self._folder / unquote(uri))
        except AssetError:
            self.lacking.append(uri)
            raise

    def has_image(self, uri: str) -> bool:
        try:
            return bool(Image.open(io.BytesIO(self[uri])))
        except (AssetError, OSError):
            return False


def read_model(content: bytes, folder: Path | None) -> Model:
    """`folder` holds its external buffers and textures. Raises AssetError."""
    beside, is_binary = _Beside(folder), content.startswith(b"glTF")
    try:
        header = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")] if is_binary else content)
        for name in _COMPRESSIONS.keys() & header.get("extensionsRequired", ()):
            raise AssetError(f"It is compressed with {_COMPRESSIONS[name]}. Export it without compression.")
        scene = trimesh.load_scene(io.BytesIO(content), "glb" if is_binary else "gltf", beside, process=False)
        uris = [image.get("uri", "data:") for image in header.get("images", ())]
        return _merged(scene, [uri for uri in uris if not uri.startswith("data:") and not beside.has_image(uri)])
    except Exception as error:  # trimesh lets whatever a damaged file causes come through
        if beside.lacking:
            raise AssetError(f"It needs '{beside.lacking[0]}', which can't be read.") from None
        if isinstance(error, AssetError):
            raise
        raise AssetError("It is not a glTF or GLB file, or it is damaged.") from None


def _merged(scene: Any, lacking: list[str]) -> Model:
    parts: dict[Picture | None, list[tuple[Mesh, Array]]] = {}
    pictures: dict[int, Picture] = {}
    for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry):
        source = scene.geometry[name]
        if isinstance(source, trimesh.Trimesh) and len(source.faces):
            image = getattr(getattr(source.visual, "material", None), "baseColorTexture", None)
            if image and id(image) not in pictures:
                pictures[id(image)] = _picture(image, opaque=source.visual.material.alphaMode in (None, "OPAQUE"))
            mesh, paint = _surface(source)
            parts.setdefault(pictures.get(id(image)), []).append((mesh.transformed(matrix), paint))
    ordered = [part for group in parts.values() for part in group]
    if not ordered:
        raise AssetError("It has no triangles.")
    whole = meshes.joined([mesh for mesh, _ in ordered])
    if not 0 < np.ptp(whole.vertices[whole.triangles], axis=(0, 1)).max() < 1e9:
        raise AssetError("Its vertices are all in one place, or out of range.")
    patches = tuple(Patch(sum(len(mesh.triangles) for mesh, _ in group), it) for it, group in parts.items())
    paints = np.vstack([paint for _, paint in ordered])
    return Model(whole.vertices, whole.normals, whole.triangles, paints, patches, tuple(lacking))


def _surface(source: Any) -> tuple[Mesh, Array]:
    """A primitive, and its vertices' paint."""
    visual, paint = source.visual, np.ones((len(source.vertices), 5))
    if getattr(visual, "uv", None) is not None:
        paint[:, 3:] = visual.uv * (1, -1) + (0, 1)  # trimesh turns v upward
    if (factor := getattr(getattr(visual, "material", None), "baseColorFactor", None)) is not None:
        paint[:, :3] = factor[:3] / 255
    colors = visual.vertex_colors if visual.kind == "vertex" else getattr(visual, "vertex_attributes", {}).get("color")
    if colors is not None:
        paint[:, :3] *= colors[:, :3] / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1)
    if "vertex_normals" in source._cache:  # the file's own; with none, glTF asks for flat shading
        return Mesh(np.array(source.vertices), np.array(source.vertex_normals), np.array(source.faces)), paint
    return meshes.flat_mesh(np.array(source.triangles)), paint[source.faces.ravel()]


def _picture(image: Image.Image, opaque: bool) -> Picture:
    image = image.convert("RGB" if opaque else "RGBA").convert("RGBA")
    image.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
    return Picture(np.asarray(image))
