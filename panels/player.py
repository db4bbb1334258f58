"""The play controls: runs the session's game in the game view, and reports how it goes."""

import traceback

from PySide6.QtCore import QObject, Signal

from editor.session import Session
from runtime.geometry.rotations import Array
from runtime.host.game_view import GameView
from runtime.nodes.failure import GameError, script_line
from runtime.nodes.node import Node
from runtime.scene.problems import SceneError


class Player(QObject):
    changed = Signal()
    refused = Signal()

    def __init__(self, session: Session, view: GameView) -> None:
        super().__init__(view)
        self._session = session
        self._view = view
        self.speed = 1.0
        view.selected = self._selected
        view.inspection = session.inspection
        view.pad_plugged.connect(self._report_pad)
        session.play_changed.connect(self._follow_session)
        session.options_changed.connect(view.update)
        session.selection_changed.connect(view.update)

    @property
    def paused(self) -> bool:
        return self._view.loop is not None and self._view.loop.paused

    def play(self, at: Array | None = None) -> None:
        """Resumes a paused game, and starts a running one again."""
        if self.paused:
            self.toggle_pause()
            return
        try:
            self._session.start(at)
        except SceneError as error:
            self._session.check()
            self._session.said.emit(f"The scene can't be played until its errors are fixed.\n{error}", True)
            self.refused.emit()
        except GameError as error:
            self._report_failure(error)

    def toggle_pause(self) -> None:
        if loop := self._view.loop:
            self._view.setFocus()
            loop.set_paused(not loop.paused)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if loop := self._view.loop:
            loop.speed = speed
        self.changed.emit()

    def step(self) -> None:
        if loop := self._view.loop:
            loop.step()

    def _follow_session(self) -> None:
        self._view.stop()
        if play := self._session.play:
            loop = self._view.start(play.game)
            loop.speed = self.speed
            loop.failed.connect(self._report_failure)
            loop.paused_changed.connect(self.changed)
            unsaved = f", with the unsaved changes to {', '.join(play.unsaved_prefabs)}" * bool(play.unsaved_prefabs)
        self._session.said.emit(
            f"Playing {self._session.workspace.document.name}{unsaved}" if play else "Stopped", False
        )
        self.changed.emit()

    def _selected(self) -> list[Node]:
        return self._session.workspace.selection.nodes_in(self._session.scene.tree)

    def _report_pad(self, name: str, came: bool) -> None:
        self._session.said.emit(f"Gamepad {'connected' if came else 'disconnected'}: {name}", False)

    def _report_failure(self, error: GameError) -> None:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        place = traceback.extract_tb(cause.__traceback__)[-1]
        ours = "" if script_line(error) else f"\n    at {place.filename}, line {place.lineno}"
        self._session.said.emit(f"The game failed. {error}{ours}", True)
