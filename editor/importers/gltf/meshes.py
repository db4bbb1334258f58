"""Makes the nodes that draw a level's meshes. Each names a part of the glTF file, so nothing is copied."""

import numpy as np

from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.gltf.primitives import has_triangles
from diorama.runtime.assets.gltf.surfaces import mesh_nodes
from diorama.runtime.assets.model import AssetContent, Model
from diorama.runtime.assets.model_parts import part_alone
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.scene.files import file_stem
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt


class Meshes:
    """Raises AssetError if the file can't be read as a model, which is how the scene will read it."""

    def __init__(self, file: GltfFile, content: AssetContent, plan: ImportPlan) -> None:
        self._key = file_stem(plan.source.stem, "level")
        self._parts: dict[int, str] = {}
        self._model: Model | None = None
        self.assets = {self._key: {"type": "model", "url": plan.url_of(plan.source)}}
        plan.used_files.update(dependency_paths(plan.source))
        nodes = mesh_nodes(file)
        primitives = {node: file.header["meshes"][mesh]["primitives"] for node, mesh in nodes.items()}
        if any(has_triangles(it) for own in primitives.values() for it in own):
            self._model = read_gltf_model(content)
            for texture, cause in self._model.texture_errors.items():
                plan.warn("missing-texture", f"The texture {excerpt(texture, 80)} can't be read. {cause}")
        for node, own in primitives.items():
            plan.leave_out("Points and lines", file.node_names[node], not all(map(has_triangles, own)))
        self._share_parts(file, nodes, plan)

    def part_of(self, node: int) -> str | None:
        return self._parts.get(node)

    def geometry_of(self, node: int) -> Mesh:
        alone = self._model and part_alone(self._model, self._parts[node])
        assert alone
        return alone

    def node(self, node: int, is_drawn: bool) -> Json:
        props = {"model": f"${self._key}", "onlyPart": self._parts[node], "castShadow": True}
        return raw_node("Mesh", "ModelInstance3D", **props, visible=omit_default(True, is_drawn))

    def _share_parts(self, file: GltfFile, nodes: dict[int, int], plan: ImportPlan) -> None:
        """Nodes that have the same mesh name the same part, so that they are drawn in one batch."""
        shared: dict[object, str] = {}
        drawn = [it for it in nodes if self._model and self._model.parts_by_name[file.node_names[it]].ranges]
        stretches = np.linalg.svd(file.world_matrices[drawn, :3, :3], compute_uv=False)
        is_flat = stretches[:, 2] <= stretches[:, 0] * 1e-9  # a part's own shape can't be had back from such a node
        for node, flat in sorted(zip(drawn, is_flat.tolist(), strict=True), key=lambda it: it[1]):
            entry = file.nodes[node]
            is_plain = "skin" not in entry and "weights" not in entry and file.instance_poses(node) is None
            key = nodes[node] if is_plain else ("own", node)
            plan.leave_out(
                "The thickness of meshes with a scale of 0", file.node_names[node], flat and key not in shared
            )
            self._parts[node] = shared.setdefault(key, file.node_names[node])
