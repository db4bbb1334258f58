"""Follows a scene's links to other levels, and lists every file that the levels need."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.scene.fields.references import FileKind
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.tree.files.finder import file_uses
from diorama.runtime.tree.files.undeclared import files_named_for_unknown_scripts
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, ScriptFolder


class Level(NamedTuple):
    tree: SceneTree
    uses: list[FileUse]  # in the level and in its prefabs


class LinkedLevels:
    """A scene and every level that it leads to, directly or not. Levels may lead back to each other.

    The project's autoloads count as levels here, since they name files and levels too.

    All of them are read with the first scene's scripts, since those are the ones that a game runs.
    """

    def __init__(self, tree: SceneTree) -> None:
        self.levels = [Level(tree, file_uses(tree))]
        self.unreadable: dict[Path, SceneError] = {}
        self.project_file = tree.scope.project_file
        self.autoloads = [it.path for it in self.project_file.autoloads] if self.project_file else []
        project = Project(tree.builder.project.read, script_folder=tree.builder.project.script_folder)
        seen = {tree.scope.file.path.resolve()}
        for level in self.levels:  # the list grows as links are found
            for path in (*(use.path for use in level.uses if use.kind is FileKind.LEVEL), *self.autoloads):
                if path and path not in seen and is_file(path):
                    seen.add(path)
                    self._open(path, project)

    def script_folders(self) -> list[ScriptFolder]:
        """Returns the folder of scripts beside each level. None of them is run."""
        folders = dict.fromkeys(level.tree.scope.file.folder.resolve() for level in self.levels)
        return [ScriptFolder(folder / SCRIPT_FOLDER_NAME) for folder in folders]

    def needed_files(self) -> Iterator[tuple[Path, str]]:
        """Yields each file that the levels need, with what it is: a prefab, a linked level, an asset or a script."""
        if self.project_file:
            yield self.project_file.path, "the project file"
            yield from ((path, "an autoload") for path in self.autoloads)
        for level in self.levels:
            yield from ((path, "a script's file") for path in files_named_for_unknown_scripts(level.tree))
        uses = [use for level in self.levels for use in level.uses]
        for use in {(use.url, use.kind, use.relative_to.path): use for use in uses}.values():
            raise_if_cancelled()
            if path := use.path:
                yield path, use.kind.value
                if use.kind is FileKind.ASSET:
                    yield from ((companion, use.kind.value) for companion in dependency_paths(path))
        for folder in (self.levels[0].tree.builder.project.script_folder, *self.script_folders()):
            yield from ((script, "a script") for script in folder.all_files)

    def _open(self, path: Path, project: Project) -> None:
        try:
            tree = TreeBuilder(project.read(path), project).tree
        except SceneError as error:
            self.unreadable[path] = error
        else:
            self.levels.append(Level(tree, file_uses(tree)))
