"""Reads a glTF, GLB or OBJ file into one mesh, as it stands before any animation."""

import io
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from PIL import Image, ImageStat

from runtime.assets.companions import companion_names, gltf_header
from runtime.assets.model import AssetError, Content, Model, Patch, Picture, plain_paint, read_asset
from runtime.geometry import meshes
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array
from runtime.scene.urls import located

_LARGEST_TEXTURE = 2048
_COMPRESSIONS = {"KHR_draco_mesh_compression": "Draco", "EXT_meshopt_compression": "meshopt"}

Pictures = tuple[Picture | None, Picture | None]  # of its colour, and of its glow


class _Beside(dict[str, bytes]):
    """The files that a model names. It notes those that can't be read, which trimesh does not report."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.lacking: list[str] = []

    def __bool__(self) -> bool:
        return True

    def __missing__(self, uri: str) -> bytes:
        try:
            if self._folder is None or (path := located(unquote(uri), self._folder)) is None:
                raise AssetError("It is not a local file.")
            return read_asset(path)
        except AssetError:
            self.lacking.append(uri)
            raise

    def get(self, uri: str) -> bytes:  # type: ignore[override]
        return self[uri]

    def has(self, uri: str) -> bool:
        """Whether it can be read as the material file or image that it is."""
        try:
            return bool(self[uri] if uri.lower().endswith(".mtl") else Image.open(io.BytesIO(self[uri])))
        except (AssetError, OSError):
            return False


def read_model(content: Content) -> Model:
    data, path = content
    beside = _Beside(path.parent if path else None)
    is_obj = path is not None and path.suffix.lower() == ".obj"
    try:
        header = {} if is_obj else gltf_header(data)
        for name in _COMPRESSIONS.keys() & header.get("extensionsRequired", ()):
            raise AssetError(f"It is compressed with {_COMPRESSIONS[name]}. Export it without compression.")
        if is_obj:
            scene = trimesh.load_scene(io.StringIO(data.decode("utf-8-sig", "replace")), "obj", beside, process=False)
        else:
            kind = "glb" if data.startswith(b"glTF") else "gltf"
            scene = trimesh.load_scene(io.BytesIO(data), kind, beside, process=False)
        uris = companion_names(path) if path and is_obj else [it.get("uri", "data:") for it in header.get("images", ())]
        return _merged(scene, [uri for uri in uris if not uri.startswith("data:") and not beside.has(uri)])
    except Exception as error:  # trimesh lets whatever a damaged file causes come through
        if beside.lacking:
            raise AssetError(f"It needs '{beside.lacking[0]}', which can't be read.") from None
        if isinstance(error, AssetError):
            raise
        raise AssetError(f"It is not {'an OBJ' if is_obj else 'a glTF or GLB'} file, or it is damaged.") from None


def _merged(scene: Any, lacking: list[str]) -> Model:
    parts: dict[tuple[bool, Pictures], list[tuple[Mesh, Array]]] = {}
    pictures: dict[int, Picture] = {}

    def picture(image: Image.Image | None, opaque: bool) -> Picture | None:
        if image and id(image) not in pictures:
            pictures[id(image)] = _picture(image, opaque)
        return pictures.get(id(image))

    for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry):
        source = scene.geometry[name]
        if isinstance(source, trimesh.Trimesh) and len(source.faces):
            material = _material(source.visual)
            skin = picture(material.baseColorTexture, opaque=material.alphaMode in (None, "OPAQUE"))
            key = (material.alphaMode == "BLEND", (skin, picture(material.emissiveTexture, opaque=True)))
            mesh, paint = _surface(source, material)
            parts.setdefault(key, []).append((mesh.transformed(matrix), paint))
    ordered = [part for group in parts.values() for part in group]
    if not ordered:
        raise AssetError("It has no triangles.")
    whole = meshes.joined([mesh for mesh, _ in ordered])
    if not 0 < np.ptp(whole.vertices[whole.triangles], axis=(0, 1)).max() < 1e9:
        raise AssetError("Its vertices are all in one place, or out of range.")
    patches = tuple(
        Patch(sum(len(mesh.triangles) for mesh, _ in group), *shown, blends) for (blends, shown), group in parts.items()
    )
    paints = np.vstack([paint for _, paint in ordered])
    return Model(whole.vertices, whole.normals, whole.triangles, paints, patches, tuple(lacking))


def _material(visual: Any) -> Any:
    """In glTF's terms. What has none, or only an OBJ's, is not metal."""
    material, physical = getattr(visual, "material", None), trimesh.visual.material.PBRMaterial
    if isinstance(material, physical):
        return material
    image = getattr(material, "image", None)
    if image is None or max(image.size) <= 2:  # trimesh makes up a tiny one when there is none
        color = material.diffuse if material is not None and "kd" in material.kwargs else None
        return physical(baseColorFactor=color, metallicFactor=0, roughnessFactor=0.85)
    return physical(baseColorTexture=image, metallicFactor=0, roughnessFactor=0.85)


def _surface(source: Any, material: Any) -> tuple[Mesh, Array]:
    """A primitive, and its vertices' paint."""
    visual, paint = source.visual, plain_paint(len(source.vertices))
    if getattr(visual, "uv", None) is not None:
        paint[:, 4:6] = visual.uv * (1, -1) + (0, 1)  # trimesh turns v upward
    if material.baseColorFactor is not None:
        paint[:, :4] = material.baseColorFactor / 255
    if material.alphaMode in (None, "OPAQUE"):
        paint[:, 3] = 1
    paint[:, 6:8] = [1 if it is None else it for it in (material.roughnessFactor, material.metallicFactor)]
    if image := material.metallicRoughnessTexture:
        paint[:, 6:8] *= np.divide(ImageStat.Stat(image.convert("RGB")).mean[1:], 255)
    if material.emissiveFactor is not None:
        paint[:, 8:11] = material.emissiveFactor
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
