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

from diorama.editor.edited_scene import EditedScene
from diorama.editor.settings.user_settings import data_folder
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.scene.files import FileStamp, make_folder, write_atomically
from diorama.runtime.scene.scene_file import SUFFIX, SceneFile
from diorama.runtime.tree.files.finder import files_by_format_alone
from diorama.runtime.tree.files.rewriting import moved_scene


def _recovery_folder() -> Path:
    return data_folder() / "recovery"


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # the lock goes stale only when its process ends
    return lock


def _moved(scene: SceneFile, path: Path) -> SceneFile:
    """Moves a scene to its copy or back. Both ways must rewrite the same URLs, though scripts and prefabs change."""
    return moved_scene(scene, files_by_format_alone(scene), path)


@dataclass
class RecoveryCopy:
    """An autosaved scene. `file` opens as an ordinary scene, and a metadata file beside it names the original."""

    file: Path
    origin: Path
    was_on_disk: bool
    stamp: FileStamp  # of the original file, so that a later change to it is not overwritten without asking
    revision: int = -1  # of the document, once it has been written

    @property
    def metadata_file(self) -> Path:
        return self.file.with_name(self.file.name.removesuffix(SUFFIX) + ".origin")

    def open(self, assets: AssetLibrary) -> EditedScene:
        """Opens the copy as the original scene with unsaved changes. Raises SceneError."""
        edited_scene = EditedScene(_moved(SceneFile.read(self.file), self.origin), self.was_on_disk, assets)
        edited_scene.document.ignore_disk_changes()
        edited_scene.document.stamp = self.stamp
        return edited_scene

    def discard(self) -> None:
        for path in (self.file, self.metadata_file):
            with suppress(OSError):
                path.unlink()


class RecoveryStore:
    def __init__(self) -> None:
        self._folder = _recovery_folder() / secrets.token_hex(6)
        self._locks = {self._folder: _lock_of(self._folder)}
        self._copies: dict[EditedScene, RecoveryCopy] = {}

    def save(self, edited_scenes: Sequence[EditedScene]) -> None:
        """Writes a copy of each modified scene. Raises SceneError."""
        self.discard_obsolete(edited_scenes)
        for edited_scene in (it for it in edited_scenes if it.document.is_modified):
            document, old = edited_scene.document, self._copies.get(edited_scene)
            if old and old.revision == document.revision:
                continue
            self._lock_own_folder()
            file = old.file if old else self._folder / (secrets.token_hex(4) + SUFFIX)
            copy = self._copies[edited_scene] = RecoveryCopy(
                file, document.file.path, document.path is not None, document.stamp
            )
            metadata = {"origin": str(copy.origin), "onDisk": copy.was_on_disk, "stamp": copy.stamp}
            write_atomically(copy.metadata_file, json.dumps(metadata).encode())
            _moved(document.file, copy.file).write()
            copy.revision = document.revision

    def discard_obsolete(self, edited_scenes: Sequence[EditedScene]) -> None:
        """Deletes the copies of scenes that have been saved or closed."""
        for edited_scene in [it for it in self._copies if it not in edited_scenes or not it.document.is_modified]:
            self._copies.pop(edited_scene).discard()

    def abandoned_copies(self) -> Iterator[RecoveryCopy]:
        """Yields the copies that crashed editors left, and locks them so that no other editor offers them too."""
        for folder in sorted(_recovery_folder().glob("*/")):
            if folder not in self._locks and (lock := _lock_of(folder)).tryLock(0):
                self._locks[folder] = lock
                for metadata_file in sorted(folder.glob("*.origin")):
                    with suppress(OSError, ValueError, KeyError):
                        metadata = json.loads(metadata_file.read_bytes())
                        if (file := metadata_file.with_suffix(SUFFIX)).exists():
                            stamp = metadata["stamp"] and tuple(metadata["stamp"])
                            yield RecoveryCopy(file, Path(metadata["origin"]), metadata["onDisk"], stamp)

    def close(self) -> None:
        self.discard_obsolete([])
        for folder, lock in self._locks.items():
            lock.unlock()
            if not any(folder.glob(f"*{SUFFIX}")):
                shutil.rmtree(folder, ignore_errors=True)

    def _lock_own_folder(self) -> None:
        make_folder(self._folder)
        if not self._locks[self._folder].isLocked():
            self._locks[self._folder].tryLock(0)
