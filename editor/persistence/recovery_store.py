"""Writes recovery copies of unsaved scenes on a thread of its own, and finds those that a crash has left.

Each running editor holds a lock on a folder of its own. A folder whose lock is free was left by an editor that
crashed.
"""

import secrets
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QLockFile

from diorama.editor.edited_scene import EditedScene
from diorama.editor.persistence.recovery_copy import CHANGES_SUFFIX, FORMAT_1_SUFFIX, CopyWriter, RecoveryCopy
from diorama.editor.settings.user_settings import data_folder
from diorama.runtime.scene.files import make_folder

_PAUSE_SECONDS = 0.25  # between two writes, so that a drag does not keep the disk busy


def _recovery_folder() -> Path:
    return data_folder() / "recovery"


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # the lock goes stale only when its process ends
    return lock


class RecoveryStore:
    def __init__(self, on_failure: Callable[[str], None] = lambda _: None) -> None:
        """`on_failure` is called on the writing thread when a write fails, unless the one before it failed too."""
        self._on_failure = on_failure
        self._folder = _recovery_folder() / secrets.token_hex(6)
        self._own_lock = _lock_of(self._folder)
        self._locks = {self._folder: self._own_lock}
        self._writers: dict[EditedScene, CopyWriter] = {}
        self._current: list[CopyWriter] = []  # the same, for the writing thread
        self._obsolete: deque[CopyWriter] = deque()
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._is_write_queued = False
        self._is_failing = False
        self._end_pause = threading.Event()

    def update(self, edited_scenes: Sequence[EditedScene]) -> None:
        """Has the scenes' latest changes written soon, and the copies of saved or closed scenes deleted."""
        if self._record(edited_scenes) and not self._is_write_queued:
            self._is_write_queued = True
            self._thread.submit(self._write_and_pause)

    def save(self, edited_scenes: Sequence[EditedScene]) -> None:
        """Like `update`, but returns only once that is done. Raises SceneError."""
        self._record(edited_scenes)
        self._end_pause.set()
        try:
            self._thread.submit(self._write).result()
        finally:
            self._end_pause.clear()

    def abandoned_copies(self, on_unreadable: Callable[[Path], None] = lambda _: None) -> Iterator[RecoveryCopy]:
        """Yields the copies that crashed editors left, and locks them so that no other editor offers them too."""
        for folder in sorted(_recovery_folder().glob("*/")):
            if folder not in self._locks and (lock := _lock_of(folder)).tryLock(0):
                self._locks[folder] = lock
                files = [*folder.glob(f"*{CHANGES_SUFFIX}"), *folder.glob(f"*{FORMAT_1_SUFFIX}")]
                for file in sorted(files):
                    if copy := RecoveryCopy.read(file):
                        yield copy
                    else:
                        on_unreadable(file)

    def close(self) -> None:
        self.save([])
        for folder, lock in self._locks.items():
            lock.unlock()
            if not any(any(folder.glob(f"*{suffix}")) for suffix in (CHANGES_SUFFIX, FORMAT_1_SUFFIX)):
                shutil.rmtree(folder, ignore_errors=True)

    def _record(self, edited_scenes: Sequence[EditedScene]) -> bool:
        """Hands the changes to the writing thread. Returns whether there is anything for it to do."""
        old, self._writers = self._writers, {}
        has_changes = False
        for edited_scene in (it for it in edited_scenes if it.document.has_unsaved_changes):
            document = edited_scene.document
            if edited_scene in old and old[edited_scene].edit_log is document.edit_log:
                writer = old.pop(edited_scene)
            else:
                writer = CopyWriter(self._folder / secrets.token_hex(4), document)
            self._writers[edited_scene] = writer
            has_changes |= writer.record(document)
        self._current = list(self._writers.values())
        self._obsolete.extend(old.values())
        return has_changes or bool(old)

    def _write_and_pause(self) -> None:
        self._is_write_queued = False
        try:
            self._write()
            self._is_failing = False
        except Exception as error:  # nothing else would report it, on this thread
            if not self._is_failing:
                self._on_failure(str(error))
            self._is_failing = True
        self._end_pause.wait(_PAUSE_SECONDS)

    def _write(self) -> None:
        while self._obsolete:
            self._obsolete.popleft().discard()
        if writers := self._current:
            make_folder(self._folder)
            if not self._own_lock.isLocked():
                self._own_lock.tryLock(0)
        for writer in writers:
            writer.write()
