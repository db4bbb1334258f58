"""Copies a model from its own glTF or GLB file, with all that Diorama's renderer would simplify."""

import json

from diorama.runtime.assets.gltf.animation import read_skeleton, read_skin
from diorama.runtime.assets.gltf.file import STORAGE_EXTENSIONS, GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.surfaces import check_expanded_size
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.clips import copy_clips
from diorama.runtime.export.gltf.models.copy_materials import MaterialCopier, is_material_extension
from diorama.runtime.export.gltf.models.copy_meshes import copy_mesh
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.export.gltf.transforms import trs
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.skeleton import POSITION, ROTATION, SCALE
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt


def copy_model(document: GltfDocument, content: AssetContent) -> StoredModel:
    """Raises AssetError."""
    source = GltfFile(content)
    check_expanded_size(source)
    try:
        json.dumps(source.header, allow_nan=False)
    except (ValueError, RecursionError):
        raise damaged("its JSON holds NaN, which other programs refuse") from None
    nodes = _copy_nodes(source)
    materials = MaterialCopier(document, source)
    meshes = {index: copy_mesh(document, source, materials, index) for index in _used(nodes, "mesh")}
    for node in nodes.values():
        if "mesh" in node and not meshes[node["mesh"]]["primitives"]:
            _take_mesh(node)
    return StoredModel(
        roots=source.roots,
        nodes=nodes,
        meshes=meshes,
        skins={index: _copy_skin(document, source, nodes, index) for index in _used(nodes, "skin")},
        animations=copy_clips(document, source, nodes),
        skeleton=read_skeleton(source),
        losses=_losses(source.header, materials),
        parts={source.node_names[it]: _drawing_nodes(source, nodes, it) for it in source.scene_nodes},
        plain_parts={
            source.node_names[it]
            for it in source.scene_nodes
            if "mesh" in nodes[it] and "skin" not in nodes[it] and not source.morph_target_count(it)
        },
    )


def _drawing_nodes(source: GltfFile, nodes: dict[int, Json], index: int) -> list[int]:
    """Returns a node if it has a mesh, or else the nodes that were made of its instances."""
    instances = (it for it in nodes[index].get("children", ()) if it >= len(source.nodes))
    return [it for it in (index, *instances) if "mesh" in nodes[it]]


def _used(nodes: dict[int, Json], key: str) -> list[int]:
    return sorted({node[key] for node in nodes.values() if key in node})


def _copy_nodes(source: GltfFile) -> dict[int, Json]:
    nodes: dict[int, Json] = {}
    for index in source.scene_nodes:
        node = source.nodes[index]
        kept = {key: node[key] for key in ("name", "children", "mesh", "skin", "weights", "extras") if key in node}
        nodes[index] = {key: value for key, value in kept.items() if value != []} | _transform(source.rest_poses[index])
    for index, node in list(nodes.items()):
        if (poses := source.instance_poses(index)) is not None:
            drawn, name = _take_mesh(node), node.get("name", "Instance")
            copies = ({"name": f"{name}{number}", **drawn, **_transform(it)} for number, it in enumerate(poses, 1))
            instances = dict(enumerate(copies, len(source.nodes) + len(nodes)))  # past every index that is in use
            if instances:
                node["children"] = [*node.get("children", ()), *instances]
            nodes |= instances
    return nodes


def _take_mesh(node: Json) -> Json:
    return {key: node.pop(key) for key in ("mesh", "skin", "weights") if key in node}


def _transform(pose: Array) -> Json:
    return trs(pose[POSITION].tolist(), pose[ROTATION].tolist(), pose[SCALE].tolist())


def _copy_skin(document: GltfDocument, source: GltfFile, nodes: dict[int, Json], index: int) -> Json:
    skin = source.header["skins"][index]
    if not skin["joints"] or not nodes.keys() >= set(skin["joints"]):
        raise damaged(f"skins[{index}] has no joints, or has one outside the scene")
    copy = {key: skin[key] for key in ("name", "joints") if key in skin}
    if "inverseBindMatrices" in skin:
        _, matrices = read_skin(source, index)
        copy["inverseBindMatrices"] = document.add_floats(matrices.transpose(0, 2, 1).reshape(-1, 16))
    return copy


def _losses(header: Json, materials: MaterialCopier) -> list[str]:
    losses = [
        f"uses the extension {excerpt(name, 80)}, which is left out."
        for name in header.get("extensionsUsed", ())
        if name not in STORAGE_EXTENSIONS and not is_material_extension(name)
    ]
    if header.get("cameras"):
        losses.append("has cameras of its own, which are left out as they are in Diorama.")
    if materials.textures.errors:
        losses.append(f"has {len(materials.textures.errors)} texture(s) that can't be read, and are left out.")
    return losses
