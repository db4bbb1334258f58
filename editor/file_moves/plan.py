"""Works out everything that a move will change, without changing anything."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from diorama.editor.assets.folder_listing import folder_entries
from diorama.editor.edited_scene import EditedScene
from diorama.editor.file_moves.gltf_uris import with_new_uris
from diorama.editor.file_moves.moves import Moves, real_place
from diorama.editor.plugins.sources import PLUGIN_FOLDER_NAME
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.assets.dependencies import MODEL_SUFFIXES, dependency_names, json_asset_urls
from diorama.runtime.scene.files import is_file, read_file
from diorama.runtime.scene.json_text import Json, TextStyle, parse, serialize
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME, find_project_file
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.files.finder import FileFinder, file_uses
from diorama.runtime.tree.files.rewriting import with_new_urls
from diorama.runtime.tree.files.undeclared import undeclared_file_warnings
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, stamps_in

_MAP_SUFFIXES = (".tmx", ".tsx", ".tx", ".tmj", ".tsj", ".tj", ".ldtk", ".ldtkl")
_SEARCHED_SUFFIXES = (".json", ".py", *_MAP_SUFFIXES, *MODEL_SUFFIXES)
_CODE_FOLDERS = {SCRIPT_FOLDER_NAME: "scripts", PLUGIN_FOLDER_NAME: "plug-ins"}

NewUrls = dict[str, str]  # by the old URL


class Rewrite(NamedTuple):
    before: bytes
    after: bytes


@dataclass
class MovePlan:
    """Every path in it is from before the move."""

    moves: Moves
    project_folder: Path
    rewrites: dict[Path, Rewrite] = field(default_factory=dict)
    new_urls: dict[Path, NewUrls] = field(default_factory=dict)  # in each file or open scene that changes
    warnings: dict[Path, list[str]] = field(default_factory=dict)  # what will not be updated


def plan_moves(moves: Moves, project_folder: Path, scenes: OpenScenes) -> MovePlan:
    """Raises EditError if the moves are impossible. It can be cancelled."""
    moves.check()
    planner = _Planner(MovePlan(moves, project_folder), scenes)
    for edited_scene in scenes.all:
        planner.add_tree(edited_scene.tree)
    for file in sorted(set(_files_to_search(moves, project_folder, scenes.all))):
        raise_if_cancelled()
        planner.add_file(file)
    for source, destination in moves.destinations.items():
        if is_file(source) and source.suffix.lower() != destination.suffix.lower():
            planner.warn(source, f"Without the ending '{source.suffix}', it may no longer be read.")
    return planner.plan


def files_used_by(edited_scene: EditedScene) -> set[Path]:
    return {path for use in file_uses(edited_scene.tree) if (path := use.path)}


def _files_to_search(moves: Moves, project_folder: Path, open_scenes: list[EditedScene]) -> Iterator[Path]:
    """Beside the project's files, these are what moves, its neighbours, the open scenes and what they use."""
    files = {*moves.destinations, *(it.document.path.resolve() for it in open_scenes if it.document.path)}
    files.update(*map(files_used_by, open_scenes))
    folders = {(project_folder.resolve(), True)}
    for source in moves.destinations:
        files.update(filter(None, [find_project_file(source.parent)]))
        folders |= {(source.parent, False)} | (set() if source.is_symlink() else {(source, True)})
    for folder, recursive in folders:
        for entry in folder_entries(folder, recursive):
            raise_if_cancelled()
            if entry.name.lower().endswith(_SEARCHED_SUFFIXES):
                files.add(Path(entry.path))
    for file in files:
        if file.suffix.lower() in _SEARCHED_SUFFIXES and is_file(file) and not file.is_symlink():
            yield file


