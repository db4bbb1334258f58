"""Writes a model whose parts are edited as a GLB file of its own, since Godot renames and merges nodes on import."""

import hashlib
from pathlib import Path

from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.instances import ModelWriter
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.materials import convert_material
from diorama.runtime.export.godot.values import ExternalResource, Resource
from diorama.runtime.level.data import Level, LevelNode
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_EDITS = ("onlyPart", "hiddenParts", "partMaterials")


def has_part_edits(node: LevelNode) -> bool:
    return any(key in node["model"] for key in _EDITS)


def name_in_file(node: LevelNode) -> str:
    """Returns a name for the node's edits that Godot leaves as it is."""
    return "p" + hashlib.sha256(repr([node["model"].get(it) for it in _EDITS]).encode()).hexdigest()[:16]


def edited_file(node: LevelNode, context: Context) -> ExternalResource:
    """Returns the edited model. All the lone parts of one model share a file, so that its textures are stored once."""
    file, is_alone = node["model"]["file"], "onlyPart" in node["model"]

    def content(folder: Path) -> bytes:
        scenes = (context.level, *context.level["prefabs"])
        lone = (it for scene in scenes for it in scene["nodes"] if "onlyPart" in it.get("model", ()))
        nodes = [it for it in lone if it["model"]["file"] == file] if is_alone else [node]
        return _glb({name_in_file(it): it for it in nodes}, context.level, folder)

    return context.files.made_from_model(file, "" if is_alone else name_in_file(node), content)


def part_materials(node: LevelNode, context: Context) -> dict[str, Resource]:
    """Returns the shared materials, by the names of those that stand in for them in the edited file."""
    model = node["model"]
    surface = {"scale": [model["scale"]] * 3, "receiveShadow": True}
    return {
        _stand_in_name(index): convert_material(node, surface | {"material": index}, context)
        for index in model.get("partMaterials", {}).values()
    }


def _stand_in_name(material: int) -> str:
    return f"shared_material_{material}"


def _glb(nodes: dict[str, LevelNode], level: Level, folder: Path) -> bytes:
    plain = {name: _unadorned(node, name) for name, node in nodes.items()}
    stand_ins = [
        {key: value for key, value in material.items() if key != "maps"} | {"name": _stand_in_name(index)}
        if "name" in material
        else material
        for index, material in enumerate(level["materials"])
    ]
    document = GltfDocument()
    models = ModelWriter(document, {"nodes": list(plain.values()), "materials": stand_ins}, folder, Approximations())
    roots = []
    for name, node in plain.items():
        raise_if_cancelled()
        roots.append(document.add("nodes", {"name": name} | models.part_of(node)))
    document.add("scenes", {"nodes": roots})
    return document.as_glb()


def _unadorned(node: LevelNode, path: str) -> Json:
    """Returns a node without what its script applies in Godot."""
    model = node["model"] | {"tint": [1, 1, 1], "scale": 1}
    return node | {"path": path, "model": model, "isVisible": True, "isTemplate": False, "files": {}}
