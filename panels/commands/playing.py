"""Commands that play the scene, step through a run, and keep its changes or its tape."""

from functools import partial

from editor.access import Refused
from editor.jumps import player_in
from editor.tools.reach import ground_at
from editor.trail import standing_at
from panels.commands.family import Command, Commands, Family
from panels.dialogs.common import Button, ask, choose_file, tell_failure
from panels.dialogs.keep import KeepDialog
from runtime.host.controls import ControlsDialog
from runtime.input import tape
from runtime.scene import scene_file
from runtime.scene.problems import SceneError

SPEEDS = (0.1, 0.25, 0.5, 1, 2)

_TAPES = (f"Tapes (*{tape.SUFFIX})", "All files (*)")


class PlayCommands(Family):
    def commands(self) -> Commands:
        return self._transport() | self._speeds() | self._workshop()

    def _transport(self) -> Commands:
        session, player, playing = self._session, self._window.player, self._playing

        def has_player() -> object:
            return self._editing() and player_in(session.workspace.tree)

        def shows_past_step() -> object:
            return session.play and session.play.ghost

        return {
            "play": Command("&Play", "play", "F5", player.play, checked=playing, color="go"),
            "play_here": Command(
                "Play from &Here", "map-marker-outline", "Shift+F5", self._here, has_player, color="go"
            ),
            "restart": Command("&Restart", "restart", "Ctrl+F5", self._restart, playing),
            "pause": Command("P&ause", "pause", "F7", player.toggle_pause, playing, lambda: player.paused),
            "step": Command("S&tep", "step-forward", "F10", player.step, playing),
            "step_back": Command("Step &Back", "step-backward", "Shift+F10", player.step_back, playing),
            "rewind": Command("Re&wind to Here", "history", "Shift+F7", player.rewind, shows_past_step),
            "stop": Command("&Stop", "stop", "F8", session.stop, playing, color="error"),
        }

    def _speeds(self) -> Commands:
        player = self._window.player

        def is_current(speed: float) -> bool:
            return player.speed == speed

        return {
            f"speed_{speed}": Command(
                f"Speed × {speed:g}",
                "",
                "",
                partial(player.set_speed, speed),
                checked=partial(is_current, speed),
            )
            for speed in SPEEDS
        }

    def _workshop(self) -> Commands:
        window, view, session = self._window, self._window.game_view, self._session
        touch = self._switch("To&uch Controls by Mouse", "gesture-tap", "", "touch_by_mouse")
        return {
            "free_camera": Command(
                "&Free Camera",
                "video-switch-outline",
                "F9",
                lambda: view.set_inspected(not view.is_inspected),
                self._playing,
                lambda: view.is_inspected,
            ),
            "keep": Command("&Keep Changes…", "pin-outline", "F6", self._review),
            "timeline": Command("Plots and Si&gnals", "chart-line", "Ctrl+T", partial(window.bring_up, "Timeline")),
            "save_tape": Command("Sa&ve Tape…", "cassette", "", self._save_tape, lambda: session.tape),
            "replay_tape": Command("Rep&lay a Tape…", "", "", self._replay_tape),
            "input": Command("&Input Actions", "gamepad-variant-outline", "Ctrl+I", partial(window.bring_up, "Input")),
            "touch": touch._replace(enabled=lambda: True),
            "controls": Command("Player's &Controls…", "", "", self._rebind),
            "clear_saves": Command("Clear Player's Saves…", "", "", self._clear_saves, self._editing),
        }

    def _playing(self) -> bool:
        return not self._editing()

    def _here(self) -> None:
        workspace = self._session.workspace
        if (ground := ground_at(workspace, self._window.viewport.pointer)) is None:
            raise Refused("Point at the ground where the player should start.")
        self._window.player.play(standing_at(workspace, ground))

    def _restart(self) -> None:
        """Restarts the game from the same start position as the last run."""
        self._window.player.restart(self._session.tape.setup if self._session.tape else ())

    def _review(self) -> None:
        if play := self._session.play:
            play.note_poses()
        dialog = KeepDialog(self._window, self._session.keepsakes)
        dialog.finished.connect(self._window.stage.keep_bar.refresh)
        dialog.open()

    def _pause(self) -> None:
        if loop := self._window.game_view.loop:
            loop.set_paused(True)

    def _save_tape(self) -> None:
        self._pause()
        scene, run = self._session.workspace.document.file.path, self._session.tape
        name = scene.name.removesuffix(scene_file.SUFFIX) + tape.SUFFIX
        if run and (path := choose_file(self._window, "Save Tape", scene.parent, _TAPES, name)):
            try:
                run.write(path)
            except SceneError as error:
                tell_failure(self._window, str(error))
            else:
                self._session.said.emit(f"Saved {run.steps:,} steps to {path.name}", False)

    def _replay_tape(self) -> None:
        self._pause()
        workspace = self._session.workspace
        if path := choose_file(self._window, "Replay a Tape", workspace.document.file.folder, _TAPES):
            try:
                self._window.player.replay(tape.Tape.read(path, workspace.tree.settings["input"]))
            except SceneError as error:
                tell_failure(self._window, str(error))

    def _rebind(self) -> None:
        self._pause()
        keymap = self._window.player.files.keymap(self._session.scene.tree.settings["input"])
        ControlsDialog(self._window, keymap).open()

    def _clear_saves(self) -> None:
        question = "Delete the saved games and settings that Play has stored for this project?"
        if ask(self._window, question, {Button.Cancel: "Cancel", Button.Yes: "Delete"}) == Button.Yes:
            self._window.player.files.clear_stored()
