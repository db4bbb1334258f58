"""The record of which files exports have written. It is kept in the user's data folder, so it litters no project."""

import hashlib
import json
import logging
from collections.abc import Iterable
from pathlib import Path

from diorama.runtime.platforms.folders import user_data_folder
from diorama.runtime.scene.files import is_file, make_folder, read_json, write_atomically
from diorama.runtime.scene.problems import SceneError


class ExportHistory:
    """Holds the hash of each file as it was last exported, in one record for each folder. Paths must be resolved."""

    def __init__(self) -> None:
        self._hashes: dict[Path, dict[str, str | None]] = {}

    def has_written(self, file: Path) -> bool:
        """Returns whether an export wrote the file, and nothing has changed it since."""
        recorded = self._hashes_in(file.parent).get(file.name)
        return recorded is not None and recorded == content_hash(file)

    def record(self, files: Iterable[Path]) -> None:
        """Records files that have just been exported. A failure is only logged, since it costs one more question."""
        folders = set()
        for file in filter(is_file, files):
            self._hashes_in(file.parent)[file.name] = content_hash(file)
            folders.add(file.parent)
        try:
            for folder in folders:
                make_folder(_record_of(folder).parent)
                write_atomically(_record_of(folder), json.dumps(self._hashes[folder]).encode())
        except SceneError as error:
            logging.getLogger("diorama").info("The export is not recorded. %s", error)

    def _hashes_in(self, folder: Path) -> dict[str, str | None]:
        if folder not in self._hashes:
            try:
                stored = read_json(_record_of(folder))[0]
            except SceneError:
                stored = None
            self._hashes[folder] = stored if isinstance(stored, dict) else {}
        return self._hashes[folder]


def content_hash(content: bytes | Path) -> str | None:
    """Returns the hash of some bytes or of a file, or None for what is not a file that can be read."""
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    if not is_file(content):
        return None
    try:
        with content.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def _record_of(folder: Path) -> Path:
    return user_data_folder() / "Diorama" / "exports" / f"{hashlib.sha256(bytes(folder)).hexdigest()[:24]}.json"
