"""What is kept for the player between runs, apart for each project: the keymap, and saved games and settings."""

import hashlib
import json
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QTimer, Signal

from runtime.game import Game
from runtime.input.keymap import Keymap
from runtime.scene.files import make_folder, read_json, write_atomically
from runtime.scene.jsontext import Json
from runtime.scene.problems import SceneError

_KEYMAP, _STORED = "keymap", "stored"
_SAVE_MILLISECONDS = 500


class PlayerFiles(QObject):
    """A file that can't be read is reported, and is set aside before another takes its place."""

    complained = Signal(str)

    def __init__(self, scene: Path) -> None:
        super().__init__()
        project = scene.resolve().parent
        home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        self.folder = home / "Diorama" / "players" / f"{project.name}-{hashlib.sha256(bytes(project)).hexdigest()[:12]}"
        self._game: Game | None = None
        self._saved: Json = {}
        self._unreadable: set[str] = set()
        self._timer = QTimer(self, interval=_SAVE_MILLISECONDS)
        self._timer.timeout.connect(self._save_stored)

    def stored(self) -> dict[str, Json]:
        values = self._read(_STORED).get("values")
        return values if isinstance(values, dict) else {}

    def clear_stored(self) -> None:
        self._write_stored({})

    def keymap(self, declared: Json) -> Keymap:
        """It saves itself as it changes, and rebinds the game that is being followed."""
        keymap = Keymap.of_scene(declared)
        keymap.load(self._read(_KEYMAP))

        def save() -> None:
            self._write(_KEYMAP, keymap.to_json())
            if self._game:
                self._game.input.rebind(keymap.bindings)

        keymap.listeners.append(save)
        return keymap

    def follow(self, game: Game | None, saves: bool = True) -> None:
        """The game gets the player's keys. What it stores is saved, unless it is somebody's tape."""
        self._save_stored()
        self._timer.stop()
        self._game = game
        if game:
            self._saved = dict(game.stored)
            game.after_load.append(self._bind_keys)
            self._bind_keys()
            if saves:
                self._timer.start()

    def _bind_keys(self) -> None:
        if self._game:
            self._game.input.rebind(self.keymap(self._game.tree.settings["input"]).bindings)

    def _save_stored(self) -> None:
        if self._game and self._timer.isActive() and self._game.stored != self._saved:
            self._saved = dict(self._game.stored)
            self._write_stored(self._saved)

    def _write_stored(self, values: Json) -> None:
        self._write(_STORED, {"format": 1, "type": _STORED, "values": values})

    def _read(self, kind: str) -> Json:
        if not (path := self.folder / f"{kind}.json").exists():
            return {}
        try:
            data = read_json(path)[0]
            if not isinstance(data, dict) or (data.get("type"), data.get("format")) != (kind, 1):
                raise SceneError.in_file(path, "bad-file", f'It lacks "type": "{kind}" and "format": 1.')
        except SceneError as error:
            self._unreadable.add(kind)
            self.complained.emit(f"{error} The game goes on without it.")
            return {}
        return data

    def _write(self, kind: str, data: Json) -> None:
        path = self.folder / f"{kind}.json"
        try:
            make_folder(self.folder)
            if kind in self._unreadable and path.exists():
                path.replace(path.with_suffix(".unreadable.json"))
            self._unreadable.discard(kind)
            write_atomically(path, json.dumps(data, indent=2).encode() + b"\n")
        except (SceneError, OSError) as error:
            self.complained.emit(str(error))
