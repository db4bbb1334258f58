"""Gathers a game's own files: its levels, prefabs, assets and scripts."""

import dataclasses
import secrets
from pathlib import Path

from diorama.editor.build_game.build_files import Source
from diorama.editor.build_game.script_references import ScriptReferences
from diorama.runtime.assets.dependencies import dependency_places
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.safety import outside_file_warnings
from diorama.runtime.export.scene_json import plan_scene_json
from diorama.runtime.scene.problems import Problem, SceneError, raise_on_errors
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.tree.files.linked import LinkedLevels
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, ScriptFolder
from diorama.runtime.tree.validation import validate


class GameData:
    def __init__(self, tree: SceneTree) -> None:
        """Raises SceneError if a level has errors, or needs scripts that are not trusted."""
        self.files: dict[str, Source] = {}  # by their paths from the first level's folder
        self.sources: set[Path] = set()  # the files that they are made from
        self.dimensions: set[int] = set()
        self.warnings: list[Problem] = []
        self._tree = tree
        self._folder = tree.scope.file.folder.resolve()
        self._scripts = tree.builder.project.script_folder
        # The game runs every script that it holds, so it gets none that are not trusted.
        trusted_scripts = self._scripts if self._scripts.is_trusted else ScriptFolder()
        self.script_references = ScriptReferences(trusted_scripts)
        self._add_levels(tree, Path(tree.scope.file.path.name))
        self._add_scripts(trusted_scripts)
        for file in self.script_references.files_in(self._folder):
            self._add_file_named_by_script(file)
        self.warnings += outside_file_warnings(
            sorted(self.sources), (tree.scope.project_file or tree.scope.file).folder, tree.scope.file.path
        )

    def _add_levels(self, tree: SceneTree, name: Path) -> None:
        """Adds a scene as `name`, with the levels that it leads to and all that they need."""
        linked = LinkedLevels(tree)
        for error in linked.unreadable.values():
            raise error
        for level in linked.levels:
            self._require_trusted_scripts(level.tree)
            raise_on_errors(it.problem for it in validate(level.tree))
            if level.tree is tree or level.tree.scope.file.path not in linked.autoloads:
                self.dimensions.add(level.tree.dimension)
        root = self._folder.parent / secrets.token_hex(8)  # the plan is never written, and must meet no real file
        plan = ExportPlan(tree.scope.file.path, root / name)
        plan_scene_json(tree, plan, False, True)
        for path, source in plan.files.items():
            if path.suffix != ".py":
                self.files.setdefault(path.relative_to(root).as_posix(), source)
        self.sources |= {it.resolve() for it in (plan.scene, *plan.sources) if it.suffix != ".py"}
        for warning in (it for it in plan.warnings if it.code != "scripts-left-out"):
            is_about_plan = warning.file == str(plan.destination)
            self.warnings.append(dataclasses.replace(warning, file=str(plan.scene)) if is_about_plan else warning)

    def _require_trusted_scripts(self, tree: SceneTree) -> None:
        if self._scripts.is_trusted or not (classes := self._scripts.class_locations):
            return
        for node in tree.root.walk():
            if name := next((it for it in (node.script, node.type_name) if it in classes), None):
                message = (
                    f"The game needs the script '{name}', and {self._scripts.path} is not trusted. If you trust that "
                    "folder, say so in the editor's File menu, or give it to the command with --scripts."
                )
                raise SceneError([Problem(str(tree.scope.file.path), "error", node.path, "untrusted-script", message)])

    def _add_scripts(self, scripts: ScriptFolder) -> None:
        """Adds the scripts. A folder that is only for scripts is added whole, since they may read the other files."""
        if not (folder := scripts.path) or not scripts.all_files:
            return
        files = sorted(folder.rglob("*")) if folder.name == SCRIPT_FOLDER_NAME else scripts.all_files
        for file in files:
            name = file.relative_to(folder)
            if file.is_file() and not any(it.startswith(".") or it == "__pycache__" for it in name.parts):
                self._copy(file, SCRIPT_FOLDER_NAME / name)

    def _add_file_named_by_script(self, file: Path) -> None:
        name = file.relative_to(self._folder)
        if name.as_posix() in self.files or file.suffix == ".py":
            return
        if file.name.endswith(SUFFIX):
            try:
                self._add_levels(self._tree.builder.build_other_scene(file), name)
            except SceneError as error:
                message = f"A script names this scene, which is copied as it is and may not play. {error.cause}"
                self.warnings.append(Problem(str(file), "warning", "", "broken-level", message))
        self._copy(file, name)
        for companion in dependency_places(file):
            if companion.is_relative_to(self._folder):
                self._copy(companion, companion.relative_to(self._folder))

    def _copy(self, file: Path, name: Path) -> None:
        self.files.setdefault(name.as_posix(), file)
        self.sources.add(file.resolve())
