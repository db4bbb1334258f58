"""Reads an OBJ file into one mesh."""

import io
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import trimesh
from PIL import Image, ImageStat

from diorama.runtime.assets.dependencies import dependency_names
from diorama.runtime.assets.model import (
    AssetError,
    ImageData,
    Model,
    Submesh,
    default_vertex_attributes,
    read_asset,
)
from diorama.runtime.assets.shading import Shading, TextureMap
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.urls import resolve_url

_MAX_TEXTURE_SIZE = 2048


class _DependencyResolver(dict[str, bytes]):
    """Reads the files that a model refers to. It records those that can't be read, which trimesh does not report."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.missing: list[str] = []

    def __bool__(self) -> bool:
        return True

    def __missing__(self, uri: str) -> bytes:
        try:
            if self._folder is None or (path := resolve_url(unquote(uri), self._folder)) is None:
                raise AssetError("It is not a local file.")
            return read_asset(path)
        except AssetError:
            self.missing.append(uri)
            raise

    def get(self, uri: str) -> bytes:  # type: ignore[override]
        return self[uri]

    def is_readable(self, uri: str) -> bool:
        """Returns whether a material file or an image can be read."""
        try:
            return bool(self[uri] if uri.lower().endswith(".mtl") else Image.open(io.BytesIO(self[uri])))
        except (AssetError, OSError):
            return False


class _MeshPart(NamedTuple):
    mesh: Mesh
    vertex_attributes: Array


def read_obj(data: bytes, path: Path) -> Model:
    resolver = _DependencyResolver(path.parent)
    try:
        scene = trimesh.load_scene(io.StringIO(data.decode("utf-8-sig", "replace")), "obj", resolver, process=False)
        return _merge_scene(scene, [uri for uri in dependency_names(path) if not resolver.is_readable(uri)])
    except Exception as error:  # trimesh may raise any exception for a damaged file
        if resolver.missing:
            raise AssetError(f"It needs '{resolver.missing[0]}', which can't be read.") from None
        if isinstance(error, AssetError):
            raise
        raise AssetError("It is not an OBJ file, or it is damaged.") from None


def _merge_scene(scene: Any, missing: list[str]) -> Model:
    parts: dict[Shading, list[_MeshPart]] = {}
    textures: dict[tuple[int, bool], ImageData] = {}

    def texture_of(image: Image.Image | None, opaque: bool) -> TextureMap | None:
        key = (id(image), opaque)  # two materials may share an image, and only one may use its alpha
        if image and key not in textures:
            textures[key] = _to_image_data(image, opaque)
        return TextureMap(textures[key]) if image else None

    for frame in scene.graph.nodes_geometry:
        matrix, name = scene.graph.get(frame)
        source = scene.geometry[name]
        if isinstance(source, trimesh.Trimesh) and len(source.faces):
            material = _material(source.visual)
            albedo = texture_of(material.baseColorTexture, opaque=material.alphaMode in (None, "OPAQUE"))
            emission = texture_of(material.emissiveTexture, opaque=True)
            key = Shading(albedo, emission, alpha_mode=(material.alphaMode or "OPAQUE").lower(), is_double_sided=True)  # type: ignore[arg-type]
            parts.setdefault(key, []).append(_mesh_part(source, material, matrix))
    ordered = [part for group in parts.values() for part in group]
    if not ordered:
        raise AssetError("It has no triangles.")
    whole = meshes.merge_meshes([part.mesh for part in ordered])
    patches = tuple(Submesh(sum(len(it.mesh.triangles) for it in group), shading) for shading, group in parts.items())
    surface = (whole.triangles, np.vstack([part.vertex_attributes for part in ordered]), patches, tuple(missing))
    model = Model(whole.vertices, whole.normals, *surface)
    if not 0 < np.ptp(model.vertices[model.triangles], axis=(0, 1)).max() < 1e9:
        raise AssetError("Its vertices are all in one place, or out of range.")
    return model


def _mesh_part(source: Any, material: Any, matrix: Array) -> _MeshPart:
    if "vertex_normals" in source._cache:  # the file's normals; without any, glTF asks for flat shading
        mesh = Mesh(np.array(source.vertices), np.array(source.vertex_normals), np.array(source.faces))
        used = np.arange(len(mesh.vertices))
    else:
        mesh, used = meshes.flat_shaded_mesh(np.array(source.triangles)), source.faces.ravel()
    paint = _vertex_attributes(source, material)[used]
    return _MeshPart(mesh.transformed(matrix), paint)


def _material(visual: Any) -> Any:
    """Returns the material in glTF's terms. A mesh with no material, or with an OBJ material, is not metallic."""
    material = getattr(visual, "material", None)
    pbr_material = trimesh.visual.material.PBRMaterial
    if isinstance(material, pbr_material):
        return material
    image = getattr(material, "image", None)
    if image is None or max(image.size) <= 2:  # trimesh makes up a tiny one when there is none
        color = material.diffuse if material is not None and "kd" in material.kwargs else None
        return pbr_material(baseColorFactor=color, metallicFactor=0, roughnessFactor=0.85)
    return pbr_material(baseColorTexture=image, metallicFactor=0, roughnessFactor=0.85)


def _vertex_attributes(source: Any, material: Any) -> Array:
    visual = source.visual
    paint = default_vertex_attributes(len(source.vertices))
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
    return paint


def _to_image_data(image: Image.Image, opaque: bool) -> ImageData:
    image = image.convert("RGB" if opaque else "RGBA").convert("RGBA")
    image.thumbnail((_MAX_TEXTURE_SIZE, _MAX_TEXTURE_SIZE))
    return ImageData(np.asarray(image))