class _Planner:
    def __init__(self, plan: MovePlan, scenes: OpenScenes) -> None:
        self.plan = plan
        self._moves = plan.moves
        self._scenes = scenes
        # A file that stays can only be affected if it holds the name of something that moves.
        names = [re.escape(it.name) + (r"[/\\]" if it.is_dir() else r"(?![\w.])") for it in plan.moves.destinations]
        self._mention = re.compile(rf"(?<![\w.-])(?:{'|'.join(names)})", re.IGNORECASE)

    def add_tree(self, tree: SceneTree) -> Json:
        """Notes what changes in a scene, and returns its new JSON."""
        scene, uses = tree.scope.file, FileFinder(tree).in_scene()
        self._note_new_urls(scene.path, {use.url: self._moves.url_for(use) for use in uses})

        def is_affected(text: str, holder: SceneFile) -> bool:
            return holder is scene and self._moves.new_url(text, holder.path) != text

        for problem in undeclared_file_warnings(tree, uses, "it is not updated", is_affected):
            self.warn(scene.path, f"{problem.path}: {problem.message}")
        new_folder = self._moves.new_path(real_place(scene.path)).parent
        if (project := tree.scope.project_file) and not self._stays_in(project.path, new_folder):
            self.warn(
                scene.path, f"It will no longer be part of its project, which needs {PROJECT_FILE_NAME} above it."
            )
        for name, noun in _CODE_FOLDERS.items():
            folder = real_place(scene.folder / name)
            if stamps_in(folder) and self._moves.new_path(folder) != new_folder / name:
                self.warn(scene.path, f"It will lose its {noun}, which must be in a '{name}' folder beside it.")
        return with_new_urls(scene.data, uses, self._moves.url_for)

    def add_file(self, file: Path) -> None:
        suffix = file.suffix.lower()
        try:
            if suffix in MODEL_SUFFIXES:
                self._add_model(file)
            elif suffix == ".json":
                self._add_json(file, read_file(file))
            else:
                self._add_other(file, read_file(file).decode(errors="replace"))
        except SceneError as error:
            self.warn(file, f"It could not be searched. {error.cause}")

    def _add_json(self, file: Path, content: bytes) -> None:
        changes_folder = self._moves.new_path(file).parent != file.parent
        try:
            text = json.dumps(json.loads(content), ensure_ascii=False)  # without the escapes that could hide a name
        except (ValueError, RecursionError):
            text = content.decode(errors="replace")
        if not (changes_folder or self._mention.search(text) or self._moves_code_folder(file.parent)):
            return
        try:
            data, style = parse(content)
        except ValueError as error:
            raise SceneError.in_file(file, "bad-json", str(error)) from None
        if isinstance(data, dict) and isinstance(data.get("root"), dict):
            new_data = self._add_scene(data, style, file)
        elif urls := list(json_asset_urls(data)):
            self._note_new_urls(file, {url: self._moves.new_url(url, file) for _, url in urls})
            new_data = self._moves.with_new_asset_urls(file, data)
        else:
            self._add_other(file, text)
            return
        if new_data is not data:
            self.plan.rewrites[file] = Rewrite(content, serialize(new_data, style))

    def _add_scene(self, data: Json, style: TextStyle, file: Path) -> Json:
        """Reads it with scripts that are loaded already, so that no code runs because of a move."""
        beside = (it for it in self._scenes.all if it.document.file.folder.resolve() == file.parent)
        project = (self._scenes.tab_of(file) or next(beside, self._scenes.current)).project
        scene = SceneFile.checked(data, style, file)
        return self.add_tree(TreeBuilder(scene, Project(script_folder=project.script_folder)).tree)

    def _add_model(self, file: Path) -> None:
        names = {it: new for it in dependency_names(file) if (new := self._moves.new_url(it, file)) != it}
        found: set[str] = set()
        if names and file.suffix.lower() != ".obj":
            before = read_file(file)
            after, found = with_new_uris(before, names)
            if found:
                self._note_new_urls(file, {name: names[name] for name in sorted(found)})
                self.plan.rewrites[file] = Rewrite(before, after)
        for name in sorted(names.keys() - found):
            self.warn(file, f"It will no longer find '{name}'. Diorama can't update the paths in this model.")

    def _add_other(self, file: Path, text: str) -> None:
        if mention := self._mention.search(text):
            self.warn(file, f"It mentions '{mention[0]}'. Diorama does not change this kind of file.")
        elif file.suffix.lower() in _MAP_SUFFIXES and file in self._moves.destinations and not self._moves.is_rename:
            self.warn(file, "Its own paths are not updated. Diorama does not change this kind of file.")

    def _stays_in(self, project_file: Path, new_folder: Path) -> bool:
        moved = self._moves.new_path(project_file)
        return moved.name == PROJECT_FILE_NAME and new_folder.is_relative_to(moved.parent)

    def _moves_code_folder(self, beside: Path) -> bool:
        return any(beside / name in self._moves.destinations for name in _CODE_FOLDERS)

    def _note_new_urls(self, file: Path, new_urls: NewUrls) -> None:
        if changed := {old: new for old, new in new_urls.items() if old != new}:
            self.plan.new_urls.setdefault(real_place(file), {}).update(changed)

    def warn(self, file: Path, message: str) -> None:
        if message not in (messages := self.plan.warnings.setdefault(real_place(file), [])):
            messages.append(message)
