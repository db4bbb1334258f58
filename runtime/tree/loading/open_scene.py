"""Opens a scene file for the command line and the Python API. Scripts run only if their folder is given."""

from os import PathLike
from pathlib import Path

from diorama.runtime.scene.problems import raise_on_errors
from diorama.runtime.scene.project_file import scene_to_open
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.script_folder import ScriptFolder
from diorama.runtime.tree.validation import validate

FilePath = str | PathLike[str]

GC_THRESHOLD = 50_000  # at Python's default of 700, garbage collection takes a third of a scene's build


def open_tree(scene: FilePath, scripts: FilePath | None = None, top: Path | None = None) -> SceneTree:
    """Builds the tree of a scene file, or of a project's first scene. No project file is looked for above `top`.

    Raises SceneError if the file or the script folder can't be read.
    """
    file = SceneFile.read(scene_to_open(Path(scene)))
    folder = ScriptFolder.for_command(file.path, None if scripts is None else Path(scripts))
    return TreeBuilder(file, Project(script_folder=folder, top=top)).tree


def open_valid_tree(scene: FilePath, scripts: FilePath | None = None, top: Path | None = None) -> SceneTree:
    """Like `open_tree`, but also raises SceneError if the scene has errors."""
    tree = open_tree(scene, scripts, top)
    raise_on_errors(it.problem for it in validate(tree))
    return tree
