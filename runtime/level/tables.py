"""The meshes, materials, tile sets and files of a resolved level. Each is stored once, however many nodes use it."""

from collections.abc import Callable, Hashable
from pathlib import Path

from diorama.runtime.assets.aseprite.file import is_aseprite
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES, dependency_places
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetError, ImageData
from diorama.runtime.assets.png import png_data_uri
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
        self.tile_sets = Table()
        self.files: set[str] = set()
        self.data_uris: dict[ImageData, str] = {}
        self._folder = folder
        self._paths: dict[Path, str] = {}
        self._drawn: dict[Path | str, str] = {}

    def path_of(self, file: Path) -> str:
        return url_of(file, self._folder)

    def add_file(self, source: Path | str) -> str:
        """Returns how a level names an image or a model that is drawn: by its path, or as a data URI.

        Few programs read Aseprite's files, so one of those is given as a PNG.
        """
        if source not in self._drawn:
            name = source if isinstance(source, str) else self.add_original(source)
            self._drawn[source] = _png_if_aseprite(source) or name
        return self._drawn[source]

    def add_original(self, source: Path) -> str:
        """Records a file and those that it needs, and returns its path."""
        if source not in self._paths:
            self._paths[source] = self.path_of(source)
            self.files.update(self.path_of(it) for it in (source, *dependency_places(source)) if is_file(it))
        return self._paths[source]


def _png_if_aseprite(source: Path | str) -> str:
    """Returns a data URI that carries the file's name, or "" if it is not an Aseprite file."""
    if isinstance(source, Path) and source.suffix.lower() not in IMAGE_SUFFIXES:
        return ""
    try:
        content = fetch_asset(source)
        image = read_image(content) if is_aseprite(content.data) else None
    except AssetError:  # the node that names it reports that
        return ""
    return png_data_uri(image, source.stem if isinstance(source, Path) else "") if image else ""
