"""Lets a plug-in's function fill an export's plan."""

from collections.abc import Callable
from typing import Any

from diorama.editor.document.scene_access import EditError
from diorama.editor.plugins.api.export_output import ExportOutput
from diorama.editor.plugins.plugin import Plugin
from diorama.runtime.export.exporter import ExportOptions, level_to_export
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import read_only
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.scene_tree import SceneTree

ExportCallback = Callable[[dict[str, Any], ExportOutput], object]


def fill_plan_by_plugin(
    plugin: Plugin, export: ExportCallback, tree: SceneTree, plan: ExportPlan, options: ExportOptions
) -> None:
    """Raises SceneError if the plug-in turns the level down, fails, or does not write the file that the user chose."""
    level = read_only(level_to_export(tree, plan, options))

    def refusal() -> str:
        try:
            export(level, ExportOutput(plan))
        except (EditError, SceneError) as error:
            return str(error) or "The plug-in turned the level down."
        return "" if plan.destination in plan.files else f"The plug-in {plugin.name} did not write this file."

    cause = plugin.call(refusal)
    if cause is None:
        cause = f"The plug-in {plugin.name} failed. {plugin.error}"
    if cause:
        raise SceneError.in_file(plan.destination, "exporter-failed", cause)
