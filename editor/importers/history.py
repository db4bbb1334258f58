"""The record of what imports have written into a folder, which tells their files from those that a user edited."""

import json
import os
from pathlib import Path

from diorama.runtime.export.history import content_hash
from diorama.runtime.scene.files import read_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError

RECORD_NAME = ".diorama-imports.json"


class ImportHistory:
    """Holds, for each file's name, its hash as it was imported and the origins that it was made from.

    The record lies in the folder itself, so that it still holds when the project is moved or shared.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / RECORD_NAME
        try:
            stored = read_json(self.path)[0]
        except SceneError:
            stored = None
        entries = stored.items() if isinstance(stored, dict) else ()
        self._entries: dict[str, Json] = {name: entry for name, entry in entries if _is_entry(entry)}

    def origins_of(self, file: Path) -> list[str]:
        return list(self._entries[file.name]["from"]) if file.name in self._entries else []

    def was_imported_as(self, file: Path, content: bytes | Path) -> bool:
        """Returns whether the last import to write the file gave it this content."""
        return file.name in self._entries and self._entries[file.name]["sha256"] == content_hash(content)

    def is_unedited(self, file: Path) -> bool:
        return not os.path.islink(file) and self.was_imported_as(file, file)  # noqa: PTH114, as is_symlink can raise

    def record(self, file: Path, content: bytes, origins: list[str]) -> None:
        self._entries[file.name] = {"sha256": content_hash(content), "from": sorted(set(origins))}

    def serialize(self) -> bytes:
        return json.dumps(self._entries, indent=2, sort_keys=True).encode() + b"\n"


def _is_entry(entry: Json) -> bool:
    has_keys = isinstance(entry, dict) and isinstance(entry.get("sha256"), str) and isinstance(entry.get("from"), list)
    return has_keys and all(isinstance(origin, str) for origin in entry["from"])
