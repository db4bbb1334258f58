"""A model whose bulk is in the document, and from which any number of instances can be made."""

from collections.abc import Callable
from dataclasses import dataclass, field

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.geometry.skeleton import Skeleton
from diorama.runtime.scene.json_text import Json


@dataclass
class StoredModel:
    """Its entries are glTF's. Accessors and textures are the document's, and every other index is the model's own."""

    roots: list[int]
    nodes: dict[int, Json]
    meshes: dict[int, Json]  # each primitive holds its material itself, in place of an index, so that it can be tinted
    skins: dict[int, Json] = field(default_factory=dict)
    animations: list[Json] = field(default_factory=list)
    skeleton: Skeleton | None = None  # its bones are numbered as the nodes are
    losses: list[str] = field(default_factory=list)  # each completes a sentence that starts with the model's name
    parts: dict[str, list[int]] = field(default_factory=dict)  # the nodes that draw each part
    plain_parts: set[str] = field(default_factory=set)  # those that are one mesh, with no skin or morph targets

    def add_mesh(self, mesh: Json) -> int:
        self.meshes[index := -len(self.meshes) - 1] = mesh  # the file's own meshes have the other indices
        return index

    def add_nodes(self, document: GltfDocument, add_mesh: Callable[[int], int]) -> dict[int, int]:
        """Adds a copy of its nodes and skins, and returns the document's index for each node."""
        indices = {own: index for index, own in enumerate(self.nodes, len(document.entries("nodes")))}
        skins = {
            own: document.add("skins", skin | {"joints": [indices[joint] for joint in skin["joints"]]})
            for own, skin in self.skins.items()
        }
        for entry in map(dict, self.nodes.values()):
            if "children" in entry:
                entry["children"] = [indices[child] for child in entry["children"]]
            if "mesh" in entry:
                entry["mesh"] = add_mesh(entry["mesh"])
            if "skin" in entry:
                entry["skin"] = skins[entry["skin"]]
            document.add("nodes", entry)
        return indices


def with_nodes(animation: Json, indices: dict[int, int]) -> Json:
    """Returns a model's animation for the copy of its nodes that has these indices."""
    channels = [it | {"target": it["target"] | {"node": indices[it["target"]["node"]]}} for it in animation["channels"]]
    return animation | {"channels": channels}
