"""Watches the files of the open scenes for changes on disk."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from diorama.editor.assets.loader import AssetLoader
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.edited_scene import EditedScene
from diorama.editor.messages import Messages
from diorama.editor.path_watcher import PathWatcher
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.scene.files import FileStamp, file_stamp
from diorama.runtime.scene.problems import SceneError

_DEBOUNCE_MILLISECONDS = 200  # another program may write a file in several steps


class SceneFileWatcher(QObject):
    scene_changed = Signal(object)  # carries the open scene whose file another program has written

    def __init__(
        self, scenes: OpenScenes, play_mode: PlayMode, checks: CheckRunner, assets: AssetLoader, messages: Messages
    ) -> None:
        super().__init__(scenes)
        self.around_reloading: Callable[[], AbstractContextManager[None]] = nullcontext  # to show progress
        self._scenes = scenes
        self._play_mode = play_mode
        self._assets = assets
        self._messages = messages
        self._reported: WeakKeyDictionary[EditedScene, FileStamp] = WeakKeyDictionary()
        self._watcher = PathWatcher(self)
        self._debounce_timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MILLISECONDS)
        self._debounce_timer.timeout.connect(self.check_files)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged, play_mode.changed):
            signal.connect(self._schedule_check)
        checks.changed.connect(self._update_watched_paths)
        scenes.history_changed.connect(self._update_watched_paths)
        self._update_watched_paths()

    def check_files(self) -> None:
        """Reloads or reports changed files.

        It does nothing during play, since a game keeps the files that it started with. It waits for an open
        transaction or modal dialog, since those hold references to nodes. Assets are reloaded under a dialog too,
        since that replaces no node.
        """
        if self._play_mode.run:
            return
        is_editing = self._scenes.current.document.has_open_transaction
        if not is_editing:
            self._assets.library.reload_changed()
        if is_editing or QGuiApplication.modalWindow():
            self._schedule_check()
            return
        self.reload_prefabs()
        for edited_scene in self._scenes.all.copy():
            stamp = file_stamp(edited_scene.document.file.path)
            if edited_scene.document.is_missing_on_disk:
                edited_scene.document.ignore_disk_changes()
                self._messages.warned.emit(f"{edited_scene.document.name} is no longer on disk. Save it to keep it.")
            elif edited_scene.document.differs_from_disk and self._reported.get(edited_scene) != stamp:
                self._reported[edited_scene] = stamp
                self.scene_changed.emit(edited_scene)
        self._update_watched_paths()

    def reload_prefabs(self) -> None:
        for edited_scene in self._scenes.all:
            try:
                with self.around_reloading():
                    edited_scene.reload_prefabs()
            except SceneError as error:
                self._messages.logged.emit(f"A changed prefab could not be reloaded.\n{error}", True)

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._debounce_timer.stop()

    def _schedule_check(self) -> None:
        self._debounce_timer.start()

    def _update_watched_paths(self) -> None:
        """Watches the files and their folders, since most programs save by replacing a file, and one may appear."""
        files = self._assets.library.files
        for edited_scene in self._scenes.all:
            files.update(edited_scene.project.files)
            if edited_scene.document.path:
                files.add(edited_scene.document.path)
        wanted = {str(_nearest_existing(path)) for file in files for path in (file, file.parent)}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))


def _nearest_existing(path: Path) -> Path:
    return next((it for it in (path, *path.parents) if file_stamp(it)), path)
