"""A parsed glTF or GLB file: its checked header, its data and its tree of nodes."""

from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from diorama.runtime.assets.gltf import schema
from diorama.runtime.assets.gltf.accessors import Accessors
from diorama.runtime.assets.gltf.buffers import Buffers
from diorama.runtime.assets.gltf.header import check_version, damaged, read_header
from diorama.runtime.assets.gltf.limits import MAX_DEPTH, MAX_NODES, Budget, Limit
from diorama.runtime.assets.model import AssetContent, AssetError, unique_names
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import IDENTITY, Array, normalized
from diorama.runtime.geometry.skeleton import POSITION, ROTATION, SCALE
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

DRACO = "KHR_draco_mesh_compression"
INSTANCING = "EXT_mesh_gpu_instancing"
LIGHTS = "KHR_lights_punctual"
WEBP = "EXT_texture_webp"
# These change how data is stored, and leave no trace once it is read.
STORAGE_EXTENSIONS = (DRACO, *schema.MESHOPT_EXTENSIONS, "KHR_mesh_quantization", INSTANCING, WEBP)
# Blender and Godot mark these as required in a level, but its meshes are whole without them.
_NOT_OF_MESHES = (LIGHTS, "KHR_node_visibility", "OMI_physics_body", "OMI_physics_shape", "GODOT_single_root")
_MATERIAL_EXTENSIONS = (
    "KHR_texture_transform",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
)


class GltfFile:
    """Making one, and any of its methods, may raise an AssetError that names the cause.

    All that `schema.HEADER` lists can be trusted in `header`. Check anything else with `schema.checked`.
    `other_extensions` are those that the caller reads for itself.
    """

    def __init__(self, content: AssetContent, other_extensions: Collection[str] = ()) -> None:
        self.header = read_header(content.data)
        check_version(self.header)
        schema.checked(self.header, schema.EXTENSION_LISTS, self.header)
        known = {*STORAGE_EXTENSIONS, *_MATERIAL_EXTENSIONS, *other_extensions}
        for name in self.header.get("extensionsRequired", ()):
            if name not in known and name not in _NOT_OF_MESHES:
                raise AssetError(f"It requires the extension {excerpt(name, 80)}, which Diorama does not read.")
        used = dict.fromkeys(self.header.get("extensionsUsed", ()))
        self.unread_extensions = [name for name in used if name not in known]
        schema.checked(self.header, schema.HEADER, self.header)
        self.nodes: list[Json] = self.header.get("nodes", [])
        self.parents = _parents(self.nodes)  # -1 for a root
        self._generations = _generations(self.nodes, self.parents)
        self.budget = Budget()
        self.budget.add_file(len(content.data))
        self.buffers = Buffers(content, self.header, self.budget)
        self.accessor = Accessors(self.header, self.buffers, self.budget).read

    @cached_property
    def roots(self) -> list[int]:
        """The top nodes of the scene that the file shows. A file with no scene shows all of its nodes."""
        if not (scenes := self.header.get("scenes")):
            return np.flatnonzero(self.parents < 0).tolist()
        listed = dict.fromkeys(scenes[self.header.get("scene", 0)].get("nodes", ()))
        inner = set(self._descend(child for root in listed for child in self.nodes[root].get("children", ())))
        return [root for root in listed if root not in inner]

    @cached_property
    def scene_nodes(self) -> list[int]:
        """The nodes of that scene, each before its children."""
        return self._descend(self.roots)

    @cached_property
    def node_names(self) -> list[str]:
        """A unique name for each node. One that has none takes its mesh's. They are the names of the model's parts."""
        meshes: list[Json] = [self.header["meshes"][it["mesh"]] if "mesh" in it else {} for it in self.nodes]
        return unique_names(
            node.get("name") or mesh.get("name") or f"node{index}"
            for index, (node, mesh) in enumerate(zip(self.nodes, meshes, strict=True))
        )

    @cached_property
    def rest_poses(self) -> Array:
        """Each node's position, rotation and scale in its parent."""
        return _with_unit_rotations(np.array([_rest_pose(node) for node in self.nodes], float).reshape(-1, 10))

    @cached_property
    def local_matrices(self) -> Array:
        matrices = pose_matrices(self.rest_poses)
        for index, node in enumerate(self.nodes):
            if "matrix" in node:
                matrices[index, :3] = _matrix_of(node)[:3]
        return matrices

    @cached_property
    def world_matrices(self) -> Array:
        matrices = self.local_matrices.copy()
        with np.errstate(all="ignore"):
            for nodes in self._generations[1:]:
                matrices[nodes] = matrices[self.parents[nodes]] @ matrices[nodes]
        if not np.isfinite(matrices).all():
            raise damaged("its nodes' transforms are out of range")
        return matrices

    def morph_target_count(self, node: int) -> int:
        return self._morph_target_counts[self.nodes[node]["mesh"]] if "mesh" in self.nodes[node] else 0

    def instance_count(self, node: int) -> int:
        """Returns how many times a node draws its mesh, without reading any data."""
        counts = {self.header["accessors"][it]["count"] for it in self._instance_attributes(node).values()}
        if len(counts) > 1:
            raise damaged(f"the instance attributes of nodes[{node}] have different counts")
        return counts.pop() if counts else 1

    def instance_poses(self, node: int) -> Array | None:
        """Returns the position, rotation and scale of each copy of a node's mesh, or None if it is not instanced."""
        if not (attributes := self._instance_attributes(node)):
            return None
        count = self.instance_count(node)
        self.budget.spend(Limit.NUMBERS, 100 * count)  # with the matrices that are made of them
        poses = np.tile([0.0, 0, 0, *IDENTITY, 1, 1, 1], (count, 1))
        for name, columns in (("TRANSLATION", POSITION), ("ROTATION", ROTATION), ("SCALE", SCALE)):
            if name in attributes:
                poses[:, columns] = self.accessor(attributes[name], [columns.stop - columns.start])
        return _with_unit_rotations(poses)

    @cached_property
    def _morph_target_counts(self) -> list[int]:
        meshes = self.header["meshes"]
        return [max((len(it.get("targets", ())) for it in mesh["primitives"]), default=0) for mesh in meshes]

    def _instance_attributes(self, node: int) -> dict[str, int]:
        return self.nodes[node].get("extensions", {}).get(INSTANCING, {}).get("attributes", {})

    def _descend(self, tops: Iterable[int]) -> list[int]:
        found: dict[int, None] = {}
        pending = list(tops)[::-1]
        while pending:
            if (node := pending.pop()) not in found:
                found[node] = None
                pending += self.nodes[node].get("children", [])[::-1]
        return list(found)


