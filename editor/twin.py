"""Builds the tree that Play starts from, using a copy of the JSON that export writes and the document's node keys."""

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
    """Returns a function that builds the tree, and that may raise SceneError.

    Scripts are reloaded, and prefabs that are open in `others` are used with their unsaved changes.
    """
    workspace.document.finish_gesture()
    workspace.follow_scripts(afresh=True)
    document = workspace.document
    project = workspace.project
    unsaved = unsaved_prefabs(workspace, others)

    def read(path: Path) -> SceneFile:
        return SceneFile(deepcopy(unsaved[path].data), path) if path in unsaved else SceneFile.read(path)

    if unsaved:
        project = Project(read, project.assets, project.script_folder)
    snapshot = json.loads(json.dumps(document.file.data))
    pairs = zip(raw_nodes(snapshot["root"]), raw_nodes(document.file.data["root"]), strict=True)
    handles = {id(copied): document.handle_of(raw) for copied, raw in pairs}
    return lambda: Builder(SceneFile(snapshot, document.file.path), project, lambda raw: handles[id(raw)]).tree
