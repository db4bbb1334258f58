"""`game.json`, which a build writes and the built game reads."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path

from diorama.runtime.scene.files import read_json
from diorama.runtime.scene.problems import SceneError

GAME_FILE_NAME = "game.json"
ICON_FILE_NAME = "icon.png"
MANIFEST_NAME = ".diorama-build.json"  # lists each file that a build wrote, with its checksum


@dataclass(frozen=True)
class GameFile:
    title: str
    id: str  # names the folder of the player's saves
    scene: str  # the first level, relative to the game's folder
    fullscreen: bool

    @classmethod
    def read(cls, path: Path) -> "GameFile":
        """Raises SceneError."""
        data = read_json(path)[0]
        types = {"title": str, "id": str, "scene": str, "fullscreen": bool}
        if not isinstance(data, dict) or not all(isinstance(data.get(key), kind) for key, kind in types.items()):
            raise SceneError.in_file(path, "bad-file", "The file is damaged. Install the game again.")
        return cls(**{key: data[key] for key in types})

    def to_bytes(self) -> bytes:
        return json.dumps(dataclasses.asdict(self), indent=2).encode() + b"\n"
