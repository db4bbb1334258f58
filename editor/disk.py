"""Watches the session's files for changes on disk, and triggers autosave."""

from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from editor import memory
from editor.recovery import Recovery
from editor.session import Session
from editor.workspace import Workspace
from runtime.scene.files import Stamp, stamp_of
from runtime.scene.problems import SceneError

AUTOSAVE_SECONDS = 15

_QUIET_MILLISECONDS = 200  # another program may write a file in several steps


class Disk(QObject):
    scene_changed = Signal(object)  # carries the open scene whose file another program has written

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.recovery = Recovery()
        self.autosave_timer = QTimer(self, singleShot=True, interval=AUTOSAVE_SECONDS * 1000)
        self._session = session
        self._reported: WeakKeyDictionary[Workspace, Stamp] = WeakKeyDictionary()
        self._watcher = QFileSystemWatcher(self)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._quiet.timeout.connect(self.sweep)
        self.autosave_timer.timeout.connect(self.autosave)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged, session.play_changed):
            signal.connect(self._sweep_soon)
        session.findings_changed.connect(self._watch)
        session.history_changed.connect(self._follow_history)
        session.about_to_play.connect(self.autosave)
        self._watch()

    def autosave(self) -> None:
        if self._session.workspace.document.is_busy:
            self.autosave_timer.start()
            return
        self.autosave_timer.stop()
        memory.remember(self._session.workspace)
        try:
            self.recovery.save(self._session.workspaces)
        except SceneError as error:
            self._session.said.emit(f"Autosave failed.\n{error}", True)

    def sweep(self) -> None:
        """Reloads or reports changed files.

        It does nothing during play, since a game keeps the files that it started with. It waits for an open
        transaction or modal dialog, since those hold references to nodes.
        """
        session = self._session
        if session.play:
            return
        if session.workspace.document.is_busy or QGuiApplication.modalWindow():
            self._sweep_soon()
            return
        session.assets.reload_changed()
        self.follow_prefabs()
        for workspace in session.workspaces.copy():
            stamp = stamp_of(workspace.document.file.path)
            if workspace.document.is_lost:
                workspace.document.ignore_disk()
                session.warned.emit(f"{workspace.document.name} is no longer on disk. Save it to keep it.")
            elif workspace.document.differs_from_disk and self._reported.get(workspace) != stamp:
                self._reported[workspace] = stamp
                self.scene_changed.emit(workspace)
        self._watch()

    def follow_prefabs(self) -> None:
        for workspace in self._session.workspaces:
            try:
                workspace.follow_prefabs()
            except SceneError as error:
                self._session.said.emit(f"A changed prefab was not taken in.\n{error}", True)

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._quiet.stop()
        self.autosave_timer.stop()
        self.recovery.close()

    def _sweep_soon(self) -> None:
        self._quiet.start()

    def _follow_history(self) -> None:
        self.recovery.tidy(self._session.workspaces)
        if self._session.workspace.document.is_modified and not self.autosave_timer.isActive():
            self.autosave_timer.start()
        self._watch()

    def _watch(self) -> None:
        """Watches the files and their folders, since most programs save by replacing a file, and one may appear."""
        files = self._session.assets.files
        for workspace in self._session.workspaces:
            files.update(workspace.project.files)
            if workspace.document.path:
                files.add(workspace.document.path)
        wanted = {str(_nearest_existing(path)) for file in files for path in (file, file.parent)}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))


def _nearest_existing(path: Path) -> Path:
    return next((it for it in (path, *path.parents) if stamp_of(it)), path)
