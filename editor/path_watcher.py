"""Watches files and folders, and lets go of those inside a folder that is being moved.

Windows refuses to move a folder while anything inside it is open, and Qt keeps each watched folder open there.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakSet

from PySide6.QtCore import QFileSystemWatcher, QObject
from shiboken6 import isValid

from diorama.runtime.scene.files import file_stamp

_watchers: WeakSet["PathWatcher"] = WeakSet()


class PathWatcher(QFileSystemWatcher):
    """Use this in place of its base class, so that `watches_released` knows of it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        _watchers.add(self)

    def paths_inside(self, folders: Collection[Path]) -> list[str]:
        paths = (*self.files(), *self.directories())
        return [path for path in paths if any(it in folders for it in Path(path).resolve().parents)]


@contextmanager
def watches_released(sources: Collection[Path]) -> Iterator[None]:
    """Stops watching what is inside these folders. Afterwards, what is still there is watched again."""
    folders = {it.resolve() for it in sources if it.is_dir()}
    released = {it: paths for it in _watchers if folders and isValid(it) and (paths := it.paths_inside(folders))}
    for watcher, paths in released.items():
        watcher.removePaths(paths)
    try:
        yield
    finally:
        for watcher, paths in released.items():
            if remaining := [it for it in paths if file_stamp(Path(it))]:
                watcher.addPaths(remaining)
