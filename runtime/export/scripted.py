"""Export of a scene whose project may have scripts."""

from pathlib import Path

from runtime.export.exporting import export_scene
from runtime.scene.problems import Problem
from runtime.tree.scene_tree import SceneTree


def export_with_scripts(tree: SceneTree, destination: Path, flatten: bool, bundle: bool) -> list[Problem]:
    """A bundle gets the trusted scripts too, unless it lies beside the scene's own. Raises SceneError."""
    notes = export_scene(tree, destination, flatten, bundle)
    if bundle and destination.parent.resolve() != tree.scope.file.path.parent.resolve():
        tree.builder.project.script_folder.copy_beside(destination)
    return notes
