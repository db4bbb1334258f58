"""Builds the tree that Play starts from, out of a snapshot of the document and of what the editor has read from it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from diorama.editor.document.document import Document
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.nodes.core.node import NodeKey
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.scene.steps import Steps, run_to_end
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.loading.readings import NodeReading, reading_of
from diorama.runtime.tree.scene_tree import SceneTree


class SceneSnapshot(NamedTuple):
    """What one tree is built from. Later edits do not change it."""

    scene: SceneFile
    project: Project
    handles: dict[int, int]  # by the id of each raw node
    readings: dict[NodeKey, NodeReading]

    def builder(self, in_steps: bool = False) -> TreeBuilder:
        handles = self.handles  # the builder keeps these for restarts, and should not keep the readings too
        return TreeBuilder(self.scene, self.project, lambda raw: handles[id(raw)], self.readings, in_steps)


def unsaved_prefabs(edited_scene: EditedScene, others: Sequence[EditedScene]) -> dict[Path, SceneFile]:
    files = (
        it.document.file for it in others if it is not edited_scene and it.document.path and it.document.is_modified
    )
    return {path: it for it in files if (path := it.path.resolve()) in edited_scene.project.files}


def snapshot_builder(edited_scene: EditedScene, others: Sequence[EditedScene] = ()) -> Callable[[], SceneTree]:
    """Returns a function that builds the tree, and that may raise SceneError.

    Prefabs that are open in `others` are used with their unsaved changes.
    """
    project = edited_scene.project
    unsaved = {path: _snapshot(file, path) for path, file in unsaved_prefabs(edited_scene, others).items()}
    if unsaved:
        project = Project(lambda path: unsaved.get(path) or SceneFile.read(path), project.assets, project.script_folder)
    snapshot = run_to_end(take_snapshot(edited_scene, project, has_same_prefabs=not unsaved))
    return lambda: snapshot.builder().tree


def take_snapshot(edited_scene: EditedScene, project: Project, has_same_prefabs: bool = True) -> Steps[SceneSnapshot]:
    document = edited_scene.document
    scene = _snapshot(document.file, document.file.path)
    yield
    handles = _handles_in(scene, document)
    yield
    with document.at_rest():
        readings = _readings_in(edited_scene.tree, of_prefabs=has_same_prefabs)
    yield
    return SceneSnapshot(scene, project, handles, readings)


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
