"""A model whose bulk is in the document, and from which any number of instances can be made."""

from dataclasses import dataclass, field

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
