"""The meshes, materials and files of a resolved level. Each is stored once, however many nodes use it."""

from collections.abc import Callable, Hashable
from pathlib import Path

from diorama.runtime.assets.dependencies import dependency_places
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import url_of


class Table:
    """A list whose entries are found by key."""

    def __init__(self) -> None:
        self.entries: list[Json] = []
        self._indices: dict[Hashable, int] = {}

    def index_of(self, key: Hashable, make_entry: Callable[[], Json]) -> int:
        if (index := self._indices.get(key)) is None:
            entry = make_entry()  # first, since it may add entries of its own
            index = self._indices[key] = len(self.entries)
            self.entries.append(entry)
        return index


class LevelTables:
    def __init__(self, folder: Path) -> None:
        """File paths will start from `folder`."""
        self.meshes = Table()
        self.materials = Table()
        self.files: set[str] = set()
        self._folder = folder
        self._paths: dict[Path, str] = {}

    def path_of(self, file: Path) -> str:
        return url_of(file, self._folder)

    def add_file(self, source: Path | str) -> str:
        """Records a file and those that it needs, and returns its path. A data URI is returned as it is."""
        if isinstance(source, str):
            return source
        if source not in self._paths:
            self._paths[source] = self.path_of(source)
            self.files.update(self.path_of(it) for it in (source, *dependency_places(source)) if is_file(it))
        return self._paths[source]
