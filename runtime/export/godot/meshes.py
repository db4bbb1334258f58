"""Converts the surfaces of a 3D node: primitive meshes, generated meshes and their copies."""

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.materials import convert_material
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.transforms import scaling, set_matrix
from diorama.runtime.export.godot.values import (
    Resource,
    constructed,
    packed,
    packed_bytes,
    srgb,
    vector,
)
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.json_text import Json

# Mesh.ArrayFormat's flags for vertices, normals, tangents and indices, and its version since Godot 4.2.
_ARRAY_FORMAT = 1 | 2 | 4 | 1 << 12 | 1 << 35
_ARRAY_FORMAT_COLOR = 8
_TRIANGLES = 3
_SEGMENTS = 32


def convert_surfaces(node: LevelNode, context: Context) -> GodotNode:
    parts = [_mesh_instance(node, surface, context) for surface in node["surfaces"]]
    if len(parts) == 1:
        return parts[0]
    for part in parts:
        if part.own_matrix is not None:
            set_matrix(part, part.own_matrix, 3)
    return GodotNode("Node3D").add(*parts)


def _mesh_instance(node: LevelNode, surface: Json, context: Context) -> GodotNode:
    name = node["name"]
    if primitive := surface.get("primitive"):
        mesh, scale = context.cached(str(primitive), lambda: _primitive_mesh(primitive)), None
    else:
        mesh = context.cached(("mesh", surface["mesh"]), lambda: _array_mesh(surface["mesh"], name, context))
        scale = scaling(surface["scale"])
    instances = surface.get("instances")
    if instances:
        converted = GodotNode("MultiMeshInstance3D")
        converted.set("multimesh", context.files.saved_if_large(_multi_mesh(mesh, instances, scale), f"{name}_copies"))
    else:
        converted = GodotNode("MeshInstance3D", mesh=mesh)
        converted.own_matrix = scale
    converted.set("material_override", convert_material(node, surface, context))
    converted.set("cast_shadow", int(surface["castShadow"]), 1)
    return converted


def _primitive_mesh(primitive: Json) -> Resource:
    if primitive["type"] == "box":
        return Resource("BoxMesh", size=vector(primitive["size"]))
    radius = primitive["radius"]
    if primitive["type"] == "sphere":
        return Resource("SphereMesh", radius=radius, height=2 * radius, radial_segments=_SEGMENTS, rings=_SEGMENTS // 2)
    height = primitive["height"]
    if primitive["type"] == "capsule":
        return Resource("CapsuleMesh", radius=radius, height=height + 2 * radius, radial_segments=_SEGMENTS)
    return Resource("CylinderMesh", top_radius=radius, bottom_radius=radius, height=height, radial_segments=_SEGMENTS)


def _multi_mesh(mesh: Resource, instances: Json, scale: Array | None) -> Resource:
    matrices = np.array(instances["matrices"]) @ (np.eye(4) if scale is None else scale)
    rows = matrices.reshape(-1, 12)
    if "colors" in instances:
        rows = np.column_stack([rows, srgb(instances["colors"]), np.ones(len(rows))])
    return Resource(
        "MultiMesh",
        transform_format=1,
        use_colors="colors" in instances,
        instance_count=len(rows),
        mesh=mesh,
        buffer=packed("Float32", np.round(rows, 4)),
    )


def _array_mesh(index: int, name: str, context: Context) -> Resource:
    """Returns a mesh with its arrays packed as Godot saves them, which is as the graphics card reads them."""
    mesh = context.level["meshes"][index]
    vertices, normals = np.array(mesh["vertices"]), np.array(mesh["normals"])
    indices = np.array(mesh["triangles"])[:, ::-1]  # Godot's front faces are clockwise
    tangents = np.tile([0xFFFF, 0xBFFF], (len(normals), 1))  # +x. Triplanar mapping makes its own.
    directions = np.column_stack([_octahedral(normals), tangents]).astype("<u2")
    surface = {
        "aabb": constructed("AABB", [*vertices.min(axis=0), *np.ptp(vertices, axis=0)]),
        "format": _ARRAY_FORMAT,
        "index_count": indices.size,
        "index_data": packed_bytes(indices.astype("<u2" if len(vertices) <= 1 << 16 else "<u4").tobytes()),
        "primitive": _TRIANGLES,
        "vertex_count": len(vertices),
        "vertex_data": packed_bytes(vertices.astype("<f4").tobytes() + directions.tobytes()),
    }
    if "colors" in mesh:
        colors = np.column_stack([srgb(mesh["colors"]).clip(0, 1), np.ones(len(vertices))])
        attributes = packed_bytes(np.round(colors * 255).astype(np.uint8).tobytes())
        surface |= {"format": _ARRAY_FORMAT | _ARRAY_FORMAT_COLOR, "attribute_data": attributes}
    return context.files.saved_if_large(Resource("ArrayMesh", _surfaces=[surface]), f"{name}_mesh")


def _octahedral(normals: Array) -> Array:
    """Returns each direction as the two 16-bit numbers of `Vector3.octahedron_encode`."""
    on_surface = normals / np.maximum(np.abs(normals).sum(axis=1, keepdims=True), 1e-9)
    flat = on_surface[:, :2]
    folded = (1 - np.abs(flat[:, ::-1])) * np.where(flat >= 0, 1, -1)
    return np.round((np.where(on_surface[:, 2:] >= 0, flat, folded) * 0.5 + 0.5) * 0xFFFF)
