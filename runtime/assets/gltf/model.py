"""Makes one mesh of a glTF file's scene, with its bones and clips if it has any."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from diorama.runtime.assets.gltf.animation import default_weights, read_clips, read_skeleton
from diorama.runtime.assets.gltf.file import LIGHTS, GltfFile
from diorama.runtime.assets.gltf.materials import Materials
from diorama.runtime.assets.gltf.primitives import has_triangles
from diorama.runtime.assets.gltf.rigging import bind_to_bones, joint_sets, morph_targets
from diorama.runtime.assets.gltf.surfaces import Surface, mesh_nodes, read_surfaces
from diorama.runtime.assets.model import AssetContent, AssetError, Model, ModelPart, Submesh
from diorama.runtime.assets.shading import Shading
from diorama.runtime.assets.skinning import RiggedModel, morphed, normal_matrices
from diorama.runtime.geometry.meshes import Mesh, flat_shaded_mesh
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.scene.problems import excerpt

_MAX_SORTED_SURFACES = 64  # each costs a draw call, so more clear surfaces than this are grouped by their shading
_MAX_COORDINATE = 1e9


def read_gltf_model(content: AssetContent) -> Model:
    with np.errstate(all="ignore"):  # what overflows is refused as out of range
        return _read_model(GltfFile(content))


def _read_model(file: GltfFile) -> Model:
    materials = Materials(file)
    groups = _grouped(read_surfaces(file, materials))
    if not (surfaces := [surface for group in groups for surface in group]):
        raise AssetError("It has no triangles.")
    spans = [slice(*it) for it in pairwise(accumulate((it.vertex_count for it in surfaces), initial=0))]
    runs = [range(*it) for it in pairwise(accumulate((it.triangle_count for it in surfaces), initial=0))]
    is_rigged = bool(file.header.get("animations") or file.header.get("skins"))
    binding = bind_to_bones(file, surfaces, spans) if is_rigged else None
    morphs = tuple(filter(None, (morph_targets(file, *it) for it in zip(surfaces, spans, strict=True))))
    mesh = _unplaced_mesh(file, surfaces, spans, runs)
    vertex_attributes, second_uvs = _vertex_attributes(file, surfaces, spans)
    common: dict[str, Any] = {
        "triangles": mesh.triangles,
        "vertex_attributes": vertex_attributes,
        "second_uvs": second_uvs,
        "submeshes": tuple(Submesh(sum(it.triangle_count for it in run), run[0].material.shading) for run in groups),
        "parts": _parts(file, surfaces, runs),
        "part_matrices": {file.node_names[node]: file.world_matrices[node] for node in mesh_nodes(file)},
        "missing_textures": tuple(materials.textures.errors),
        "texture_errors": materials.textures.errors,
        "warnings": (*_warnings(file), *materials.warnings),
    }
    if binding:
        skeleton = read_skeleton(file)
        vertices, normals = binding.posed(morphed(mesh, morphs, skeleton.rest), skeleton.matrices(skeleton.rest))
        common |= {"skeleton": skeleton, "clips": read_clips(file, skeleton), "binding": binding, "morphs": morphs}
        model: Model = RiggedModel(vertices, normals, **common, bind_pose_mesh=mesh)
    else:
        for morph in morphs:
            morph.apply(mesh, default_weights(file, morph.bone))
        for surface, span in zip(surfaces, spans, strict=True):
            _place(mesh, span, file.world_matrices[surface.node] @ surface.instances)
        model = Model(mesh.vertices, mesh.normals, **common)
    if not (np.abs(model.bounds).max() < _MAX_COORDINATE and np.isfinite(model.normals).all()):
        raise AssetError("Its vertices are out of range.")
    if not np.ptp(model.bounds, axis=0).any() and not (isinstance(model, RiggedModel) and model.clips):
        raise AssetError("Its vertices are all in one place.")
    return model


def _grouped(surfaces: list[Surface]) -> list[list[Surface]]:
    """Returns the surfaces of each submesh. A clear one is kept apart, so that it can be drawn in order of depth."""
    sorts = sum(it.material.shading.alpha_mode == "blend" for it in surfaces) <= _MAX_SORTED_SURFACES
    groups: dict[Shading | int, list[Surface]] = {}
    for index, surface in enumerate(surfaces):
        shading = surface.material.shading
        groups.setdefault(index if sorts and shading.alpha_mode == "blend" else shading, []).append(surface)
    return list(groups.values())


def _per_copy(rows: Array, surface: Surface) -> Array:
    """Returns a view of a surface's rows, with a first axis for its instances."""
    return rows.reshape(len(surface.instances), -1, rows.shape[1])


