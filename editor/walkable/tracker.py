"""Keeps the picture of the walkable surface up to date, on a worker thread. All panes share it."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from diorama.editor.tabs.open_scenes import OpenScenes

if TYPE_CHECKING:
    from diorama.editor.walkable.picture import Picture
    from diorama.editor.walkable.subject import Subject

_DELAY_MILLISECONDS = 40


class WalkableTracker(QObject):
    """The last picture stays until the next is ready. During a drag, each job starts when the one before has ended."""

    changed = Signal()
    _finished = Signal(object)  # the future, from the worker thread

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self.is_shown = False
        self.subject: Subject | None = None
        self.picture: Picture | None = None
        self.refusal = ""
        self._scenes = scenes
        self._executor = ThreadPoolExecutor(1)
        self._future: Future[Picture] | None = None
        self._is_stale = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._start)
        self._finished.connect(self._on_finished, Qt.ConnectionType.QueuedConnection)
        scenes.switched.connect(self._start_afresh)
        for signal in (scenes.edited, scenes.rebuilt):
            signal.connect(self.invalidate)
        scenes.selection_changed.connect(self._on_selection_changed)

    @property
    def is_working(self) -> bool:
        return self._is_stale or self._future is not None

    def toggle(self) -> None:
        self.is_shown = not self.is_shown
        self._start_afresh()

    def invalidate(self) -> None:
        self._is_stale = self.is_shown
        if self._is_stale and self._future is None and not self._timer.isActive():
            self._timer.start()

    def close(self) -> None:
        self.is_shown, self._future = False, None
        self._timer.stop()
        self._executor.shutdown(cancel_futures=True)

    def _start_afresh(self) -> None:
        self._timer.stop()
        self.subject = self.picture = self._future = None
        self.refusal = ""
        self.invalidate()
        self.changed.emit()

    def _on_selection_changed(self) -> None:
        if self.is_shown and self._current_subject() != self.subject:
            self.invalidate()

    def _current_subject(self) -> Subject | None:
        from diorama.editor.walkable.subject import subject_of

        return subject_of(self._scenes.current)

    def _start(self) -> None:
        from diorama.editor.walkable.picture import picture_job

        self._is_stale = False
        self.subject = self._current_subject()
        if self.subject:
            self._future = self._executor.submit(picture_job(self._scenes.current, self.subject, self.picture))
            self._future.add_done_callback(self._finished.emit)
        else:
            self.picture, self.refusal = None, ""
        self.changed.emit()

    def _on_finished(self, future: Future[Picture]) -> None:
        from diorama.runtime.navigation.sizing import LevelTooLargeError

        if future is not self._future:
            return
        self._future = None
        if self._is_stale:
            self._timer.start()
        try:
            self.picture, self.refusal = future.result(), ""
        except LevelTooLargeError as error:
            self.picture, self.refusal = None, str(error)
        self.changed.emit()
