"""The folder that holds an exploration's tapes from one run to the next."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path

from diorama.runtime.input.tape import EXPLORED_SCENE, SUFFIX, Tape
from diorama.runtime.scene.files import file_stem, is_file, make_folder, read_json
from diorama.runtime.scene.json_address import value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.urls import resolve_url, url_of


class TapeFolder:
    """It replaces and removes only the tapes that Explore wrote for this scene, or for one that no longer exists."""

    def __init__(self, folder: Path, scene: Path, actions: Mapping[str, Json], warn: Callable[[str], None]) -> None:
        """Makes the folder if it is missing, and reads its tapes. Raises SceneError."""
        make_folder(folder)
        self._folder, self._scene = folder, scene.resolve()
        self._own: dict[Path, Tape | None] = {}
        self.tapes: list[Tape] = []
        for path in (it for it in self._entries() if it.name.lower().endswith(SUFFIX)):
            try:
                explored = self._scene_explored_by(path)
                if explored and explored != self._scene and is_file(explored):
                    continue
                if explored:
                    self._own[path] = None
                tape = Tape.read(path, actions)
            except SceneError as error:
                warn(f"{path}: warning: This tape is skipped. {error.cause}")
                continue
            self.tapes.append(tape)
            if explored:
                self._own[path] = tape

    def replace_tapes(self, named: Iterable[tuple[str, Tape | None]], is_complete: bool) -> list[str | None]:
        """Writes each tape, and returns the file names. A name that has no tape is only reserved. Raises SceneError.

        A search that is not complete may not have tried the old tapes yet, so those stay, under another name.
        """
        named = list(named)
        new = [tape for _, tape in named]
        unchecked = [] if is_complete else [it for it in self._own.values() if it and it not in new]
        taken = {_folded(it.name) for it in self._entries() if it not in self._own}
        files = [
            (_unused_name(name, taken), tape)
            for name, tape in (*named, *((f"unchecked-{number}", it) for number, it in enumerate(unchecked, 1)))
        ]
        written = {name: tape for name, tape in files if tape}
        # Removing comes first, since where case is ignored, an old name may lead to a new file.
        for path in (it for it in self._own if it.name not in written):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise SceneError.in_file(path, "unwritable", f"Can't remove this old tape: {error.strerror}.") from None
        for name, tape in written.items():
            tape.write(self._folder / name, explored_scene=url_of(self._scene, self._folder))
        return [name if tape else None for name, tape in files[: len(named)]]

    def _entries(self) -> list[Path]:
        try:
            return sorted(self._folder.iterdir())
        except OSError as error:
            raise SceneError.in_file(self._folder, "unreadable", f"Can't read the folder: {error.strerror}.") from None

    def _scene_explored_by(self, tape: Path) -> Path | None:
        data = read_json(tape)[0]
        url = value_at(data, (EXPLORED_SCENE,))
        return resolve_url(url, self._folder) if isinstance(url, str) and data.get("type") == "tape" else None


def _unused_name(text: str, taken: set[str]) -> str:
    """Returns a tape's file name, numbered if that is taken, and adds it to `taken`."""
    stem = file_stem(text, "target")
    names = (f"{stem}{SUFFIX}" if number == 1 else f"{stem}-{number}{SUFFIX}" for number in count(1))
    name = next(it for it in names if _folded(it) not in taken)
    taken.add(_folded(name))
    return name


def _folded(name: str) -> str:
    """Returns the same text for all the names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFD", name.upper().casefold())
