"""The files that an import will write, gathered before any is written."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from diorama.editor.importers.history import ImportHistory
from diorama.editor.importers.source import too_large
from diorama.runtime.export.history import content_hash
from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_FORMAT, TILE_SET_SUFFIX
from diorama.runtime.scene.files import MAX_FILE_BYTES, file_stem
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json, TextStyle, serialize
from diorama.runtime.scene.problems import Problem, and_more
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.scene.scene_file import FORMAT, SUFFIX
from diorama.runtime.scene.urls import url_of

DECIDED = "decided"  # the code of a warning that says what the importer chose, where the source left it open
LEFT_OUT_PREFIX = "Left out: "
MAX_FILES = 2000
_MAX_LISTED_NAMES = 6


class ImportPlan:
    """What one import of `source` makes. `destination` is the scene that the user named.

    Every file goes straight into the destination's folder, so one URL of an image serves them all. A further file
    never takes the name of one that came from somewhere else: it gets a number instead.
    """

    def __init__(self, source: Path, destination: Path) -> None:
        self.source = source
        self.folder = Path(os.path.realpath(destination.parent))
        self.destination = self.folder / destination.name
        self.history = ImportHistory(self.folder)
        self.files: dict[Path, bytes] = {}
        self.used_files = {Path(os.path.realpath(source))}  # what the import read or links to, and so never replaces
        self.origins = {self.destination: {self._origin(source, "")}}  # what each file is made from
        self._paths_by_name = {self.destination.name.casefold(): self.destination}
        self._warnings: list[Problem] = []
        self._left_out: dict[str, dict[str, None]] = {}

    def url_of(self, file: Path) -> str:
        """Returns the path by which the planned files name another file, such as an image, which stays where it is."""
        real = Path(os.path.realpath(file))
        self.used_files.add(real)
        return url_of(real, self.folder)

    def reserve_scene(self, name: str) -> Path:
        """Returns the path for a further level, so that others can link to it before `add_scene` fills it."""
        return self._choose_path(name, SUFFIX, self._origin(self.source, name), None)

    def add_scene(self, root: Json, path: Path | None = None, **settings: Json) -> None:
        """Adds the destination, or else a reserved scene. `settings` are keys of the file, such as `environment`."""
        self.set_content(path or self.destination, _as_content(scene_json(root, **settings)))

    def add_prefab(self, name: str, root: Json, *, origin: Path | None = None, **settings: Json) -> str:
        """Adds a prefab as `add_shared` does, and returns its URL."""
        return self.add_shared(name, SUFFIX, _as_content(scene_json(root, **settings)), origin)

    def add_tile_set(self, name: str, data: Json, *, origin: Path | None = None) -> str:
        """Adds a tile set as `add_shared` does, and returns its URL. `data` needs no `format` and `type`."""
        content = _as_content({"format": TILE_SET_FORMAT, "type": "tileSet"} | data)
        return self.add_shared(name, TILE_SET_SUFFIX, content, origin)

    def add_shared(self, name: str, suffix: str, content: bytes, origin: Path | None = None) -> str:
        """Adds a file that several scenes may use, and returns its URL. An identical file of that name is shared.

        `origin` is the file that it was made from, if that is not the source: an external tile set, for example.
        """
        path = self._choose_path(name, suffix, self._origin(origin or self.source, name), content)
        self.set_content(path, content)
        return path.name

    def set_content(self, path: Path, content: bytes) -> None:
        """Gives the destination or a reserved scene its content."""
        raise_if_cancelled()
        if len(content) > MAX_FILE_BYTES:
            raise too_large(f"{path.name} would be larger than {MAX_FILE_BYTES >> 20} MB, which is the limit.")
        self.files[path] = content

    def warn(self, code: str, message: str, node_path: str = "") -> None:
        self._warnings.append(Problem(str(self.source), "warning", node_path, code, message))

    def leave_out(self, what: str, name: str = "", applies: object = True) -> None:
        """Notes, if `applies`, a kind of thing that is not carried and one thing that has it. Each kind warns once."""
        if applies:
            self._left_out.setdefault(what, {})[name] = None

    @property
    def warnings(self) -> list[Problem]:
        lines = [f"{LEFT_OUT_PREFIX}{what}{listed(names)}." for what, names in self._left_out.items()]
        left_out = [Problem(str(self.source), "warning", "", LEFT_OUT, line) for line in lines]
        return list(dict.fromkeys(self._warnings + left_out))

    def _origin(self, file: Path, name: str) -> str:
        return f"{url_of(Path(os.path.realpath(file)), self.folder)}#{name}"

    def _choose_path(self, name: str, suffix: str, origin: str, content: bytes | None) -> Path:
        if len(self.origins) >= MAX_FILES:
            raise too_large(f"The import needs more than {MAX_FILES:,} files, which is the limit.")
        stem = file_stem(name)
        file_names = (f"{stem}_{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
        path = next(path for it in file_names if (path := self._usable_path(it, origin, content)))
        self._paths_by_name[path.name.casefold()] = path
        self.origins.setdefault(path, set()).add(origin)
        return path

    def _usable_path(self, file_name: str, origin: str, content: bytes | None) -> Path | None:
        if planned := self._paths_by_name.get(file_name.casefold()):
            return planned if content is not None and self.files.get(planned) == content else None
        path = self.folder / file_name
        if not os.path.lexists(path) or self.history.origins_of(path) == [origin]:
            return path
        is_same = content is not None and (
            content_hash(path) == content_hash(content) or self.history.was_imported_as(path, content)
        )
        return path if is_same else None


def scene_json(root: Json, **settings: Json) -> Json:
    """Returns a whole 2D scene. A setting that is MISSING is left out."""
    header = {"format": FORMAT, "type": "scene", "dimension": "2d", "name": root["name"]}
    return header | {key: value for key, value in settings.items() if value is not MISSING} | {"root": root}


def _as_content(data: Json) -> bytes:
    return serialize(data, TextStyle())


def listed(names: Iterable[str]) -> str:
    """Returns the first few names in brackets, with a leading space, or "" if there are none."""
    names = list(filter(None, names))
    shown = ", ".join(name[:60] for name in names[:_MAX_LISTED_NAMES])
    return f" ({shown}{and_more(len(names) - _MAX_LISTED_NAMES)})" if names else ""
