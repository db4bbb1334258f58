"""Turns the `surfaces` of a 3D node into glTF meshes: primitives, terrain, water, voxels and plants."""

from pathlib import Path

import numpy as np

from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.box_projection import box_projected
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.material_maps import MapWriter
from diorama.runtime.export.gltf.materials import lit_material
from diorama.runtime.export.gltf.primitives import add_geometry, add_mesh
from diorama.runtime.export.gltf.transforms import decompose, trs
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import Level, LevelNode, numbers, world_matrix_of
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

# Godot 4.6 does not read EXT_mesh_gpu_instancing. So instances become nodes that share a mesh, except for these
# types, whose instances are too small and too many for a node each, and are merged.
_MERGED_TYPES = ("Foliage3D", "Flowers3D")
_TINT_STEP = 0.05  # instances whose tints differ by less share a material


class SurfaceWriter:
    def __init__(self, document: GltfDocument, level: Level, folder: Path, approximations: Approximations) -> None:
        self._document = document
        self._level = level
        self._note = approximations.note
        self._maps = MapWriter(document, folder)
        self._geometry: dict[int, Json] = {}
        self._meshes: dict[object, int] = {}

    def parts_of(self, node: LevelNode) -> list[Json]:
        """Returns the glTF nodes that draw a node's surfaces, which are not yet in the document."""
        if node["baseType"] in _MERGED_TYPES and all("instances" in it for it in node["surfaces"]):
            primitives = [it for surface in node["surfaces"] for it in self._merged(surface)]
            return [{"mesh": self._document.add_once("meshes", {"primitives": primitives})}]
        parts = []
        for surface in node["surfaces"]:
            if not self._level["meshes"][surface["mesh"]]["triangles"]:
                continue
            mapped = (
                self._mapped_mesh(node, surface) if "maps" in self._level["materials"][surface["material"]] else None
            )
            if "instances" in surface:
                parts += self._instances(surface, mapped)
            else:
                mesh = self._mesh(surface, is_double_sided=node["baseType"] == "Water3D") if mapped is None else mapped
                parts.append({"mesh": mesh, **trs([0, 0, 0], [0, 0, 0, 1], surface["scale"])})
        return parts

    def _mesh(self, surface: Json, tint: tuple[float, ...] = (1, 1, 1), is_double_sided: bool = False) -> int:
        key = (surface["mesh"], surface["material"], tint, is_double_sided)
        if key not in self._meshes:
            mesh = self._level["meshes"][surface["mesh"]]
            if surface["mesh"] not in self._geometry:
                arrays = {name: np.array(values) for name, values in mesh.items()}
                self._geometry[surface["mesh"]] = add_geometry(self._document, **arrays)
            material = self._material(surface, tint, is_double_sided or "colors" in mesh, "colors" in mesh)
            self._meshes[key] = add_mesh(self._document, self._geometry[surface["mesh"]], material)
        return self._meshes[key]

    def _mapped_mesh(self, node: LevelNode, surface: Json) -> int:
        """Adds a mesh whose UVs tile its material as Diorama does where the node is now."""
        material = self._level["materials"][surface["material"]]
        matrix = world_matrix_of(node) * [*surface["scale"], 1]
        if "instances" in surface:
            self._note(node, "Instances share one mesh, so their material turns and scales with each of them.")
        if material["mapping"] == "local" or "instances" in surface:
            matrix = np.diag([*np.linalg.norm(matrix[:3, :3], axis=0), 1])
        mesh = box_projected(self._level["meshes"][surface["mesh"]], matrix, np.array(material["uvTransform"]))
        tangents = mesh.tangents if "normal" in material["maps"] else None
        geometry = add_geometry(self._document, mesh.vertices, mesh.triangles, mesh.normals, None, mesh.uvs, tangents)
        return add_mesh(self._document, geometry, self._material(surface, (1, 1, 1), False, False))

    def _material(self, surface: Json, tint: tuple[float, ...], is_double_sided: bool, has_colors: bool) -> int:
        material = self._level["materials"][surface["material"]]
        color = [round(part * factor, 6) for part, factor in zip(material["color"], (*tint, 1), strict=True)]
        entry = lit_material(self._document, material | {"color": color})
        if "maps" in material:
            self._maps.add_maps(entry, material)
        if is_double_sided:
            entry["doubleSided"] = True
        if has_colors:  # Godot switches vertex colours on in the material, so no other mesh may share it
            entry["name"] = "Vertex colours"
        return self._document.add_once("materials", entry)

    def _instances(self, surface: Json, mapped_mesh: int | None) -> list[Json]:
        matrices, tints = _matrices_and_tints(surface)
        parts = []
        for matrix, tint in zip(matrices, numbers(np.round(tints / _TINT_STEP) * _TINT_STEP), strict=True):
            raise_if_cancelled()
            outer, *inner = decompose(matrix)
            drawn = {"mesh": self._mesh(surface, tuple(tint)) if mapped_mesh is None else mapped_mesh}
            parts.append(outer | ({"children": [self._document.add("nodes", inner[0] | drawn)]} if inner else drawn))
        return parts

    def _merged(self, surface: Json) -> list[Json]:
        """Returns the primitives that together hold every instance."""
        mesh = self._level["meshes"][surface["mesh"]]
        vertices, normals, triangles = (np.array(mesh[name]) for name in ("vertices", "normals", "triangles"))
        matrices, tints = _matrices_and_tints(surface)
        linear = matrices[:, :3, :3]
        colors = (tints[:, None] * np.array(mesh.get("colors", np.ones_like(vertices)))).reshape(-1, 3)
        peak = np.maximum(colors.max(axis=0), 1)  # a vertex colour can't be above 1, so the material takes the excess
        has_colors = bool((colors != 1).any())
        material = self._material(surface, tuple(peak.tolist()), "colors" in mesh, has_colors)
        all_vertices = (vertices @ linear.transpose(0, 2, 1) + matrices[:, None, :3, 3]).reshape(-1, 3)
        all_normals = (normals @ np.linalg.pinv(linear)).reshape(-1, 3)
        all_colors = colors / peak if has_colors else None
        starts = len(vertices) * np.arange(len(matrices))[:, None, None]
        return [
            add_geometry(self._document, all_vertices, side + starts, all_normals, all_colors) | {"material": material}
            for side in _fronts_and_backs(triangles)
        ]


def _fronts_and_backs(triangles: Array) -> list[Array]:
    """Parts the two faces of each blade. Together they enclose nothing, and Godot's mesh LOD would remove them."""
    fronts = np.unique(np.sort(triangles), axis=0, return_index=True)[1]
    return [side for side in (triangles[fronts], np.delete(triangles, fronts, axis=0)) if len(side)]


def _matrices_and_tints(surface: Json) -> tuple[Array, Array]:
    instances = surface["instances"]
    matrices = np.tile(np.eye(4), (len(instances["matrices"]), 1, 1))
    matrices[:, :3] = np.multiply(instances["matrices"], [*surface["scale"], 1])
    return matrices, np.array(instances.get("colors", np.ones((len(matrices), 3))))
