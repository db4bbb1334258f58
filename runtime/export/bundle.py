"""Writes a scene and every local file that it needs into one folder."""

import os
from pathlib import Path

from diorama.runtime.assets.dependencies import dependency_names, dependency_paths
from diorama.runtime.export.asset_table import unique_name
from diorama.runtime.scene.files import make_folder, read_file, write_atomically
from diorama.runtime.scene.json_text import serialize
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.scene.urls import resolve_url, scene_with_converted_urls, url_of, url_rebaser

OUTSIDE_FOLDER = "assets"


class Bundle:
    """The layout of a bundle. Files from the scene's folder keep their relative paths, and others go under `assets`."""

    def __init__(self, scene: SceneFile, destination: Path) -> None:
        """Raises SceneError if a prefab can't be read."""
        self.warnings: list[Problem] = []
        self._scene = scene
        self._scene_folder = scene.folder.resolve()
        self._folder = destination.parent.resolve()
        self._destination = destination
        self._prefabs: dict[Path, SceneFile] = {}
        self._assets: dict[Path, list[Path]] = {}  # each with its companion files
        self._destinations: dict[Path, Path] = {}
        self._copies: dict[Path, Path] = {self._folder / destination.name: scene.path}  # from destination to source
        self._collect_files(scene)
        self._sources = {*self._prefabs, *self._assets, *(it for group in self._assets.values() for it in group)}
        self._has_outside_files = not all(file.is_relative_to(self._scene_folder) for file in self._sources)
        groups: dict[Path, list[Path]] = {path: [] for path in self._prefabs}
        groups |= self._assets
        for file in sorted(groups, key=lambda it: not it.is_relative_to(self._scene_folder)):
            self._assign_destinations([file, *groups[file]])

    def write(self) -> None:
        """Writes the bundle. The scene goes last, so that it never exists without its files. Raises SceneError."""
        for destination, source in reversed(self._copies.items()):
            raise_if_cancelled()
            scene = self._scene if source is self._scene.path else self._prefabs.get(source)
            if destination != source or scene is self._scene:
                _make_folder_within(destination.parent, self._folder)
                write_atomically(destination, self._rewritten(scene, destination) if scene else read_file(source))

    def _collect_files(self, scene: SceneFile) -> None:
        instances = [raw.get("instance") for raw in raw_nodes(scene.data["root"])]
        for url in dict.fromkeys(_urls_of(scene)):
            file = resolve_url(url, scene.folder)
            if file is None or not file.is_file():
                self._warn("missing-file", f"'{url}' was not found, so it is not in the bundle.")
            elif url in instances and file not in self._prefabs:
                self._prefabs[file] = SceneFile.read(file)
                self._collect_files(self._prefabs[file])
            elif url not in instances and file not in self._assets:
                self._assets[file] = [it for it in dependency_paths(file) if it.is_file()]
                for name in dependency_names(file):
                    if Path(name).is_absolute() or resolve_url(name, file.parent) not in self._assets[file]:
                        self._warn("missing-file", f"'{url}' needs '{name}', which it won't find in the bundle.")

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
            destination = folders[-1] / file.relative_to(base)
            if destination not in self._copies and not file.is_relative_to(self._scene_folder):
                self._warn("outside-file", f"Took {file} from outside the scene's folder.")
            self._copies[destination] = file
        self._destinations[group[0]] = folders[-1] / group[0].relative_to(base)

    def _is_available(self, destination: Path, file: Path) -> bool:
        """Returns whether a file may be written to this path.

        No original is overwritten, and a prefab that stays where it is must need no new paths.
        """
        if destination in self._sources:
            return destination == file and not (file in self._prefabs and self._has_outside_files)
        return self._copies.get(destination, file) == file and destination != self._scene.path.resolve()

    def _rewritten(self, scene: SceneFile, destination: Path) -> bytes:
        unbundled = url_rebaser(scene.folder, destination.parent)

        def convert(url: str) -> str:
            file = resolve_url(url, scene.folder)
            return (
                url_of(self._destinations[file], destination.parent) if file in self._destinations else unbundled(url)
            )

        return serialize(scene_with_converted_urls(scene.data, convert), scene.style)

    def _warn(self, code: str, message: str) -> None:
        self.warnings.append(Problem(str(self._destination), "warning", "", code, message))


def _urls_of(scene: SceneFile) -> list[str]:
    urls: list[str] = []

    def note(url: str) -> str:
        urls.append(url)
        return url

    scene_with_converted_urls(scene.data, note)
    return urls


def _make_folder_within(folder: Path, inside: Path) -> None:
    if not folder.resolve().is_relative_to(inside):
        raise SceneError.in_file(folder, "unwritable", "This is a link that leads out of the bundle's folder.")
    make_folder(folder)