def _unplaced_mesh(file: GltfFile, surfaces: list[Surface], spans: list[slice], runs: list[range]) -> Mesh:
    """Returns every surface in its own space, wound as it must be once its node has placed it."""
    mesh = Mesh(np.empty((spans[-1].stop, 3)), np.empty((spans[-1].stop, 3)), np.empty((runs[-1].stop, 3), np.int32))
    for surface, span, run in zip(surfaces, spans, runs, strict=True):
        positions, normals = surface.primitive.attributes["POSITION"], surface.primitive.attributes.get("NORMAL")
        _per_copy(mesh.vertices[span], surface)[:] = positions
        if normals is None:
            normals = flat_shaded_mesh(mesh.vertices[span][: len(positions)].reshape(-1, 3, 3)).normals
        _per_copy(mesh.normals[span], surface)[:] = normals
        triangles = _per_copy(mesh.triangles[run.start : run.stop], surface)
        triangles[:] = surface.primitive.indices.reshape(-1, 3)
        triangles += np.arange(span.start, span.stop, len(positions))[:, None, None]
        if not joint_sets(file, surface):  # a skinned mesh ignores its own node's transform
            is_mirrored = np.linalg.det(file.world_matrices[surface.node] @ surface.instances) < 0
            triangles[is_mirrored] = triangles[is_mirrored, :, ::-1]
    return mesh


def _place(mesh: Mesh, span: slice, matrices: Array) -> None:
    """Moves each copy of a surface by its matrix, in place."""
    vertices, normals = (it[span].reshape(len(matrices), -1, 3) for it in (mesh.vertices, mesh.normals))
    vertices[:] = vertices @ matrices[:, :3, :3].transpose(0, 2, 1)
    vertices += matrices[:, None, :3, 3]
    normals[:] = normals @ normal_matrices(matrices[:, :3, :3]).transpose(0, 2, 1)
    normals[:] = normalized(normals)


def _vertex_attributes(file: GltfFile, surfaces: list[Surface], spans: list[slice]) -> tuple[Array, Array | None]:
    """Returns the model's vertex attributes, and its second UVs if any material uses them."""
    count = spans[-1].stop
    rows = np.empty((count, len(surfaces[0].material.vertex_attributes)), np.float32)
    second_uvs = np.zeros((count, 2), np.float32) if any(len(it.material.uv_sets) > 1 for it in surfaces) else None
    for surface, span in zip(surfaces, spans, strict=True):
        rows[span] = surface.material.vertex_attributes
        if (colors := _at_rest(file, surface, "COLOR_0")) is not None:
            width = 3 if surface.material.shading.alpha_mode == "opaque" else colors.shape[1]
            _per_copy(rows[span], surface)[..., :width] *= colors[:, :width].clip(0, 1)
        for uv_set, columns in zip(surface.material.uv_sets, (rows[:, 4:6], second_uvs), strict=False):
            if columns is not None and (uvs := _at_rest(file, surface, f"TEXCOORD_{uv_set}")) is not None:
                _per_copy(columns[span], surface)[:] = uvs
    return rows, second_uvs


def _at_rest(file: GltfFile, surface: Surface, name: str) -> Array | None:
    """Returns colours or UVs, as the default weights of the morph targets leave them."""
    if (rows := surface.primitive.attributes.get(name)) is None:
        return None
    if name == "COLOR_0" and rows.dtype.kind != "f":  # some exporters forget to mark them as normalized
        rows = rows / np.iinfo(rows.dtype).max
    if targets := surface.primitive.targets:
        for target, weight in zip(targets, default_weights(file, surface.node), strict=False):
            if weight and name in target and target[name].shape == rows.shape:
                rows = rows + weight * target[name]
    return rows


def _parts(file: GltfFile, surfaces: list[Surface], runs: list[range]) -> tuple[ModelPart, ...]:
    ranges: dict[int, list[range]] = {node: [] for node in mesh_nodes(file)}
    for surface, run in zip(surfaces, runs, strict=True):
        ranges[surface.node].append(run)
    above: dict[int, str | None] = {}  # the nearest part above each node
    for node in file.scene_nodes:
        parent = int(file.parents[node])
        above[node] = file.node_names[parent] if parent in ranges else above.get(parent)
    return tuple(ModelPart(file.node_names[node], above[node], tuple(own)) for node, own in ranges.items())


def _warnings(file: GltfFile) -> Iterator[str]:
    if LIGHTS in file.unread_extensions:
        yield f"has lights of its own ({LIGHTS}), which do not shine in a model."
    if names := [excerpt(name, 80) for name in file.unread_extensions if name != LIGHTS]:
        listed = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if names[8:] else "")
        yield f"is drawn without the extension{'s' if names[1:] else ''} {listed}, which Diorama does not read."
    primitives = [it for mesh in set(mesh_nodes(file).values()) for it in file.header["meshes"][mesh]["primitives"]]
    if any("POSITION" in it["attributes"] and not has_triangles(it) for it in primitives):
        yield "has points or lines, which are not drawn."
    morphed_names = {name for it in primitives for target in it.get("targets", ()) for name in target}
    if file.header.get("animations") and any(it.startswith(("COLOR_", "TEXCOORD_")) for it in morphed_names):
        yield "has morph targets for colours or UVs, which keep their default weights while a clip plays."
