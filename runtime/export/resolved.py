"""The exporter that writes the resolved level itself, as JSON for other programs."""

import json
import os
from pathlib import Path

from diorama.runtime.export.exporter import ExportOptions, level_to_export
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import Level, without_prefabs
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.scene_tree import SceneTree

_LONG_LISTS = ("nodes", "connections", "prefabs", "tileSets", "materials", "meshes")

_compact = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


def plan_resolved(tree: SceneTree, plan: ExportPlan, options: ExportOptions) -> None:
    """Plans the level's file. Its paths start from its own folder, into which a bundle copies what they name."""
    from diorama.runtime.level.resolve import resolve_level

    output_folder = plan.destination.parent
    if not options.bundle:
        plan.add(plan.destination, _serialize(level_to_export(tree, plan, options, output_folder)))
        return
    level, folder = level_to_export(tree, plan, options), plan.scene.parent.resolve()
    if far := next((it for it in level["files"] if (folder / it).drive != folder.drive), None):
        message = f"'{far}' is on another drive, so it can't be bundled. Copy it into the project, or export no bundle."
        raise SceneError.in_file(plan.scene, "unwritable", message)
    # Starting from a folder that holds every file keeps each model's files in their places relative to it.
    folders = (Path(os.path.normpath(folder / file)).parent for file in level["files"])
    common = Path(os.path.commonpath([folder, *folders]))
    if common != folder:
        level = resolve_level(tree, common)
        level = without_prefabs(level) if options.flatten else level
    for file in level["files"]:
        plan.copy(common / file, output_folder / file)
    plan.add(plan.destination, _serialize(level))


def _serialize(level: Level) -> bytes:
    """Puts each node and mesh on a line of its own, so that two exports can be compared."""

    def member(key: str, value: Json) -> str:
        if key in _LONG_LISTS and value:
            return f'"{key}":[\n' + ",\n".join(map(_compact, value)) + "\n]"
        return f'"{key}":{_compact(value)}'

    return ("{\n" + ",\n".join(member(key, value) for key, value in level.items()) + "\n}\n").encode()
