"""Builds the tree that Play starts from, out of a snapshot of the document and of what the editor has read from it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from diorama.editor.document.document import Document
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.nodes.core.node import NodeKey
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.loading.readings import NodeReading, reading_of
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
    document, project = edited_scene.document, edited_scene.project
    unsaved = {path: _snapshot(file, path) for path, file in unsaved_prefabs(edited_scene, others).items()}
    if unsaved:
        project = Project(lambda path: unsaved.get(path) or SceneFile.read(path), project.assets, project.script_folder)
    scene = _snapshot(document.file, document.file.path)
    handles = _handles_in(scene, document)
    with document.at_rest():
        readings = _readings_in(edited_scene.tree, of_prefabs=not unsaved)
    return lambda: TreeBuilder(scene, project, lambda raw: handles[id(raw)], readings).tree


def _snapshot(file: SceneFile, path: Path) -> SceneFile:
    """Copies only the nodes and their lists of children, since an edit replaces any other value."""

    def copied(raw: Json) -> Json:
        return raw | {"children": list(map(copied, raw["children"]))} if "children" in raw else raw.copy()

    return SceneFile(file.data | {"root": copied(file.data["root"])}, path)


def _handles_in(snapshot: SceneFile, document: Document) -> dict[int, int]:
    """Returns the document's handles, by the id of each copied node."""
    pairs = zip(raw_nodes(snapshot.data["root"]), raw_nodes(document.file.data["root"]), strict=True)
    return {id(copied): document.handle_of(raw) for copied, raw in pairs}


def _readings_in(tree: SceneTree, of_prefabs: bool) -> dict[NodeKey, NodeReading]:
    """Leaves out the root and its prefab's nodes, since the editor's root keeps its type through any edit."""
    root_handle = tree.root.key.handle
    return {
        key: reading
        for key, node in tree.nodes.items()
        if key.handle != root_handle
        and (of_prefabs or not node.belongs_to_prefab_instance)
        and (reading := reading_of(node))
    }
