"""Applies an instance's `onlyPart` and `parts` to a stored model."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.assets.model_parts import part_alone
from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.box_projection import box_projected
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.material_maps import MapWriter
from diorama.runtime.export.gltf.materials import lit_material
from diorama.runtime.export.gltf.models.convert_model import convert_mesh
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.export.gltf.primitives import add_geometry
from diorama.runtime.level.data import Level, LevelNode, world_matrix_of
from diorama.runtime.scene.json_text import Json

_MESH_KEYS = ("mesh", "skin", "weights")


class PartWriter:
    """It adds the meshes that it makes to the stored model's own, where any instance can share them."""

    def __init__(
        self, document: GltfDocument, level: Level, folder: Path, notes: Approximations, read: Callable[[str], Model]
    ) -> None:
        self._document = document
        self._materials = level["materials"]
        self._note = notes.note
        self._maps = MapWriter(document, folder)
        self._read = cache(read)

    def edited(self, node: LevelNode, stored: StoredModel) -> StoredModel:
        model = node["model"]
        if "onlyPart" in model:
            stored = self._alone(stored, model["file"], model["onlyPart"])
        if "hiddenParts" not in model and "partMaterials" not in model:
            return stored
        nodes = dict(stored.nodes)
        for name, material in model.get("partMaterials", {}).items():
            for index in stored.parts.get(name, ()):
                nodes[index] = nodes[index] | {"mesh": self._restyled(node, stored, name, index, material)}
        for index in (it for name in model.get("hiddenParts", ()) for it in stored.parts.get(name, ())):
            nodes[index] = {key: value for key, value in nodes[index].items() if key not in _MESH_KEYS}

        def has_target(channel: Json) -> bool:
            return channel["target"]["path"] != "weights" or "mesh" in nodes[channel["target"]["node"]]

        animations = [it | {"channels": list(filter(has_target, it["channels"]))} for it in stored.animations]
        used_skins = {it["skin"] for it in nodes.values() if "skin" in it}
        return replace(
            stored,
            nodes=nodes,
            skins={index: skin for index, skin in stored.skins.items() if index in used_skins},
            animations=[it for it in animations if it["channels"]],
        )

    def _alone(self, stored: StoredModel, file: str, name: str) -> StoredModel:
        """Returns a model whose one node has no transform."""
        if name in stored.plain_parts:
            mesh = stored.nodes[stored.parts[name][0]]["mesh"]
        elif alone := part_alone(self._read(file), name):
            mesh = stored.add_mesh(convert_mesh(self._document, alone, name))
        else:
            return StoredModel([0], {0: {}}, stored.meshes)
        return StoredModel([0], {0: {"mesh": mesh}}, stored.meshes, parts={name: [0]}, plain_parts={name})

    def _restyled(self, node: LevelNode, stored: StoredModel, name: str, index: int, material_index: int) -> int:
        mesh, material = stored.meshes[stored.nodes[index]["mesh"]], self._materials[material_index]
        entry, primitives = lit_material(self._document, material), mesh["primitives"]
        if any(it["material"].get("doubleSided") for it in primitives):
            entry["doubleSided"] = True
        if "maps" in material and name in stored.plain_parts and (projected := self._projected(node, name, material)):
            self._maps.add_maps(entry, material)
            primitives = [projected]
        elif "maps" in material:
            self._note(node, "In 'parts', a material loses its images on a part that is skinned, morphed or instanced.")
        return stored.add_mesh(mesh | {"primitives": [_uncolored(it) | {"material": entry} for it in primitives]})

    def _projected(self, node: LevelNode, name: str, material: Json) -> Json:
        """Returns a part's geometry, with UVs that tile its material as Diorama does where the part is at rest."""
        model = self._read(node["model"]["file"])
        if not (part := part_alone(model, name)):
            return None
        matrix = world_matrix_of(node) * [*[node["model"]["scale"]] * 3, 1]
        if material["mapping"] == "local":
            matrix = np.diag([*np.linalg.norm(matrix[:3, :3], axis=0), 1])
        if "onlyPart" not in node["model"]:
            matrix = matrix @ model.part_matrices.get(name, np.eye(4))
        arrays = {"vertices": part.vertices, "normals": part.normals, "triangles": part.triangles}
        mesh = box_projected(arrays, matrix, np.array(material["uvTransform"]))
        tangents = mesh.tangents if "normal" in material["maps"] else None
        return add_geometry(self._document, mesh.vertices, mesh.triangles, mesh.normals, None, mesh.uvs, tangents)


def _uncolored(primitive: Json) -> Json:
    return primitive | {"attributes": {name: it for name, it in primitive["attributes"].items() if name != "COLOR_0"}}
