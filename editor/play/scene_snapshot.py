"""Builds the tree that Play starts from, using a copy of the JSON that export writes and the document's node keys."""

import json
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path

from diorama.editor.edited_scene import EditedScene
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scene_tree import SceneTree


def unsaved_prefabs(edited_scene: EditedScene, others: Sequence[EditedScene]) -> dict[Path, SceneFile]:
    files = (
        it.document.file for it in others if it is not edited_scene and it.document.path and it.document.is_modified
    )
    return {path: it for it in files if (path := it.path.resolve()) in edited_scene.project.files}


def snapshot_builder(edited_scene: EditedScene, others: Sequence[EditedScene] = ()) -> Callable[[], SceneTree]:
    """Returns a function that builds the tree, and that may raise SceneError.

    Scripts are reloaded, and prefabs that are open in `others` are used with their unsaved changes.
    """
    edited_scene.document.commit_transaction()
    edited_scene.reload_scripts(force=True)
    document = edited_scene.document
    project = edited_scene.project
    unsaved = unsaved_prefabs(edited_scene, others)

    def read(path: Path) -> SceneFile:
        return SceneFile(deepcopy(unsaved[path].data), path) if path in unsaved else SceneFile.read(path)

    if unsaved:
        project = Project(read, project.assets, project.script_folder)
    snapshot = json.loads(json.dumps(document.file.data))
    pairs = zip(raw_nodes(snapshot["root"]), raw_nodes(document.file.data["root"]), strict=True)
    handles = {id(copied): document.handle_of(raw) for copied, raw in pairs}
    return lambda: TreeBuilder(SceneFile(snapshot, document.file.path), project, lambda raw: handles[id(raw)]).tree
