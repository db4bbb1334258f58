"""`diorama.project.json`, which names a game and holds what the scenes in its folder share."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.scene.diagnostics import Diagnostic, Diagnostics
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record, Values
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.text import Choice, Text
from diorama.runtime.scene.files import follow_link, is_file, read_json
from diorama.runtime.scene.json_address import Address, format_address, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError, excerpt
from diorama.runtime.scene.scene_settings import ACTION
from diorama.runtime.scene.urls import is_local_url, resolve_url, why_unresolved

PROJECT_FILE_NAME = "diorama.project.json"
PROJECT_FORMAT = 1
MAX_AUTOLOADS = 100
BAD_PROJECT = "bad-project"

PROJECT = Record(
    "A project.",
    {
        "format": Field(PROJECT_FORMAT, "The format's version."),
        "type": Choice("project", ["project"], "What the file is.", required=True),
        "name": Text("", "The game's name."),
        "icon": Text("", "The image on the game's window."),
        "firstScene": Text("", "The scene that the game starts in."),
        "autoloads": MapOf(Text("", ""), "The scenes that are in every level, by the names of their nodes."),
        "input": MapOf(ACTION, "The actions that every scene has."),
        "layers": ListOf(Text("", ""), "The collision layers that every scene offers."),
        "tileSets": ListOf(Text("", ""), "The tile sets that every scene offers."),
    },
)


class Autoload(NamedTuple):
    name: str
    path: Path


@dataclass(frozen=True)
class ProjectFile:
    """A project's file as it was read. A value with a fault has its default, and is named in `faults`."""

    path: Path
    data: Json
    values: Values
    faults: tuple[Diagnostic, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "ProjectFile":
        """Never raises. A file that can't be read is an empty project with one error."""
        try:
            return cls.from_json(read_json(path)[0], path)
        except SceneError as error:
            return cls(path, {}, PROJECT.default, (Diagnostic("error", BAD_PROJECT, error.cause),))

    @classmethod
    def from_json(cls, data: Json, path: Path) -> "ProjectFile":
        """Raises SceneError if the JSON is not a project of a format that this Diorama reads."""
        if value_at(data, ("type",)) != "project":
            raise SceneError.in_file(path, BAD_PROJECT, "This is not a project: its 'type' must be \"project\".")
        if (version := data.get("format")) != PROJECT_FORMAT or version is True:
            message = f"The project has format {excerpt(version)}, and this Diorama reads format {PROJECT_FORMAT}."
            raise SceneError.in_file(path, BAD_PROJECT, message)
        diagnostics = Diagnostics()
        values = PROJECT.read(data, (), diagnostics)
        if len(values["autoloads"]) > MAX_AUTOLOADS:
            raise SceneError.in_file(path, BAD_PROJECT, f"A project can have at most {MAX_AUTOLOADS} autoloads.")
        for name in values["autoloads"]:
            if fault := autoload_name_fault(name):
                diagnostics.error(BAD_PROJECT, fault)
        return cls(path, data, values, tuple(diagnostics.entries))

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def name(self) -> str:
        return " ".join(self.values["name"].split())

    @property
    def icon(self) -> Path | None:
        return resolve_url(self.values["icon"], self.folder)

    @property
    def first_scene(self) -> Path | None:
        return resolve_url(self.values["firstScene"], self.folder)

    @property
    def autoloads(self) -> list[Autoload]:
        found = ((name, resolve_url(url, self.folder)) for name, url in self.values["autoloads"].items())
        return [Autoload(name, path) for name, path in found if path and not autoload_name_fault(name)]

    @property
    def layers(self) -> list[str]:
        return [name for name in self.values["layers"] if name]

    @property
    def tile_sets(self) -> list[Path]:
        return [path for url in self.values["tileSets"] if (path := resolve_url(url, self.folder))]

    def check(self) -> Iterator[Diagnostic]:
        """Yields the file's faults, and each missing file that it names. Only a missing autoload is an error."""
        yield from self.faults
        for address, url in _named_files(self.values):
            if not ((path := resolve_url(url, self.folder)) and is_file(path)):
                cause = ", and there is no such file." if path else f". {why_unresolved(url)}"
                message = f"'{format_address(address)}' is {excerpt(url, 200)}{cause}"
                yield Diagnostic("error" if address[0] == "autoloads" else "warning", "missing-file", message)

    @property
    def warnings(self) -> list[str]:
        return [it.message for it in self.check()]


def find_project_file(folder: Path, top: Path | None = None) -> Path | None:
    """Returns the project file in a folder, or else the nearest one above it. The search ends at `top`."""
    folder = Path(os.path.realpath(folder))
    for candidate in (folder, *folder.parents):
        if is_file(candidate / PROJECT_FILE_NAME):
            return candidate / PROJECT_FILE_NAME
        if candidate == top:
            break
    return None


def scene_to_open(path: Path) -> Path:
    """Returns the first scene for a project's file or folder, and otherwise the file itself.

    A link stands for the real file. Raises SceneError.
    """
    path = follow_link(path)
    file = path if path.name == PROJECT_FILE_NAME else path / PROJECT_FILE_NAME
    if not is_file(file):
        return path
    project = ProjectFile.from_json(read_json(file)[0], file)
    if not project.first_scene:
        raise SceneError.in_file(file, BAD_PROJECT, "The project has no 'firstScene'. Open one of its scenes instead.")
    return project.first_scene


def autoload_name_fault(name: str) -> str:
    """Returns why an autoload's node can't have this name, or an empty string."""
    if name.strip() and "/" not in name and name not in (".", "..") and not name.startswith("%"):
        return ""
    return (
        f"{excerpt(name)} can't name an autoload. A node's name is not empty, has no slash, and does not start with %."
    )


def project_urls(data: Json) -> Iterator[tuple[Address, str]]:
    """Yields each local file that a project's JSON names, with its address."""
    return ((address, url) for address, url in _named_files(data) if is_local_url(url))


def _named_files(data: Json) -> Iterator[tuple[Address, Json]]:
    yield from (((key,), data[key]) for key in ("icon", "firstScene") if data.get(key))
    if isinstance(autoloads := data.get("autoloads"), dict):
        yield from ((("autoloads", name), url) for name, url in autoloads.items())
    if isinstance(tile_sets := data.get("tileSets"), list | tuple):
        yield from ((("tileSets", index), url) for index, url in enumerate(tile_sets))
