"""Commands that play the scene, step through a run, and keep its changes or its tape."""

from functools import partial

from diorama.editor.document.scene_access import EditError
from diorama.editor.play.player_path import start_position_edits
from diorama.editor.simulation.jump_preview import find_player
from diorama.editor.tools.blockout.jump_reach import ground_at
from diorama.panels.commands.command import Command, CommandGroup, Commands
from diorama.panels.dialogs.common import Button, ask_question, choose_file, show_error
from diorama.panels.dialogs.keep_changes import KeepChangesDialog
from diorama.runtime.host.input.rebind_dialog import RebindDialog
from diorama.runtime.input import tape
from diorama.runtime.scene import scene_file
from diorama.runtime.scene.problems import SceneError

SPEEDS = (0.1, 0.25, 0.5, 1, 2)

_TAPE_FILTERS = (f"Tapes (*{tape.SUFFIX})", "All files (*)")


class PlayCommands(CommandGroup):
    def commands(self) -> Commands:
        return self._transport_commands() | self._speed_commands() | self._debug_commands()

    def _transport_commands(self) -> Commands:
        session, player, playing = self._session, self._window.play_controller, self._is_playing

        def has_player() -> object:
            return self._is_editing() and find_player(session.edited_scene.tree)

        def shows_past_step() -> object:
            return session.play and session.play.replay_preview

        return {
            "play": Command("&Play", "play", "F5", player.play, checked=playing, color="go"),
            "play_here": Command(
                "Play from &Here", "map-marker-outline", "Shift+F5", self._play_from_here, has_player, color="go"
            ),
            "restart": Command("&Restart", "restart", "Ctrl+F5", self._restart, playing),
            "pause": Command("P&ause", "pause", "F7", player.toggle_pause, playing, lambda: player.paused),
            "step": Command("S&tep", "step-forward", "F10", player.step, playing),
            "step_back": Command("Step &Back", "step-backward", "Shift+F10", player.step_back, playing),
            "rewind": Command("Re&wind to Here", "history", "Shift+F7", player.rewind, shows_past_step),
            "stop": Command("&Stop", "stop", "F8", session.stop, playing, color="error"),
        }

    def _speed_commands(self) -> Commands:
        player = self._window.play_controller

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

    def _debug_commands(self) -> Commands:
        window, view, session = self._window, self._window.game_view, self._session
        touch = self._option_toggle("To&uch Controls by Mouse", "gesture-tap", "", "touch_by_mouse")
        return {
            "free_camera": Command(
                "&Free Camera",
                "video-switch-outline",
                "F9",
                lambda: view.set_inspected(not view.is_inspected),
                self._is_playing,
                lambda: view.is_inspected,
            ),
            "keep": Command("&Keep Changes…", "pin-outline", "F6", self._review_changes),
            "timeline": Command("Plots and Si&gnals", "chart-line", "Ctrl+T", partial(window.raise_dock, "Timeline")),
            "save_tape": Command("Sa&ve Tape…", "cassette", "", self._save_tape, lambda: session.tape),
            "replay_tape": Command("Rep&lay a Tape…", "", "", self._replay_tape),
            "input": Command(
                "&Input Actions", "gamepad-variant-outline", "Ctrl+I", partial(window.raise_dock, "Input")
            ),
            "touch": touch._replace(enabled=lambda: True),
            "controls": Command("Player's &Controls…", "", "", self._open_controls_dialog),
            "clear_saves": Command("Clear Player's Saves…", "", "", self._clear_saves, self._is_editing),
        }

    def _is_playing(self) -> bool:
        return not self._is_editing()

    def _play_from_here(self) -> None:
        edited_scene = self._session.edited_scene
        if (ground := ground_at(edited_scene, self._window.viewport.pointer)) is None:
            raise EditError("Point at the ground where the player should start.")
        self._window.play_controller.play(start_position_edits(edited_scene, ground))

    def _restart(self) -> None:
        """Restarts the game from the same start position as the last run."""
        self._window.play_controller.restart(self._session.tape.setup if self._session.tape else ())

    def _review_changes(self) -> None:
        if play := self._session.play:
            play.record_poses()
        dialog = KeepChangesDialog(self._window, self._session.play_changes)
        dialog.finished.connect(self._window.viewport_dock.keep_bar.refresh)
        dialog.open()

    def _pause(self) -> None:
        if loop := self._window.game_view.loop:
            loop.set_paused(True)

    def _save_tape(self) -> None:
        self._pause()
        scene, run = self._session.edited_scene.document.file.path, self._session.tape
        name = scene.name.removesuffix(scene_file.SUFFIX) + tape.SUFFIX
        if run and (path := choose_file(self._window, "Save Tape", scene.parent, _TAPE_FILTERS, name)):
            try:
                run.write(path)
            except SceneError as error:
                show_error(self._window, str(error))
            else:
                self._session.logged.emit(f"Saved {run.steps:,} steps to {path.name}", False)

    def _replay_tape(self) -> None:
        self._pause()
        edited_scene = self._session.edited_scene
        if path := choose_file(self._window, "Replay a Tape", edited_scene.document.file.folder, _TAPE_FILTERS):
            try:
                self._window.play_controller.replay(tape.Tape.read(path, edited_scene.tree.settings["input"]))
            except SceneError as error:
                show_error(self._window, str(error))

    def _open_controls_dialog(self) -> None:
        self._pause()
        keymap = self._window.play_controller.files.load_keymap(self._session.scene.tree.settings["input"])
        RebindDialog(self._window, keymap).open()

    def _clear_saves(self) -> None:
        question = "Delete the saved games and settings that Play has stored for this project?"
        if ask_question(self._window, question, {Button.Cancel: "Cancel", Button.Yes: "Delete"}) == Button.Yes:
            self._window.play_controller.files.clear_stored()
