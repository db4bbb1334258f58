"""Writes a level's nodes as glTF nodes, and gives each what it draws and collides with."""

from functools import reduce
from pathlib import Path

import numpy as np

from diorama.runtime.export.gltf.animations import AnimationWriter
from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.bodies import BodyWriter, collides
from diorama.runtime.export.gltf.cameras import add_cameras, camera_world_matrix, overview_camera
from diorama.runtime.export.gltf.coverage import is_drawn, level_extras, node_extras
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.lights import light_part, light_world_matrix
from diorama.runtime.export.gltf.models.instances import ModelWriter
from diorama.runtime.export.gltf.quads import QuadWriter
from diorama.runtime.export.gltf.surfaces import SurfaceWriter
from diorama.runtime.export.gltf.transforms import (
    TRS_DEFAULTS,
    decompose,
    matrix_in_metres,
    matrix_of_trs,
    trs,
    trs_of_pose,
)
from diorama.runtime.export.keyframes import PoseTracks, posed_paths
from diorama.runtime.export.placement import placements
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import Level, LevelNode, world_matrix_of
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_DRAWINGS = frozenset(("surfaces", "model", "modelCopies", "light", "rect", "sprite", "tiles", "label"))


class HierarchyWriter:
    """A part is a glTF node, not yet in the document, that holds a node's mesh, model, light or camera.

    A lone part is merged into its node where that moves nothing else. Otherwise parts become children.
    """

    def __init__(self, document: GltfDocument, level: Level, folder: Path, approximations: Approximations) -> None:
        self._document = document
        self._level = level
        self._note = approximations.note
        self._surfaces = SurfaceWriter(document, level, folder, approximations)
        self._quads = QuadWriter(document, level, folder)
        self._models = ModelWriter(document, level, folder, approximations)
        self._bodies = BodyWriter(document, level, approximations)
        self._cameras = add_cameras(document, [node for node in level["nodes"] if not node["isTemplate"]])
        self._placements = placements(level["nodes"])
        self._parents = {node["parent"] for node in level["nodes"]}
        self._approximations = approximations
        self._posed = posed_paths(level["nodes"])
        self._posed_indices: dict[str, int] = {}  # of those whose glTF transform is their own
        self._carried: set[str] = set()  # those that a clip moves, and their descendants
        self._indices: dict[str, int] = {}
        self._roots: list[int] = []

    def write(self) -> None:
        for node in self._level["nodes"]:
            raise_if_cancelled()
            self._write_node(node)
        if players := [node for node in self._level["nodes"] if node.get("clips")]:
            poses = PoseTracks(self._level["nodes"], self._placements)
            AnimationWriter(self._document, poses, self._posed_indices, self._approximations).write(players)
        if self._level["dimension"] == 2 and not self._cameras:
            self._roots.append(self._document.add("nodes", overview_camera(self._document, self._level)))
        self._document.add("scenes", {"name": self._level["name"], "nodes": self._roots})

    def _write_node(self, node: LevelNode) -> None:
        on_bone = self._models.place_on_bone(node)
        parent, transforms = on_bone or self._place(node)
        entry = {"name": node["name"], "extras": self._extras(node)}
        if not is_drawn(node):
            self._document.extend(entry, "KHR_node_visibility", {"visible": False})
        parts, offset = self._parts_of(node), self._offset_of_parts(node)
        if len(parts) == 1 and (merged := self._merged_transforms(node, transforms, offset, parts[0])):
            content = {key: value for key, value in parts.pop().items() if key not in TRS_DEFAULTS}
            transforms, entry = merged, entry | content
        index = self._indices[node["path"]] = self._add(entry, transforms, parent)
        if node["path"] in self._posed and not on_bone and len(transforms) == 1:
            self._posed_indices[node["path"]] = index
        if node["path"] in self._posed or node["parent"] in self._carried:
            self._carried.add(node["path"])
        if collides(node):
            self._bodies.write(node, index, is_animated=node["path"] in self._carried)
        self._add_parts(node, parts, offset, index)

    def _place(self, node: LevelNode) -> tuple[int | None, list[Json]]:
        matrix = self._placements[node["path"]].matrix
        transforms = [trs_of_pose(node["local"])] if matrix is None else decompose(self._in_metres(matrix))
        return self._indices.get(node["parent"]), transforms

    def _extras(self, node: LevelNode) -> Json:
        extras = node_extras(node, self._level)
        return extras if node["parent"] else extras | {"level": level_extras(self._level)}

    def _parts_of(self, node: LevelNode) -> list[Json]:
        if node["path"] in self._cameras:
            return [{"camera": self._cameras[node["path"]]}]
        if node["isTemplate"]:
            self._note(node, "A template becomes a plain node that neither draws nor collides.")
        elif not node["isVisible"] and not _DRAWINGS.isdisjoint(node):
            self._note(node, "What a hidden node would draw is left out, since most readers can't hide a node.")
        if not is_drawn(node):
            return []
        if node["baseType"] == "ModelInstance3D" and "model" not in node:
            self._note(node, "A 'model' that can't be loaded becomes a placeholder figure.")
        if "texture" in node["props"] and "rect" in node:
            self._note(node, "A sprite whose 'texture' can't be loaded becomes a placeholder square.")
        if "surfaces" in node:
            return self._surfaces.parts_of(node)
        if "model" in node:
            return [self._models.part_of(node)]
        if "modelCopies" in node:
            return self._models.copies_of(node)
        if "light" in node:
            return [light_part(self._document, node)]
        return self._quads.parts_of(node)

    def _offset_of_parts(self, node: LevelNode) -> Array | None:
        """Returns the matrix from a glTF node to its parts, or None if it changes nothing."""
        if "light" in node or "camera" in node:
            wanted = light_world_matrix(node) if "light" in node else camera_world_matrix(node)
            aim = np.linalg.pinv(self._in_metres(world_matrix_of(node))) @ wanted
        else:
            aim = None
        if (scale := self._placements[node["path"]].own_drawing) is None:
            return None if aim is None or np.allclose(aim, np.eye(4), atol=1e-5) else aim
        return self._in_metres(scale) if aim is None else self._in_metres(scale) @ aim

    def _merged_transforms(self, node: LevelNode, transforms: list[Json], offset: Array | None, part: Json) -> Json:
        """Returns the node's transforms with its one part's included, or None if the part must be a child."""
        if "body" in node:  # Godot makes a node either a body or a mesh
            return None
        if offset is None and TRS_DEFAULTS.keys().isdisjoint(part):
            return transforms
        if node["path"] in self._posed:  # a clip would overwrite the part's transform
            return None
        if node["path"] in self._parents or (
            self._level["dimension"] == 3 and {"translation", "rotation"} & part.keys()
        ):
            return None
        if offset is not None:
            return decompose(reduce(np.matmul, [*map(matrix_of_trs, transforms), offset, matrix_of_trs(part)]))
        # What is left is a mesh's size, and in 2D its depth, which no turn or scale of the node affects.
        own, added = TRS_DEFAULTS | transforms[-1], TRS_DEFAULTS | part
        translation = [a + b for a, b in zip(own["translation"], added["translation"], strict=True)]
        scale = [round(a * b, 8) for a, b in zip(own["scale"], added["scale"], strict=True)]
        return [*transforms[:-1], trs(translation, own["rotation"], scale)]

    def _add_parts(self, node: LevelNode, parts: list[Json], offset: Array | None, parent: int) -> None:
        suffix = next((key.title() for key in ("model", "light", "camera") if key in node), "Mesh")
        if parts and offset is not None:
            if len(parts) == 1:
                offset = offset @ matrix_of_trs(parts[0])
                content = {key: value for key, value in parts[0].items() if key not in TRS_DEFAULTS}
                self._add({"name": node["name"] + suffix, **content}, decompose(offset), parent)
                return
            parent = self._add({"name": f"{node['name']}Meshes"}, decompose(offset), parent)
        for number, part in enumerate(parts, 1):
            self._document.add_node({"name": f"{node['name']}{suffix}{number if number > 1 else ''}", **part}, parent)

    def _add(self, entry: Json, transforms: list[Json], parent: int | None) -> int:
        """Adds a node with the last of the transforms, inside a plain node for any before it."""
        if len(transforms) > 1:
            parent = self._add({"name": f"{entry['name']}Shear"}, transforms[:-1], parent)
        if parent is not None:
            return self._document.add_node(entry | transforms[-1], parent)
        self._roots.append(self._document.add("nodes", entry | transforms[-1]))
        return self._roots[-1]

    def _in_metres(self, matrix: Array) -> Array:
        return matrix_in_metres(matrix, self._level["dimension"])
