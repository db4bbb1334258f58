"""Finds each primitive that a glTF file's scene draws, and counts them against the limits before any is read."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.gltf.file import GltfFile, pose_matrices
from diorama.runtime.assets.gltf.limits import Limit
from diorama.runtime.assets.gltf.materials import Material, Materials
from diorama.runtime.assets.gltf.primitives import Primitive, declared_size, has_triangles, read_primitive
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_ONE_COPY = np.eye(4)[None]


class Surface(NamedTuple):
    """A primitive, as one node draws it. If it has no normals, each of its triangles has vertices of its own."""

    node: int
    primitive: Primitive
    material: Material
    instances: Array  # the matrix of each copy, in the node's space

    @property
    def vertex_count(self) -> int:
        return len(self.instances) * len(self.primitive.attributes["POSITION"])

    @property
    def triangle_count(self) -> int:
        return len(self.instances) * len(self.primitive.indices) // 3


def mesh_nodes(file: GltfFile) -> dict[int, int]:
    """Returns the mesh of each node in the scene that has one."""
    return {node: file.nodes[node]["mesh"] for node in file.scene_nodes if "mesh" in file.nodes[node]}


def check_expanded_size(file: GltfFile) -> None:
    uses, copies = Counter[int](), Counter[int]()
    for node, mesh in mesh_nodes(file).items():
        uses[mesh] += 1
        copies[mesh] += max(file.instance_count(node), 1)
    for mesh in uses:
        for primitive in file.header["meshes"][mesh]["primitives"]:
            file.budget.spend(Limit.PRIMITIVES, uses[mesh] * (1 + len(primitive.get("targets", ()))))
            if has_triangles(primitive):
                vertices, triangles = declared_size(file, primitive)
                file.budget.spend(Limit.VERTICES, copies[mesh] * vertices)
                file.budget.spend(Limit.TRIANGLES, copies[mesh] * triangles)


def read_surfaces(file: GltfFile, materials: Materials) -> list[Surface]:
    check_expanded_size(file)
    nodes = mesh_nodes(file)
    meshes = {mesh: _read_mesh(file, mesh) for mesh in dict.fromkeys(nodes.values())}
    surfaces = []
    for node, mesh in nodes.items():
        instances = _ONE_COPY if (poses := file.instance_poses(node)) is None else pose_matrices(poses)
        for primitive, entry in meshes[mesh] if len(instances) else ():
            surface = Surface(node, primitive, materials.material(entry.get("material")), instances)
            vertices, triangles = declared_size(file, entry)  # Draco data can hold more than its accessors say
            file.budget.spend(Limit.VERTICES, max(surface.vertex_count - vertices * len(instances), 0))
            file.budget.spend(Limit.TRIANGLES, max(surface.triangle_count - triangles * len(instances), 0))
            surfaces.append(surface)
    return surfaces


def _read_mesh(file: GltfFile, mesh: int) -> list[tuple[Primitive, Json]]:
    found = []
    for number, entry in enumerate(file.header["meshes"][mesh]["primitives"]):
        if not has_triangles(entry):
            continue
        primitive = read_primitive(file, entry, f"meshes[{mesh}].primitives[{number}]")
        if not (corners := len(primitive.indices)):
            continue
        if "NORMAL" not in primitive.attributes:  # glTF asks for flat shading
            width = sum(it.shape[1] for group in (primitive.attributes, *primitive.targets) for it in group.values())
            file.budget.spend(Limit.NUMBERS, corners * width)
            primitive = primitive.of_vertices(primitive.indices, np.arange(corners))
        found.append((primitive, entry))
    return found
