"""Folds a project into one of its scenes, for the formats that have no project file."""

from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.scene.json_address import with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.autoloads import autoload_previews, instance_json, layers_to_hide
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.scene_tree import SceneTree

_NOT_FOLDED = ("name", "icon", "firstScene", "layers", "tileSets")


def with_project_folded_in(tree: SceneTree) -> SceneTree:
    """Returns a copy of an error-free scene that holds its project's actions, and its autoloads as prefab instances."""
    scene, project = tree.scope.file, tree.scope.project_file
    if not project and "autoloads" not in scene.data:
        return tree
    data = {key: value for key, value in scene.data.items() if key != "autoloads"}
    if project and (actions := project.data.get("input")):
        data["input"] = actions | data.get("input", {})
    instances = [_with_hidden_hud(instance_json(it, tree), tree, preview) for it, preview in autoload_previews(tree)]
    if instances:
        data["root"] = data["root"] | {"children": [*data["root"].get("children", ()), *instances]}
    folded = TreeBuilder(SceneFile(data, scene.path, scene.style), tree.builder.project).tree
    folded.scope.project_file = None  # or a scene with its autoloads off would now seem to lack them
    return folded


def warn_of_unfolded(tree: SceneTree, plan: ExportPlan) -> None:
    """Names what a scene's project holds that `with_project_folded_in` can't keep."""
    if not (project := tree.scope.project_file):
        if "autoloads" in tree.scope.file.data:
            plan.warn(
                LEFT_OUT, "The scene is in no project, so its 'autoloads.mode' and 'autoloads.reset' are left out."
            )
        return
    if names := [f"'{key}'" for key in _NOT_FOLDED if project.values[key]]:
        plan.warn(LEFT_OUT, f"These settings of the project are left out: {', '.join(names)}.")
    if names := [f"'{it.name}'" for it, _ in autoload_previews(tree)]:
        message = f"The project's autoloads become part of each level, and do not last to the next: {', '.join(names)}."
        plan.warn(LEFT_OUT, message)


def _with_hidden_hud(instance: Json, tree: SceneTree, preview: SceneTree) -> Json:
    for layer in layers_to_hide(tree, preview.root):
        at = (INNER_OVERRIDES, layer.path.removeprefix("/root/")) if layer.parent else ("overrides",)
        instance = with_value(instance, (*at, "visible"), False)
    return instance
