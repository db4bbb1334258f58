"""The player's data that is stored between runs, for each project or built game: keymap, saved games and settings."""

import hashlib
import json
import re
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.runtime.game import Game
from diorama.runtime.input.keymap import Keymap
from diorama.runtime.platforms.folders import user_data_folder
from diorama.runtime.scene.files import make_folder, read_json, retried, write_atomically
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import find_project_file

_KEYMAP = "keymap"
_STORED = "stored"
_SAVE_MILLISECONDS = 500


def project_data_folder(scene: Path) -> Path:
    """Returns the folder for a scene that is played from its project, which all of the project's scenes share.

    Without a project file, those are the scenes beside it.
    """
    project = (find_project_file(scene.resolve().parent) or scene.resolve()).parent
    return _home() / "players" / f"{project.name}-{hashlib.sha256(bytes(project)).hexdigest()[:12]}"


def game_data_folder(game_id: str) -> Path:
    """Returns the folder for a built game, which does not depend on where the game is."""
    return _home() / "games" / re.sub(r"[^\w-]", "_", game_id)


def _home() -> Path:
    return user_data_folder() / "Diorama"


class UserData(QObject):
    """Reads and writes the user data in one folder.

    An unreadable file is reported, and is renamed before a new one is written in its place.
    """

    warning = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._game: Game | None = None
        self._last_saved: Json = {}
        self._unreadable: set[str] = set()
        self._timer = QTimer(self, interval=_SAVE_MILLISECONDS)
        self._timer.timeout.connect(self._save_stored)

    def load_stored(self) -> dict[str, Json]:
        values = self._read(_STORED).get("values")
        return values if isinstance(values, dict) else {}

    def clear_stored(self) -> None:
        self._write_stored({})

    def load_keymap(self, declared: Json) -> Keymap:
        """Returns the player's keymap. Each change to it is saved, and is applied to the current game."""
        keymap = Keymap.from_scene(declared)
        keymap.load(self._read(_KEYMAP))

        def save() -> None:
            self._write(_KEYMAP, keymap.to_json())
            if self._game:
                self._game.input.rebind(keymap.bindings)

        keymap.listeners.append(save)
        return keymap

    def set_game(self, game: Game | None, saves: bool = True) -> None:
        """Gives the game the player's keys, and saves what it stores if `saves` is set (it is not for a replay)."""
        self._save_stored()
        self._timer.stop()
        self._game = game
        if game:
            self._last_saved = dict(game.stored)
            game.after_load.append(self._bind_keys)
            self._bind_keys()
            if saves:
                self._timer.start()

    def _bind_keys(self) -> None:
        if self._game:
            self._game.input.rebind(self.load_keymap(self._game.tree.settings["input"]).bindings)

    def _save_stored(self) -> None:
        if self._game and self._timer.isActive() and self._game.stored != self._last_saved:
            self._last_saved = dict(self._game.stored)
            self._write_stored(self._last_saved)

    def _write_stored(self, values: Json) -> None:
        self._write(_STORED, {"format": 1, "type": _STORED, "values": values})

    def _read(self, kind: str) -> Json:
        path = self.folder / f"{kind}.json"
        if not path.exists():
            return {}
        try:
            data = read_json(path)[0]
            if not isinstance(data, dict) or (data.get("type"), data.get("format")) != (kind, 1):
                raise SceneError.in_file(path, "bad-file", f'It lacks "type": "{kind}" and "format": 1.')
        except SceneError as error:
            self._unreadable.add(kind)
            self.warning.emit(f"{error} The game goes on without it.")
            return {}
        return data

    def _write(self, kind: str, data: Json) -> None:
        path = self.folder / f"{kind}.json"
        try:
            make_folder(self.folder)
            if kind in self._unreadable and path.exists():
                retried(Path.replace, path, path.with_suffix(".unreadable.json"))
            self._unreadable.discard(kind)
            write_atomically(path, json.dumps(data, indent=2).encode() + b"\n")
        except (SceneError, OSError) as error:
            self.warning.emit(str(error))
