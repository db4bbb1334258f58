"""Converts the copies of models in a grid map or a scatter."""

from pathlib import PurePosixPath

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import packed
from diorama.runtime.level.data import LevelNode, is_embedded
from diorama.runtime.scene.json_text import Json


def convert_model_copies(node: LevelNode, context: Context) -> GodotNode:
    return GodotNode("Node3D", "Models").add(*(_copies(group, context) for group in node["modelCopies"]))


def _copies(group: Json, context: Context) -> GodotNode:
    """A model's meshes exist only once Godot has imported it, so a script puts them into MultiMeshes."""
    converted = GodotNode("Node3D", "Model" if is_embedded(group["file"]) else PurePosixPath(group["file"]).stem)
    converted.set("script", context.files.script("model_copies"))
    converted.set("model", context.files.model(group["file"]))
    converted.set("transforms", packed("Float32", group["matrices"]))
    converted.set("casts_shadow", group["castShadow"], True)
    return converted
