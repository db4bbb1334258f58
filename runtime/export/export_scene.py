"""Exports a scene, for both the command line and the editor."""

from pathlib import Path

from diorama.runtime.export.bundle import Bundle
from diorama.runtime.export.unpack_prefabs import flatten_scene
from diorama.runtime.scene.problems import Problem, raise_on_errors
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import validate


def export_scene(tree: SceneTree, destination: Path, flatten: bool = False, bundle: bool = False) -> list[Problem]:
    """Exports a scene, and returns warnings about bundled files that were missing or outside its folder.

    Raises SceneError.
    """
    raise_on_errors(it.problem for it in validate(tree))
    scene = flatten_scene(tree.scope.file, tree.builder.project) if flatten else tree.scope.file
    raise_if_cancelled()
    if not bundle:
        scene.write(destination)
        return []
    packed = Bundle(scene, destination)
    packed.write()
    if destination.parent.resolve() != scene.folder.resolve():
        tree.builder.project.script_folder.copy_beside(destination)
    return packed.warnings
