"""Passes every edit on to the recovery copies at once, so that it does not matter how the editor ends."""

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.messages import Messages
from diorama.editor.persistence.recovery_store import RecoveryStore
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tabs import view_state
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.scene.problems import SceneError

_DRAFT_MILLISECONDS = 400
_VIEW_STATE_MILLISECONDS = 15_000


class Autosaver(QObject):
    _failed = Signal(str)  # carries the cause over from the writing thread

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, messages: Messages) -> None:
        super().__init__(scenes)
        self.recovery = RecoveryStore(self._failed.emit)
        self._scenes = scenes
        self._messages = messages
        self._is_closed = False
        self._draft_timer = QTimer(self, singleShot=True, interval=_DRAFT_MILLISECONDS)
        self._draft_timer.timeout.connect(self._save_draft)
        self._view_state_timer = QTimer(self, singleShot=True, interval=_VIEW_STATE_MILLISECONDS)
        self._view_state_timer.timeout.connect(self._save_view_state)
        self._failed.connect(self._report_failure)
        scenes.edited.connect(self._update)
        scenes.history_changed.connect(self._update)
        play_mode.about_to_start.connect(self.save_now)

    def save_now(self) -> bool:
        """Waits until the copies are up to date, and returns whether they could be written."""
        self._save_view_state()
        try:
            self.recovery.save(self._scenes.all)
        except SceneError as error:
            self._report_failure(str(error))
            return False
        return True

    def prepare_for_logout(self) -> None:
        """Also keeps text that is still being typed. It asks nothing, so it never holds up the logout.

        On Linux, PySide's Qt gets no notice of a logout, and the editor is simply ended.
        """
        self._scenes.commit_pending()
        self.save_now()

    def close(self) -> None:
        self._is_closed = True
        self._draft_timer.stop()
        self._view_state_timer.stop()
        self.recovery.close()

    def _update(self) -> None:
        if self._is_closed:
            return
        self.recovery.update(self._scenes.all)
        document = self._scenes.current.document
        if document.edit_log.offered_draft and not self._draft_timer.isActive():
            self._draft_timer.start()
        if document.is_modified and not self._view_state_timer.isActive():
            self._view_state_timer.start()

    def _save_draft(self) -> None:
        self._scenes.current.document.edit_log.accept_draft()
        self._update()

    def _save_view_state(self) -> None:
        self._view_state_timer.stop()
        view_state.save_view_state(self._scenes.current)

    def _report_failure(self, cause: str) -> None:
        self._messages.logged.emit(f"Autosave failed.\n{cause}", True)
