"""Copies a model from its own glTF or GLB file, with all that Diorama's renderer would simplify."""

import json

import numpy as np

from diorama.runtime.assets.gltf_animation import GltfFile
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.clips import copy_clips
from diorama.runtime.export.gltf.models.copy_materials import MaterialCopier, is_material_extension
from diorama.runtime.export.gltf.models.copy_meshes import copy_mesh
from diorama.runtime.export.gltf.models.source_file import SourceFile
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.export.gltf.transforms import trs
from diorama.runtime.geometry.rotations import IDENTITY, Array, normalized
from diorama.runtime.geometry.skeleton import POSITION, ROTATION, SCALE
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

_INSTANCING = "EXT_mesh_gpu_instancing"
_CONVERTED_EXTENSIONS = (_INSTANCING, "KHR_mesh_quantization", "EXT_texture_webp")  # into plain glTF


def copy_model(document: GltfDocument, content: AssetContent) -> StoredModel:
    """Raises one of `source_file.DAMAGE`."""
    source = SourceFile(content)
    json.dumps(source.header, allow_nan=False)  # Python reads NaN, and no other reader would
    skeleton = GltfFile(content.data, source.read_uri).skeleton
    scenes = source.header.get("scenes")
    roots = scenes[source.header.get("scene", 0)]["nodes"] if scenes else np.flatnonzero(skeleton.parents < 0).tolist()
    nodes = _copy_nodes(source, roots, skeleton.rest)
    materials = MaterialCopier(document, source)
    return StoredModel(
        roots=roots,
        nodes=nodes,
        meshes={index: copy_mesh(document, source, materials, index) for index in _used(nodes, "mesh")},
        skins={index: _copy_skin(document, source, nodes, index) for index in _used(nodes, "skin")},
        animations=copy_clips(document, source, nodes),
        skeleton=skeleton,
        losses=_losses(source.header, materials),
    )


def _used(nodes: dict[int, Json], key: str) -> list[int]:
    return sorted({node[key] for node in nodes.values() if key in node})


def _copy_nodes(source: SourceFile, roots: list[int], rest: Array) -> dict[int, Json]:
    nodes: dict[int, Json] = {}
    pending = roots[::-1]
    while pending:
        if (index := pending.pop()) in nodes or index < 0:
            raise ValueError("The nodes do not form a tree.")
        node = source.header["nodes"][index]
        kept = {key: node[key] for key in ("name", "children", "mesh", "skin", "weights", "extras") if key in node}
        nodes[index] = {key: value for key, value in kept.items() if value != []} | _transform(rest[index])
        pending += node.get("children", [])[::-1]
    for index, node in list(nodes.items()):
        if instancing := source.header["nodes"][index].get("extensions", {}).get(_INSTANCING):
            first = len(rest) + len(nodes)  # past every index that is in use
            instances = dict(enumerate(_instances(source, instancing["attributes"], node), first))
            node["children"] = [*node.get("children", ()), *instances]
            nodes |= instances
    return nodes


def _instances(source: SourceFile, attributes: Json, node: Json) -> list[Json]:
    """Moves an instanced node's mesh into a node for each instance."""
    arrays = {name: source.accessor(index) for name, index in attributes.items()}
    poses = np.tile([0.0, 0, 0, *IDENTITY, 1, 1, 1], (len(next(iter(arrays.values()), ())), 1))
    for name, columns in (("TRANSLATION", POSITION), ("ROTATION", ROTATION), ("SCALE", SCALE)):
        poses[:, columns] = arrays.get(name, poses[:, columns])
    drawn = {key: node.pop(key) for key in ("mesh", "skin", "weights") if key in node}
    name = node.get("name", "Instance")
    return [{"name": f"{name}{number}", **drawn, **_transform(pose)} for number, pose in enumerate(poses, 1)]


def _transform(pose: Array) -> Json:
    rotation = normalized(pose[ROTATION]).tolist() if pose[ROTATION].any() else list(IDENTITY)
    return trs(pose[POSITION].tolist(), rotation, pose[SCALE].tolist())


def _copy_skin(document: GltfDocument, source: SourceFile, nodes: dict[int, Json], index: int) -> Json:
    skin = source.header["skins"][index]
    if not nodes.keys() >= set(skin["joints"]):
        raise ValueError("A joint is outside the scene.")
    copy = {key: skin[key] for key in ("name", "joints") if key in skin}
    if "inverseBindMatrices" in skin:
        copy["inverseBindMatrices"] = document.add_floats(source.accessor(skin["inverseBindMatrices"]))
    return copy


def _losses(header: Json, materials: MaterialCopier) -> list[str]:
    losses = [
        f"uses the extension {excerpt(name, 80)}, which is left out."
        for name in header.get("extensionsUsed", ())
        if name not in _CONVERTED_EXTENSIONS and not is_material_extension(name)
    ]
    if header.get("cameras"):
        losses.append("has cameras of its own, which are left out as they are in Diorama.")
    if materials.unreadable_textures:
        losses.append(f"has {len(materials.unreadable_textures)} texture(s) that can't be read, and are left out.")
    return losses
