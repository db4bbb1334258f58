"""Converts the nodes of a glTF level.

Diorama's physics ignores the scale of a body and of its ancestors. So those are imported unscaled, and their scale
moves down to their shapes and to what they draw.
"""

import numpy as np

from diorama.editor.importers.gltf.bodies import Bodies
from diorama.editor.importers.gltf.extensions import VISIBILITY, extension_of
from diorama.editor.importers.gltf.extras import Extras
from diorama.editor.importers.gltf.lights import Lights, camera_node, sun_position
from diorama.editor.importers.gltf.meshes import Meshes
from diorama.editor.importers.gltf.poses import has_shear, is_identity, placed, rigid_part
from diorama.editor.importers.gltf.shapes import Shapes
from diorama.editor.importers.gltf.suffixes import BODY_SUFFIXES, UNDRAWN_SUFFIXES, split_suffix
from diorama.editor.importers.node_json import make_names_unique, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_ORIGIN = np.eye(4)


class Hierarchy:
    def __init__(self, file: GltfFile, meshes: Meshes, plan: ImportPlan) -> None:
        self._file = file
        self._plan = plan
        self._meshes = meshes
        self._shapes = Shapes(file, plan)
        self.extras = Extras(file, plan)
        self.lights = Lights(file, plan)
        self._names: dict[int, str] = {}  # of the nodes that are imported, each before its children
        self._suffixes: dict[int, str] = {}
        roots = set(file.roots)
        for node in file.scene_nodes:
            if node in roots or file.parents[node] in self._names:
                self._read_name(node)
        self._bodies = Bodies(file, list(self._names), self._shapes, plan)
        self._joints = {joint for skin in file.header.get("skins", ()) for joint in skin["joints"]}
        self._holds_a_body: set[int] = set()
        for node in reversed(self._names):
            if node in self._holds_a_body or self._bodies.roles_of(node) or self._suffixes[node] in BODY_SUFFIXES:
                self._holds_a_body |= {node, int(file.parents[node])}

    def convert(self, nodes: list[int], parent_world: Array = _ORIGIN, lost_scale: Array = _ORIGIN) -> list[Json]:
        """`parent_world` is the converted parent's matrix, and `lost_scale` what it lacks of the glTF parent's."""
        converted = (self._convert(it, parent_world, lost_scale) for it in nodes if it in self._names)
        return list(filter(None, converted))

    def _read_name(self, node: int) -> None:
        entry = self._file.nodes[node]
        whole_name = entry.get("name") or self._file.node_names[node]
        name, suffix = split_suffix(whole_name)
        if suffix == "noimp":
            self._plan.leave_out("Nodes whose names end in -noimp, and all that is under them", whole_name)
            return
        if not suffix and "mesh" in entry:
            of_mesh = split_suffix(self._file.header["meshes"][entry["mesh"]].get("name", ""))[1]
            suffix = of_mesh if of_mesh in ("col", "convcol") else ""
        if suffix in BODY_SUFFIXES and not self._meshes.part_of(node):
            self._plan.leave_out("The collision suffixes of nodes that have no mesh", whole_name)
            name, suffix = whole_name, ""
        elif suffix and suffix not in BODY_SUFFIXES:
            self._plan.leave_out("Godot's occluders, navigation meshes, vehicles and wheels", whole_name)
            name = whole_name
        self._names[node], self._suffixes[node] = name, suffix

    def _convert(self, node: int, parent_world: Array, lost_scale: Array) -> Json:
        raise_if_cancelled()
        entry, name = self._file.nodes[node], self._names[node]
        matrix, own_scale = lost_scale @ self._file.local_matrices[node], _ORIGIN
        if node in self._holds_a_body:
            rigid = rigid_part(matrix)
            matrix, own_scale = rigid, np.linalg.inv(rigid) @ matrix
        world = parent_world @ matrix
        children = self.convert(entry.get("children", ()), world, own_scale)
        bodies = [self._bodies.node(it, name, np.linalg.pinv(world)) for it in self._bodies.roles_of(node)]
        if self._suffixes[node] in BODY_SUFFIXES and not self._bodies.roles_of(node):
            bodies.append(self._suffix_body(node, own_scale))
        contents = self._contents(node)
        props = self.extras.props_of(node)
        if not extension_of(entry, VISIBILITY).get("visible", True):
            props["visible"] = False
        is_placeholder = node in self._joints or node in self._bodies.shape_nodes
        if is_placeholder and not (children or bodies or contents or props):
            return None
        is_sun = any(it["type"] == "DirectionalLight3D" for it in contents)
        if not bodies and len(contents) == 1 and is_identity(own_scale) and not (is_sun and children):
            raw = contents.pop() | {"name": raw_node(name, "Node3D")["name"]}
            matrix = self._aimed(node, parent_world) if is_sun else matrix
        else:
            raw = bodies.pop(0) if bodies else raw_node(name, "Node3D")
        own = [
            placed(it, self._aimed(node, world) if it["type"] == "DirectionalLight3D" else own_scale) for it in contents
        ]
        if all_children := [*own, *raw.pop("children", ()), *bodies, *children]:
            make_names_unique(all_children)
        keys = {"props": raw.get("props", {}) | props, "groups": self.extras.groups_of(node), "children": all_children}
        return placed(raw | {key: value for key, value in keys.items() if value}, matrix)

    def _contents(self, node: int) -> list[Json]:
        """Returns the nodes for a node's mesh, light and camera. The mesh is first, for an auto collider to find."""
        entry, contents = self._file.nodes[node], []
        if self._meshes.part_of(node):
            contents.append(self._meshes.node(node, is_drawn=self._suffixes[node] not in UNDRAWN_SUFFIXES))
        if light := self.lights.entry_of(node):
            contents.append(self.lights.node("Light", light))
        if "camera" in entry:
            camera = camera_node(self._names[node], self._file.header["cameras"][entry["camera"]], self._plan)
            contents.append(camera | {"name": "Camera"})
        return contents

    def _aimed(self, sun: int, parent_world: Array) -> Array:
        matrix = np.eye(4)
        matrix[:3, 3] = (np.linalg.pinv(parent_world) @ [*sun_position(self._file.world_matrices[sun]), 1])[:3]
        return matrix

    def _suffix_body(self, node: int, own_scale: Array) -> Json:
        """An auto collider follows the mesh in the file. It can't be sheared, and is a hull only on a moving body."""
        suffix, name = self._suffixes[node], self._names[node]
        collider = {"shape": "auto"}
        if suffix.startswith("conv") or has_shear(own_scale):
            kind = "trimesh" if suffix in ("col", "colonly") else "convex"
            piece = self._shapes.mesh_piece(kind, self._meshes.geometry_of(node), own_scale)
            collider = self._shapes.colliders([piece], False, name)[0]
        raw = raw_node(name, "RigidBody3D" if suffix == "rigid" else "StaticBody3D")
        return raw | {"props": {"collider": collider}}
