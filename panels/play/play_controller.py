"""Starts, pauses, steps and rewinds the session's game in the game view, and reports its status."""

import traceback
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog

from diorama.editor.play.play_session import PlaySession
from diorama.editor.play.scene_snapshot import unsaved_prefabs
from diorama.editor.session import Session
from diorama.panels.dialogs.progress import run_with_progress
from diorama.runtime.host.user_data import UserData, project_data_folder
from diorama.runtime.host.view.game_view import GameView
from diorama.runtime.input.events import SetPropEvent
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.core.errors import GameError, script_location
from diorama.runtime.platforms.process import trim_memory
from diorama.runtime.render.debug_draw_options import DebugLayer
from diorama.runtime.scene.problems import SceneError

_PROGRESS_DELAY_MILLISECONDS = 300
_RELEASE_DELAY_MILLISECONDS = 350  # the editor is drawn first, and the next game is prepared afterwards


class PlayController(QObject):
    changed = Signal()
    advanced = Signal()
    start_failed = Signal()

    def __init__(self, session: Session, view: GameView) -> None:
        super().__init__(view)
        self._session = session
        self._view = view
        self.speed = 1.0
        self._files: UserData | None = None
        self._writes_saves = True  # False during a replay, which must not overwrite the player's saves
        view.gamepad_connection_changed.connect(self._report_gamepad)
        view.gamepad_ignored.connect(session.messages.warned)
        session.play_mode.changed.connect(self._on_play_changed)
        session.view_options.changed.connect(self._apply_options)
        session.play_mode.scrubbed.connect(self.changed)
        self._apply_options()

    @property
    def paused(self) -> bool:
        return self._view.loop is not None and self._view.loop.paused

    @property
    def files(self) -> UserData:
        """The saved games and settings of the current scene's player."""
        if self._files:
            return self._files
        files = UserData(project_data_folder(self._session.scenes.current.document.file.path))
        files.warning.connect(self._session.messages.warned)
        return files

    def play(self, setup: Sequence[SetPropEvent] = ()) -> None:
        """Resumes a paused game, or else starts the game from the beginning."""
        if self.paused:
            self.toggle_pause()
        else:
            self.restart(setup)

    def restart(self, setup: Sequence[SetPropEvent] = ()) -> None:
        self._session.play_mode.stop()
        self._start(Tape.with_random_seed(self.files.load_stored(), setup), saves=True)

    def replay(self, tape: Tape, skipped_steps: int = 0) -> None:
        """Plays a tape, after running its first steps unseen."""
        self._start(tape, saves=False, skipped_steps=skipped_steps)

    def toggle_pause(self) -> None:
        """Pauses or resumes the game. While a past step is shown, the game resumes from that step."""
        if self._session.play_mode.run and self._session.play_mode.run.replay_preview:
            self.rewind(resume=True)
        elif loop := self._view.loop:
            self._view.setFocus()
            loop.set_paused(not loop.paused)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if loop := self._view.loop:
            loop.speed = speed
        self.changed.emit()

    def step(self) -> None:
        if (play := self._session.play_mode.run) and play.replay_preview:
            self.show_step(play.step_shown + 1)
        elif loop := self._view.loop:
            loop.step()

    def step_back(self) -> None:
        if play := self._session.play_mode.run:
            self.show_step(play.step_shown - 1)

    def show_step(self, step: int) -> None:
        play, shown = self._session.play_mode.run, self._session.view_options.debug_draw
        if play and self._view.loop:
            self._view.loop.set_paused(True)
            if not play.replay_preview and step < play.step_shown and DebugLayer.CONTACTS not in shown.layers:
                self._session.view_options.toggle_layer(DebugLayer.CONTACTS)
            self._session.play_mode.show_step(step)

    def rewind(self, resume: bool = False) -> None:
        """Replays the run up to the step in view, and continues from there. Cancelling it changes nothing."""
        assert self._session.play_mode.run
        try:
            replayed = self._session.play_mode.run.restart_for_replay()
        except (SceneError, GameError) as error:
            self._session.messages.logged.emit(f"The run can't be replayed. {error}", True)
            return
        if not self._fast_forward(replayed, replayed.game.start.steps, "Rewinding"):
            replayed.discard()
            return
        self._session.play_mode.set_run(replayed)
        if self._view.loop:
            self._view.loop.set_paused(not resume)

    def _fast_forward(self, play: PlaySession, steps: int, title: str) -> bool:
        """Returns False if the user has cancelled it."""
        progress = QProgressDialog(f"Replaying {steps / 60:.1f} s…", "Cancel", 0, steps, self._view.window())
        progress.setWindowTitle(title)
        progress.setWindowModality(Qt.WindowModality.ApplicationModal)
        progress.setMinimumDuration(_PROGRESS_DELAY_MILLISECONDS)
        while play.game.ticks < steps and not progress.wasCanceled():
            progress.setValue(play.game.ticks)
            with suppress(GameError):  # it was reported the first time
                play.game.tick()
        progress.close()
        progress.deleteLater()
        self._view.activateWindow()
        return play.game.ticks >= steps

    def _start(self, tape: Tape, saves: bool, skipped_steps: int = 0) -> None:
        session = self._session
        self._writes_saves = saves
        try:
            play = run_with_progress(
                self._view, "Starting the game…", session.play_mode.prepare(tape), PlaySession.discard
            )
            if not play:
                return
            if skipped_steps and not self._fast_forward(play, skipped_steps, "Skipping Ahead"):
                play.discard()
                return
            session.play_mode.set_run(play)
        except SceneError as error:
            session.checks.run()
            session.messages.logged.emit(f"The scene can't be played until its errors are fixed.\n{error}", True)
            self.start_failed.emit()
        except GameError as error:
            self._report_failure(error)
        else:
            unsaved = ", ".join(path.name for path in unsaved_prefabs(session.scenes.current, session.scenes.all))
            changes = f", with the unsaved changes to {unsaved}" if unsaved else ""
            session.messages.logged.emit(f"Playing {session.scenes.current.document.name}{changes}", False)

    def _on_play_changed(self) -> None:
        play, loop = self._session.play_mode.run, self._view.loop
        if play and loop and loop.game is play.game:
            return
        self._view.stop()
        if self._files:
            self._files.set_game(None)
        self._files = self.files if play else None
        if play and self._files:
            self._files.set_game(play.game, self._writes_saves)
            loop = self._view.start(play.game)
            loop.speed = self.speed
            loop.failed.connect(self._report_failure)
            loop.paused_changed.connect(self.changed)
            loop.advanced.connect(self.advanced)
            if play.is_replaying:
                play.game.after_tick.append(self._pause_at_end_of_tape)
        else:
            QTimer.singleShot(_RELEASE_DELAY_MILLISECONDS, self, self._release_memory)
            self._session.messages.logged.emit("Stopped", False)
        self.changed.emit()

    def _release_memory(self) -> None:
        if not self._session.play_mode.run:
            trim_memory()

    def _apply_options(self) -> None:
        if self._view.touch_overlay.emulates_touch != self._session.view_options.preferences.touch_by_mouse:
            self._view.touch_overlay.set_touch_emulation(self._session.view_options.preferences.touch_by_mouse)

    def _pause_at_end_of_tape(self) -> None:
        if (loop := self._view.loop) and loop.game.ticks == loop.game.start.steps:
            loop.set_paused(True)
            self._session.messages.logged.emit("The tape has ended. Press F7 to play on from here yourself.", False)

    def _report_gamepad(self, name: str, is_connected: bool) -> None:
        self._session.messages.logged.emit(f"Gamepad {'connected' if is_connected else 'disconnected'}: {name}", False)

    def _report_failure(self, error: GameError) -> None:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        frame = traceback.extract_tb(cause.__traceback__)[-1]
        location = "" if script_location(error) else f"\n    at {frame.filename}, line {frame.lineno}"
        self._session.messages.logged.emit(f"The game failed. {error}{location}", True)