def pose_matrices(poses: Array) -> Array:
    return rotations.transform(poses[:, POSITION], poses[:, ROTATION], poses[:, SCALE])


def _parents(nodes: list[Json]) -> Array:
    if len(nodes) > MAX_NODES:
        raise AssetError(f"It has more than {MAX_NODES:,} nodes.")
    parents = np.full(len(nodes), -1)
    for index, node in enumerate(nodes):
        for child in node.get("children", ()):
            if parents[child] >= 0:
                raise damaged(f"nodes[{child}] is listed as a child more than once")
            parents[child] = index
    return parents


def _generations(nodes: list[Json], parents: Array) -> list[list[int]]:
    """Returns the roots, then their children, and so on."""
    generations = [np.flatnonzero(parents < 0).tolist()]
    while children := [child for node in generations[-1] for child in nodes[node].get("children", ())]:
        if len(generations) == MAX_DEPTH:
            raise AssetError(f"Its nodes are nested more than {MAX_DEPTH} deep.")
        generations.append(children)
    if sum(map(len, generations)) < len(nodes):
        raise damaged("its nodes form a cycle, in which one is its own ancestor")
    return generations


def _matrix_of(node: Json) -> Array:
    return np.array(node["matrix"], float).reshape(4, 4).T


def _rest_pose(node: Json) -> list[float]:
    if "matrix" not in node:
        return [*node.get("translation", (0, 0, 0)), *node.get("rotation", IDENTITY), *node.get("scale", (1, 1, 1))]
    matrix = _matrix_of(node)
    scale = np.linalg.norm(matrix[:3, :3], axis=0) * (-1 if np.linalg.det(matrix[:3, :3]) < 0 else 1)
    return [*matrix[:3, 3], *rotations.from_matrix(matrix[:3, :3] / np.where(scale, scale, 1)), *scale]


def _with_unit_rotations(poses: Array) -> Array:
    is_usable = np.abs(poses[:, ROTATION]).max(axis=1, keepdims=True) > 1e-9
    poses[:, ROTATION] = np.where(is_usable, normalized(poses[:, ROTATION]), IDENTITY)
    return poses
