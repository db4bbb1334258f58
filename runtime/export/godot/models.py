"""Converts a model to an instance of its copied file."""

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.model_parts import edited_file, has_part_edits, name_in_file, part_materials
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.transforms import scaling
from diorama.runtime.export.godot.values import WHITE, color_from_linear
from diorama.runtime.level.data import LevelNode


def convert_model(node: LevelNode, context: Context) -> GodotNode:
    """Godot names a model's inner nodes only as it imports them, so a script finds those to tint and animate."""
    model, props = node["model"], node["props"]
    file = edited_file(node, context) if has_part_edits(node) else context.files.model(model["file"])
    if "onlyPart" in model:
        converted = GodotNode("Node3D", "Model")
    elif file.type == "PackedScene":
        converted = GodotNode("Node3D", "Model")
        converted.scene = file
    else:
        converted = GodotNode("MeshInstance3D", "Model", mesh=file)
    converted.own_matrix = scaling([model["scale"]] * 3)
    converted.set("script", context.files.script("model"))
    converted.set("part_source", file if "onlyPart" in model else None, None)
    converted.set("part_name", name_in_file(node) if "onlyPart" in model else "", "")
    converted.set("part_materials", part_materials(node, context), {})
    converted.set("tint", color_from_linear(model["tint"]), WHITE)
    converted.set("casts_shadow", model["castShadow"], False)
    converted.set("clip", clip_named(props["animation"], node), "")
    converted.set("loop", props["loop"], True)
    converted.set("fade_seconds", props["fadeSeconds"], 0.15)
    if props["animation"] and not clip_named(props["animation"], node):
        context.warn(node, "ModelInstance3D's 'animation' is not played, since it is not a clip of the model's own.")
    return converted


def clip_named(name: str, node: LevelNode) -> str:
    """Returns the clip of a model or an animated sprite that a name stands for, or "" if it has none."""
    if "model" in node:
        return next((it for it in node["model"]["clips"] if it.lower() == name.lower()), "")
    clips = node.get("sprite", {}).get("animations", ())
    tags = (it for it in clips if it not in node["props"]["animations"])
    return name if name in clips else next((it for it in tags if it.lower() == name.lower()), "")
