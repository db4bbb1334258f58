"""Plans the export of a level to Godot: its scene, a scene for each prefab, and what they need."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np

from diorama.runtime.export.godot import cameras
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.coverage import COVERAGE
from diorama.runtime.export.godot.input_actions import InputActions
from diorama.runtime.export.godot.instancing import Prefab, scene_file
from diorama.runtime.export.godot.layers import GodotLayers
from diorama.runtime.export.godot.lighting import surroundings
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.player import CONTROLLER_TYPES
from diorama.runtime.export.godot.project_files import ProjectFiles
from diorama.runtime.export.godot.scene_builder import SceneBuilder
from diorama.runtime.export.godot.transforms import set_matrix
from diorama.runtime.export.godot.values import Resource, vector
from diorama.runtime.export.left_out import LEFT_OUT, warn_of_nodes
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.geometry.rotations import in_3d
from diorama.runtime.level.data import Level, matrix_of

_MAX_Z_INDEX = 2000  # so that the difference of any two is within Godot's 4,096


def plan_godot(level: Level, plan: ExportPlan) -> None:
    files = ProjectFiles(plan)
    layers = GodotLayers(level, files.project_text())
    actions = InputActions(level)
    z_indices = _z_indices(level)
    cache: dict[Hashable, Resource] = {}

    prefabs: list[Prefab] = []
    for prefab in level["prefabs"]:  # each comes after those that it uses
        builder = SceneBuilder(Context(level, prefab["nodes"], files, layers, cache), actions, z_indices)
        root = builder.finish(prefab["connections"])
        name = Path(prefab["file"]).stem.removesuffix(".scene")
        prefabs.append(Prefab(root, files.scene(name, scene_file(root, prefabs))))

    context = Context(level, level["nodes"], files, layers, cache)
    builder = SceneBuilder(context, actions, z_indices)
    builder.root.add(surroundings(level, files), _settings_node(level, actions, files))
    _add_camera_if_missing(builder, context)
    files.add_level(scene_file(builder.finish(level["connections"]), prefabs))
    files.add_project_if_missing(level["name"], layers.project_section())
    layers.report(plan)
    _report(context, actions, plan)


def _z_indices(level: Level) -> dict[float, int]:
    """Returns a z index for each draw order: the same number if Godot allows them all, and otherwise its rank."""
    nodes = (node for scene in (level, *level["prefabs"]) for node in scene["nodes"])
    orders = sorted({0.0, *(node.get("drawOrder", 0.0) for node in nodes)})
    if all(it == int(it) and abs(it) <= _MAX_Z_INDEX for it in orders):
        return {it: int(it) for it in orders}
    zero, step = orders.index(0.0), min(_MAX_Z_INDEX / len(orders), 1)
    return {it: round((rank - zero) * step) for rank, it in enumerate(orders)}


def _settings_node(level: Level, actions: InputActions, files: ProjectFiles) -> GodotNode:
    """Returns the node that holds what Godot keeps in a project's settings, which an export must leave alone."""
    return GodotNode(
        "Node",
        "LevelSettings",
        script=files.script("level_settings"),
        is_2d=level["dimension"] == 2,
        gravity=vector(in_3d(level["gravity"])),
        actions=actions.events,
    )


def _add_camera_if_missing(builder: SceneBuilder, context: Context) -> None:
    nodes = context.level["nodes"]
    if any("camera" in node for node in nodes):
        return
    players = [it["parent"] for it in nodes if it["baseType"] in CONTROLLER_TYPES and not it["isTemplate"]]
    if players and context.dimension == 2:
        builder.built_from(context.nodes[players[0]]).add(GodotNode("Camera2D"))
        return
    camera, matrix = cameras.overview_camera(nodes, context.dimension)
    set_matrix(camera, np.linalg.pinv(matrix_of(nodes[0]["local"])) @ matrix, context.dimension)
    builder.root.add(camera)


def _report(context: Context, actions: InputActions, plan: ExportPlan) -> None:
    level = context.level
    # The behaviours that make a camera follow do run in Godot.
    nodes = [it | {"script": None} if cameras.follow_target(it, context) else it for it in level["nodes"]]
    COVERAGE.report(level | {"nodes": nodes}, plan)
    for node in nodes:
        if node["baseType"] == "Water3D":
            context.warn(node, "Water3D becomes a flat surface, which has no waves and lifts nothing.")
        elif node["baseType"] == "ModelInstance3D" and "model" not in node:
            context.warn(node, "ModelInstance3D's 'model' can't be read, so a placeholder figure stands in for it.")
        elif "texture" in node["props"] and "rect" in node:
            context.warn(node, f"{node['type']}'s 'texture' can't be read, so a placeholder stands in for it.")
    for message, paths in context.approximations.items():
        warn_of_nodes(plan, message, paths)
    if keys := actions.keys_left_out:
        plan.warn(LEFT_OUT, f"The scene's 'input' has keys that Godot lacks: {', '.join(dict.fromkeys(keys))}.")
    if level["strings"]:
        plan.warn(LEFT_OUT, "Of the scene's 'strings', only the English that the HUD starts with is written.")
    if any(action.get("touch") for action in level["input"].values()):
        plan.warn(LEFT_OUT, "The on-screen controls of the scene's 'input' are left out.")
