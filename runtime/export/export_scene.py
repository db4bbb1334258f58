"""Exports a scene, for both the command line and the editor."""

from pathlib import Path

from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.safety import review_export, write_export
from diorama.runtime.export.scene_json import plan_scene_json
from diorama.runtime.scene.problems import Problem
from diorama.runtime.tree.scene_tree import SceneTree


def export_scene(tree: SceneTree, destination: Path, flatten: bool = False, bundle: bool = False) -> list[Problem]:
    """Exports a scene, and returns the warnings. Raises SceneError."""
    plan = ExportPlan(tree.scope.file.path, destination)
    plan_scene_json(tree, plan, flatten, bundle)
    review_export(tree, plan, may_replace_scene=True)
    write_export(plan)
    return plan.warnings
