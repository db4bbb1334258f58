"""Where plug-ins come from: a project's folder, an installed package, or the examples. Finding one runs no code."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from diorama import resources
from diorama.runtime.tree.scripts.importer import PrintCallback, ScriptPackage
from diorama.runtime.tree.scripts.script_folder import stamps_in

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

PLUGIN_FOLDER_NAME = "plugins"
ENTRY_POINT_GROUP = "diorama.plugins"


class PluginCode(NamedTuple):
    module_name: str
    load: Callable[[], object]  # runs the code, and returns its module


@dataclass(frozen=True)
class FileSource:
    file: Path
    is_example: bool = False

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def key(self) -> str:
        """What the user's settings know it by."""
        return f"example:{self.name}" if self.is_example else str(self.file)

    @property
    def origin(self) -> str:
        return "Example" if self.is_example else "Project"

    @property
    def location(self) -> str:
        return str(self.file)

    def prepare(self, on_print: PrintCallback) -> PluginCode:
        """Gives each load a package of its own, so that no module is shared with another plug-in or an older load."""
        package = ScriptPackage(self.file.parent, on_print)

        def load() -> object:
            if "." in self.name:
                raise ImportError("Python can't import a file with a dot in its name. Rename it.")
            return package.import_file(self.file)

        return PluginCode(f"{package.name}.{self.name}", load)


@dataclass(frozen=True)
class InstalledSource:
    entry_point: EntryPoint
    origin = "Installed"
    is_example = False

    @property
    def name(self) -> str:
        return self.entry_point.name

    @property
    def key(self) -> str:
        return f"installed:{self.name}={self.entry_point.value}"

    @property
    def location(self) -> str:
        package = self.entry_point.dist
        return self.entry_point.value + (f", from {package.name} {package.version}" if package else "")

    def prepare(self, on_print: PrintCallback) -> PluginCode:
        return PluginCode(self._module_name, self.entry_point.load)

    def forget_modules(self) -> None:
        """Makes the next load read the entry point's module and its submodules again."""
        for name in [it for it in sys.modules if f"{it}.".startswith(f"{self._module_name}.")]:
            del sys.modules[name]

    @property
    def _module_name(self) -> str:
        return self.entry_point.value.partition(":")[0].strip()


PluginSource = FileSource | InstalledSource


def plugin_files(folder: Path | None) -> list[Path]:
    """Returns a folder's plug-ins. Files in its subfolders, or that start with an underscore, are only imported."""
    return [it for it in stamps_in(folder) if it.parent == folder and not it.name.startswith("_")]


def example_sources() -> list[FileSource]:
    folder = Path(str(resources.ROOT)) / "examples" / PLUGIN_FOLDER_NAME
    return [FileSource(file, is_example=True) for file in plugin_files(folder)]


def installed_sources() -> list[InstalledSource]:
    from importlib.metadata import entry_points  # slow to import, so it waits until the window is up

    return [InstalledSource(it) for it in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda it: it.name)]
