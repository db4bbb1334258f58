"""Plans a bundle: a scene, the levels that it leads to, and every local file that they need, in one folder."""

import os
from pathlib import Path

from diorama.runtime.assets.dependencies import dependency_names, dependency_places
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.project_folding import with_project_folded_in
from diorama.runtime.export.scene_json.asset_table import unique_name
from diorama.runtime.export.scene_json.bundled_scripts import plan_scripts
from diorama.runtime.export.scene_json.unpack_prefabs import flattened
from diorama.runtime.scene.fields.references import FileKind
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import MISSING, with_value
from diorama.runtime.scene.json_text import TextStyle, serialize
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME, ProjectFile, project_urls
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import resolve_url, url_of, url_rebaser
from diorama.runtime.tree.files.finder import distinct_scopes, file_uses
from diorama.runtime.tree.files.linked import Level, LinkedLevels
from diorama.runtime.tree.files.rewriting import with_new_urls
from diorama.runtime.tree.files.undeclared import undeclared_file_warnings
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, ScriptFolder
from diorama.runtime.tree.validation import validate

OUTSIDE_FOLDER = "assets"


class Bundle:
    """The layout of a bundle. Files from the scene's folder keep their relative paths, and others go under `assets`."""

    def __init__(self, tree: SceneTree, plan: ExportPlan, flatten: bool, fold: bool = False) -> None:
        """With `fold`, the project is folded into each level. Otherwise the bundle gets a project file."""
        self._fold = fold
        self._project = None if fold else tree.scope.project_file
        self._plan = plan
        self._scripts = tree.builder.project.script_folder
        self._scene_path = tree.scope.file.path.resolve()
        self._scene_folder = tree.scope.file.folder.resolve()
        self._folder = plan.destination.parent.resolve()
        self._scenes: dict[Path, SceneFile] = {}  # the levels and prefabs, starting with the scene itself
        self._uses: dict[Path, list[FileUse]] = {}  # in each of those
        self._assets: dict[Path, list[Path]] = {}  # each with its companion files
        self._destinations = {self._scene_path: self._folder / plan.destination.name}
        self._copies = {self._folder / plan.destination.name: self._scene_path}  # from destination to source
        self._linked = LinkedLevels(tree)
        self._collect_files([self._prepared(level, flatten) for level in self._linked.levels])
        if self._project:
            self._collect_project_files(self._project)
        companions = (it for group in self._assets.values() for it in group)
        self._sources = {*self._scenes, *self._assets, *companions} - {self._scene_path}
        self._has_outside_files = not all(file.is_relative_to(self._scene_folder) for file in self._sources)
        groups: dict[Path, list[Path]] = {path: [] for path in self._scenes if path != self._scene_path}
        groups |= self._assets
        for file in sorted(groups, key=lambda it: not it.is_relative_to(self._scene_folder)):
            self._assign_destinations([file, *groups[file]])

    def fill_plan(self) -> None:
        """Raises SceneError if a link would lead a file out of the bundle's folder."""
        plan = self._plan
        for destination, source in self._copies.items():
            raise_if_cancelled()
            if source == self._scene_path:
                plan.add(plan.destination, self._rewritten(source))
            elif destination != source and source in self._scenes:
                plan.add(destination, self._rewritten(source), made_from=[source])
            elif destination != source:
                plan.copy(source, destination)
        if self._project and self._folder not in (self._scene_folder, self._project.folder):
            plan.add(self._folder / PROJECT_FILE_NAME, self._project_content(self._project))
        plan_scripts(self._scripts, self._folder, plan)
        for level in self._linked.levels[1:]:
            path = level.tree.scope.file.path
            if path.parent != self._scene_folder:
                plan_scripts(ScriptFolder(path.parent / SCRIPT_FOLDER_NAME), self._destinations[path].parent, plan)
        for path, content in plan.files.items():
            target = Path(os.path.realpath(path))
            is_link_to_source = isinstance(content, Path) and target == content.resolve()
            if not (path == plan.destination or is_link_to_source or target.is_relative_to(self._folder)):
                raise SceneError.in_file(path, "unwritable", "A link leads out of the bundle's folder on the way here.")

    def _prepared(self, level: Level, flatten: bool) -> Level:
        """Returns a level as it is bundled. A linked level with errors is bundled too, but can't be flattened."""
        tree = level.tree
        problems = () if level is self._linked.levels[0] else (it.problem for it in validate(tree))
        if error := next((it for it in problems if it.severity == "error"), None):
            self._warn("broken-level", f"The linked level {tree.scope.file.path} won't play. {error.message}")
            return level
        if self._fold and tree.scope.file.path.resolve() not in self._linked.autoloads:
            tree = with_project_folded_in(tree)
        if flatten:
            tree = flattened(tree)
        return level if tree is level.tree else Level(tree, file_uses(tree))

    def _collect_project_files(self, project: ProjectFile) -> None:
        holder = SceneFile(project.data, project.path)
        for address, url in project_urls(project.data):
            if address != ("firstScene",):
                self._collect_file(FileUse(url, FileKind.ASSET, project.data, address, holder))

    def _project_content(self, project: ProjectFile) -> bytes:
        """Returns the bundle's project file. Its first scene is the bundled one, and a missing file is taken out."""
        data = project.data | {"firstScene": self._plan.destination.name}
        for address, url in reversed(list(project_urls(project.data))):
            if address != ("firstScene",):
                copy = self._destinations.get(resolve_url(url, project.folder) or project.path)
                data = with_value(data, address, url_of(copy, self._folder) if copy else MISSING)
        return serialize(data, TextStyle())

    def _collect_files(self, levels: list[Level]) -> None:
        for level in levels:
            self._scenes[level.tree.scope.file.path.resolve()] = level.tree.scope.file
        for tree, uses in levels:
            for scope in distinct_scopes(tree):
                self._scenes.setdefault(scope.file.path.resolve(), scope.file)
            self._plan.warnings += undeclared_file_warnings(tree, uses, "it is not in the bundle")
        paths = {id(scene): path for path, scene in self._scenes.items()}
        all_uses = [use for level in levels for use in level.uses]
        for use in all_uses:
            if id(use.written_in) in paths:
                self._uses.setdefault(paths[id(use.written_in)], []).append(use)
        for use in {(use.url, use.relative_to.path): use for use in all_uses}.values():
            self._collect_file(use)

    def _collect_file(self, use: FileUse) -> None:
        file = use.path
        if file is None or not is_file(file):
            self._warn_of_missing(use, f"'{use.url}' was not found, so it is not in the bundle.")
        elif file not in self._scenes and file not in self._assets:
            if use.kind is FileKind.LEVEL and (error := self._linked.unreadable.get(file)):
                self._warn("broken-level", f"The linked level {file} is copied as it is, and won't play. {error.cause}")
            self._assets[file] = [it for it in dependency_places(file) if it.drive == file.drive]
            found = [it.resolve() for it in self._assets[file]]
            for name in dependency_names(file):
                if Path(name).is_absolute() or resolve_url(name, file.parent) not in found:
                    self._warn_of_missing(use, f"'{use.url}' needs '{name}', which it won't find in the bundle.")

    def _assign_destinations(self, group: list[Path]) -> None:
        """Chooses where a group of files goes. The files of a model keep their paths relative to each other."""
        base = Path(os.path.commonpath([file.parent for file in group]))
        folders = (
            [self._folder / base.relative_to(self._scene_folder)] if base.is_relative_to(self._scene_folder) else []
        )
        tried: set[str] = set()
        while not (folders and all(self._is_available(folders[-1] / it.relative_to(base), it) for it in group)):
            name = unique_name(base.name or "files", tried)
            tried.add(name)
            folders.append(self._folder / OUTSIDE_FOLDER / name)
        for file in group:
            self._copies[folders[-1] / file.relative_to(base)] = file
        self._destinations[group[0]] = folders[-1] / group[0].relative_to(base)

    def _is_available(self, destination: Path, file: Path) -> bool:
        """Returns whether a file may be written to this path.

        No original is overwritten, and a prefab or level that stays where it is must need no new paths.
        """
        if self._copies.get(destination, file) != file or destination == self._scene_path:
            return False
        if destination in self._sources:
            return destination == file and not (file in self._scenes and self._has_outside_files)
        return True

    def _rewritten(self, source: Path) -> bytes:
        scene = self._scenes[source]
        new_urls: dict[tuple[str, Path], str] = {}

        def new_url(use: FileUse) -> str:
            key = (use.url, use.relative_to.path)
            if key not in new_urls:
                new_urls[key] = self._url_in_bundle(use)
            return new_urls[key]

        return serialize(with_new_urls(scene.data, self._uses.get(source, ()), new_url), scene.style)

    def _url_in_bundle(self, use: FileUse) -> str:
        folder = self._destinations[use.relative_to.path.resolve()].parent
        if (file := use.path) in self._destinations:
            return url_of(self._destinations[file], folder)
        return url_rebaser(use.relative_to.folder, folder)(use.url)

    def _warn_of_missing(self, use: FileUse, message: str) -> None:
        self._plan.warnings.append(Problem(str(use.written_in.path), "warning", "", "missing-file", message))

    def _warn(self, code: str, message: str) -> None:
        self._plan.warnings.append(Problem(str(self._plan.destination), "warning", "", code, message))
