"""Autosaves copies of unsaved scenes, and recovers them after a crash.

Each running editor holds a lock on a folder of its own. A folder whose lock is free was left by an editor that
crashed.
"""

import json
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from editor.settings import data_folder
from editor.workspace import Workspace
from runtime.assets.library import Library
from runtime.scene.files import Stamp, make_folder, write_atomically
from runtime.scene.scene_file import SUFFIX, SceneFile
from runtime.scene.urls import following, scene_with_urls


def _home() -> Path:
    return data_folder() / "recovery"


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # the lock goes stale only when its process ends
    return lock


@dataclass
class Copy:
    """An autosaved scene. `file` opens as an ordinary scene, and a metadata file beside it names the original."""

    file: Path
    origin: Path
    was_on_disk: bool
    stamp: Stamp  # of the original file, so that a later change to it is not overwritten without asking
    revision: int = -1  # of the document, once it has been written

    @property
    def note(self) -> Path:
        return self.file.with_name(self.file.name.removesuffix(SUFFIX) + ".origin")

    def open(self, assets: Library) -> Workspace:
        """Opens the copy as the original scene with unsaved changes. Raises SceneError."""
        saved = SceneFile.read(self.file)
        data = scene_with_urls(saved.data, following(self.file.parent, self.origin.parent))
        workspace = Workspace(SceneFile(data, self.origin, saved.style), self.was_on_disk, assets)
        workspace.document.ignore_disk()
        workspace.document.stamp = self.stamp
        return workspace

    def discard(self) -> None:
        for path in (self.file, self.note):
            with suppress(OSError):
                path.unlink()


class Recovery:
    def __init__(self) -> None:
        self._folder = _home() / secrets.token_hex(6)
        self._locks = {self._folder: _lock_of(self._folder)}
        self._copies: dict[Workspace, Copy] = {}

    def save(self, workspaces: Sequence[Workspace]) -> None:
        """Writes a copy of each modified scene. Raises SceneError."""
        self.tidy(workspaces)
        for workspace in (it for it in workspaces if it.document.is_modified):
            document, old = workspace.document, self._copies.get(workspace)
            if old and old.revision == document.revision:
                continue
            self._claim_folder()
            file = old.file if old else self._folder / (secrets.token_hex(4) + SUFFIX)
            copy = self._copies[workspace] = Copy(file, document.file.path, document.path is not None, document.stamp)
            metadata = {"origin": str(copy.origin), "onDisk": copy.was_on_disk, "stamp": copy.stamp}
            write_atomically(copy.note, json.dumps(metadata).encode())
            document.file.write(copy.file)
            copy.revision = document.revision

    def tidy(self, workspaces: Sequence[Workspace]) -> None:
        """Deletes the copies of scenes that have been saved or closed."""
        for workspace in [it for it in self._copies if it not in workspaces or not it.document.is_modified]:
            self._copies.pop(workspace).discard()

    def abandoned(self) -> Iterator[Copy]:
        """Yields the copies that crashed editors left, and locks them so that no other editor offers them too."""
        for folder in sorted(_home().glob("*/")):
            if folder not in self._locks and (lock := _lock_of(folder)).tryLock(0):
                self._locks[folder] = lock
                for metadata_file in sorted(folder.glob("*.origin")):
                    with suppress(OSError, ValueError, KeyError):
                        metadata = json.loads(metadata_file.read_bytes())
                        if (file := metadata_file.with_suffix(SUFFIX)).exists():
                            stamp = metadata["stamp"] and tuple(metadata["stamp"])
                            yield Copy(file, Path(metadata["origin"]), metadata["onDisk"], stamp)

    def close(self) -> None:
        self.tidy([])
        for folder, lock in self._locks.items():
            lock.unlock()
            if not any(folder.glob(f"*{SUFFIX}")):
                shutil.rmtree(folder, ignore_errors=True)

    def _claim_folder(self) -> None:
        make_folder(self._folder)
        if not self._locks[self._folder].isLocked():
            self._locks[self._folder].tryLock(0)
