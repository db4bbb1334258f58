"""Commands that play the scene, step through a run, and keep its changes or its tape."""

from dataclasses import dataclass
from functools import partial

from diorama.editor.document.scene_access import EditError
from diorama.editor.play.player_path import start_position_edits
from diorama.editor.tools.blockout.jump_reach import ground_at
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.common import Button, ask_question, choose_file, show_error
from diorama.panels.dialogs.keep_changes import KeepChangesDialog
from diorama.panels.play.play_controller import PlayController
from diorama.panels.play.tape_files import TAPE_FILTERS, save_tape
from diorama.runtime.host.input.rebind_dialog import RebindDialog
from diorama.runtime.input import tape
from diorama.runtime.nodes.controllers.player_lookup import find_player
from diorama.runtime.scene import scene_file
from diorama.runtime.scene.problems import SceneError

_SPEEDS = (0.1, 0.25, 0.5, 1, 2)


@dataclass
class PlayCommands(CommandGroup):
    viewport_dock: ViewportDock
    dock_layout: DockLayout
    play_controller: PlayController

    def commands(self) -> list[Command]:
        return self._transport_commands() + self._speed_commands() + self._debug_commands()

    def _transport_commands(self) -> list[Command]:
        session, player, playing = self.session, self.play_controller, self._is_playing

        def has_player() -> object:
            return self._is_editing() and find_player(session.scenes.current.tree)

        def shows_past_step() -> object:
            return session.play_mode.run and session.play_mode.run.replay_preview

        return [
            Command(
                "play",
                "&Play",
                player.play,
                menu="Play",
                order=100,
                icon="play",
                keys="F5",
                checked=playing,
                color="go",
            ),
            Command(
                "play_here",
                "Play from &Here",
                self._play_from_here,
                menu="Play",
                order=110,
                icon="map-marker-outline",
                keys="Shift+F5",
                enabled=has_player,
                color="go",
            ),
            Command(
                "restart",
                "&Restart",
                self._restart,
                menu="Play",
                order=120,
                icon="restart",
                keys="Ctrl+F5",
                enabled=playing,
            ),
            Command(
                "pause",
                "P&ause",
                player.toggle_pause,
                menu="Play",
                order=130,
                icon="pause",
                keys="F7",
                enabled=playing,
                checked=lambda: player.paused,
            ),
            Command(
                "step",
                "S&tep",
                player.step,
                menu="Play",
                order=200,
                icon="step-forward",
                keys="F10",
                enabled=playing,
                repeats=True,
            ),
            Command(
                "step_back",
                "Step &Back",
                player.step_back,
                menu="Play",
                order=210,
                icon="step-backward",
                keys="Shift+F10",
                enabled=playing,
                repeats=True,
            ),
            Command(
                "rewind",
                "Re&wind to Here",
                player.rewind,
                menu="Play",
                order=220,
                icon="history",
                keys="Shift+F7",
                enabled=shows_past_step,
            ),
            Command(
                "stop",
                "&Stop",
                session.play_mode.stop,
                menu="Play",
                order=140,
                icon="stop",
                keys="F8",
                enabled=playing,
                color="error",
            ),
        ]

    def _speed_commands(self) -> list[Command]:
        player = self.play_controller

        def is_current(speed: float) -> bool:
            return player.speed == speed

        return [
            Command(
                f"speed_{speed}",
                f"Speed × {speed:g}",
                partial(player.set_speed, speed),
                menu="Play/Speed",
                order=100,
                checked=partial(is_current, speed),
            )
            for speed in _SPEEDS
        ]

    def _debug_commands(self) -> list[Command]:
        view, session = self.viewport_dock.game_view, self.session
        return [
            Command(
                "free_camera",
                "&Free Camera",
                lambda: view.set_inspected(not view.is_inspected),
                menu="Play",
                order=230,
                icon="video-switch-outline",
                keys="F9",
                enabled=self._is_playing,
                checked=lambda: view.is_inspected,
            ),
            Command(
                "keep", "&Keep Changes…", self._review_changes, menu="Play", order=300, icon="pin-outline", keys="F6"
            ),
            Command(
                "timeline",
                "Plots and Si&gnals",
                partial(self.dock_layout.raise_dock, "Timeline"),
                menu="Play",
                order=310,
                icon="chart-line",
                keys="Ctrl+T",
            ),
            Command(
                "save_tape",
                "Sa&ve Tape…",
                self._save_tape,
                menu="Play",
                order=320,
                icon="cassette",
                enabled=lambda: session.play_mode.tape,
            ),
            Command("replay_tape", "Rep&lay a Tape…", self._replay_tape, menu="Play", order=330),
            Command(
                "input",
                "&Input Actions",
                partial(self.dock_layout.raise_dock, "Input"),
                menu="Play",
                order=400,
                icon="gamepad-variant-outline",
                keys="Ctrl+I",
            ),
            self._preference_toggle(
                "touch",
                "To&uch Controls by Mouse",
                "touch_by_mouse",
                menu="Play",
                order=410,
                icon="gesture-tap",
                enabled=lambda: True,
            ),
            Command("controls", "Player's &Controls…", self._open_controls_dialog, menu="Play", order=420),
            Command(
                "clear_saves",
                "Clear Player's Saves…",
                self._clear_saves,
                menu="Play",
                order=430,
                enabled=self._is_editing,
            ),
        ]

    def _is_playing(self) -> bool:
        return not self._is_editing()

    def _play_from_here(self) -> None:
        edited_scene = self.session.scenes.current
        if (ground := ground_at(edited_scene, self.viewport_dock.viewport.pointer)) is None:
            raise EditError("Point at the ground where the player should start.")
        self.play_controller.play(start_position_edits(edited_scene, ground))

    def _restart(self) -> None:
        """Restarts the game from the same start position as the last run."""
        self.play_controller.restart(self.session.play_mode.tape.setup if self.session.play_mode.tape else ())

    def _review_changes(self) -> None:
        if play := self.session.play_mode.run:
            play.record_poses()
        dialog = KeepChangesDialog(self.window, self.session.play_mode.changes)
        dialog.finished.connect(self.viewport_dock.keep_bar.refresh)
        dialog.open()

    def _pause(self) -> None:
        if loop := self.viewport_dock.game_view.loop:
            loop.set_paused(True)

    def _save_tape(self) -> None:
        self._pause()
        if run := self.session.play_mode.tape:
            name = self.session.scenes.current.document.file.path.name.removesuffix(scene_file.SUFFIX)
            save_tape(self.window, self.session, run, name)

    def _replay_tape(self) -> None:
        self._pause()
        edited_scene = self.session.scenes.current
        if path := choose_file(self.window, "Replay a Tape", edited_scene.document.file.folder, TAPE_FILTERS):
            try:
                self.play_controller.replay(tape.Tape.read(path, edited_scene.tree.settings["input"]))
            except SceneError as error:
                show_error(self.window, str(error))

    def _open_controls_dialog(self) -> None:
        self._pause()
        keymap = self.play_controller.files.load_keymap(self.session.play_mode.shown_scene.tree.settings["input"])
        RebindDialog(self.window, keymap).open()

    def _clear_saves(self) -> None:
        question = "Delete the saved games and settings that Play has stored for this project?"
        if ask_question(self.window, question, {Button.Cancel: "Cancel", Button.Yes: "Delete"}) == Button.Yes:
            self.play_controller.files.clear_stored()
