"""Rewrites a compressed, quantized or instanced model for a program that reads only plain glTF."""

from functools import cache

from diorama.runtime.assets.gltf.file import STORAGE_EXTENSIONS, WEBP
from diorama.runtime.assets.gltf.header import read_header
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.copy_model import copy_model
from diorama.runtime.export.gltf.models.stored_model import with_nodes


def is_stored_plainly(data: bytes) -> bool:
    """WebP textures count as plain, since Godot reads them."""
    header = read_header(data)
    named = [*(header.get("extensionsUsed") or ()), *(header.get("extensionsRequired") or ())]
    return not any(name in STORAGE_EXTENSIONS and name != WEBP for name in named)


def plain_glb(content: AssetContent) -> bytes:
    """Returns a GLB file that holds the model and its textures. Raises AssetError."""
    document = GltfDocument()
    model = copy_model(document, content)

    @cache
    def add_mesh(index: int) -> int:
        mesh = model.meshes[index]
        primitives = [it | {"material": document.add_once("materials", it["material"])} for it in mesh["primitives"]]
        return document.add("meshes", mesh | {"primitives": primitives})

    indices = model.add_nodes(document, add_mesh)
    for animation in model.animations:
        document.add("animations", with_nodes(animation, indices))
    document.add("scenes", {"nodes": [indices[root] for root in model.roots]})
    return document.as_glb()
