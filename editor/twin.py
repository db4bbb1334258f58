"""The tree that Play starts from: built from a copy of the JSON that export writes, with the document's keys."""

import json
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path

from editor.workspace import Workspace
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.tree.builder import Builder
from runtime.tree.project import Project
from runtime.tree.scene_tree import SceneTree


def unsaved_prefabs(workspace: Workspace, others: Sequence[Workspace]) -> dict[Path, SceneFile]:
    files = (it.document.file for it in others if it is not workspace and it.document.path and it.document.is_modified)
    return {path: it for it in files if (path := it.path.resolve()) in workspace.project.files}


def twin_builder(workspace: Workspace, others: Sequence[Workspace] = ()) -> Callable[[], SceneTree]:
    """Scripts are read afresh, and unsaved prefabs among `others` count. Building raises SceneError."""
    workspace.document.finish_gesture()
    workspace.follow_scripts(afresh=True)
    document, project, unsaved = workspace.document, workspace.project, unsaved_prefabs(workspace, others)

    def read(path: Path) -> SceneFile:
        return SceneFile(deepcopy(unsaved[path].data), path) if path in unsaved else SceneFile.read(path)

    project = Project(read, project.assets, project.script_folder) if unsaved else project
    copy = json.loads(json.dumps(document.file.data))
    twins = zip(raw_nodes(copy["root"]), raw_nodes(document.file.data["root"]), strict=True)
    handles = {id(twin): document.handle_of(raw) for twin, raw in twins}
    return lambda: Builder(SceneFile(copy, document.file.path), project, lambda raw: handles[id(raw)]).tree
