"""Commands on whole scenes: their files and tabs, and playing them."""

from functools import partial

from editor.access import Refused
from editor.jumps import player_in
from editor.tools.reach import ground_at
from panels.commands.family import Command, Commands, Family
from panels.dialogs.keep import KeepDialog
from panels.dialogs.palette import CommandPalette, ShortcutList

SPEEDS = (0.1, 0.25, 0.5, 1, 2)


class SceneCommands(Family):
    def commands(self) -> Commands:
        return self._files() | self._playing()

    def _files(self) -> Commands:
        window, files, session = self._window, self._window.files, self._session

        def turn_tabs(by: int) -> None:
            tabs = session.workspaces
            session.switch_to(tabs[(tabs.index(session.workspace) + by) % len(tabs)])

        def has_tabs() -> bool:
            return len(session.workspaces) > 1

        return {
            "new_3d": Command("New &3D Scene", "cube-outline", "Ctrl+N", partial(files.new, 3)),
            "new_2d": Command("New &2D Scene", "square-outline", "Ctrl+Shift+N", partial(files.new, 2)),
            "open": Command("&Open…", "folder-open-outline", "Ctrl+O", files.open),
            "save": Command("&Save", "content-save-outline", "Ctrl+S", files.save),
            "save_as": Command("Save &As…", "content-save-edit-outline", "Ctrl+Shift+S", files.save_as),
            "export": Command("&Export…", "export-variant", "Ctrl+E", files.export),
            "export_again": Command(
                "Export A&gain", "", "Ctrl+Shift+E", files.export_again, lambda: files.has_exported
            ),
            "next_tab": Command("&Next Scene", "", "Ctrl+Tab", partial(turn_tabs, 1), has_tabs),
            "last_tab": Command("Pre&vious Scene", "", "Ctrl+Shift+Tab", partial(turn_tabs, -1), has_tabs),
            "close": Command("&Close Scene", "close", "Ctrl+W", lambda: window.close_tab(session.workspace)),
            "quit": Command("&Quit", "exit-to-app", "Ctrl+Q", window.close),
            "palette": Command("&Command Palette…", "magnify", "Ctrl+Shift+P", partial(CommandPalette, window)),
            "shortcuts": Command("&Shortcuts", "keyboard-outline", "F1", partial(ShortcutList, window)),
            "welcome": Command("&Welcome", "home-outline", "", window.stage.show_welcome, self._editing),
        }

    def _playing(self) -> Commands:
        session, player = self._session, self._window.player

        def play_here() -> None:
            if (ground := ground_at(session.workspace, self._window.viewport.pointer)) is None:
                raise Refused("Point at the ground where the player should start.")
            player.play(ground)

        def has_player() -> object:
            return self._editing() and player_in(session.workspace.tree)

        speeds = {
            f"speed_{it}": Command(
                f"Speed × {it:g}",
                "",
                "",
                partial(player.set_speed, it),
                checked=partial(lambda it: player.speed == it, it),
            )
            for it in SPEEDS
        }
        return speeds | {
            "play_here": Command(
                "Play from &Here", "map-marker-outline", "Shift+F5", play_here, has_player, color="go"
            ),
            "play": Command("&Play", "play", "F5", player.play, checked=lambda: session.play, color="go"),
            "pause": Command("P&ause", "pause", "F7", player.toggle_pause, lambda: session.play, lambda: player.paused),
            "step": Command("S&tep", "debug-step-over", "F10", player.step, lambda: session.play),
            "keep": Command("&Keep Changes…", "pin-outline", "F6", self._review),
            "stop": Command("&Stop", "stop", "F8", session.stop, lambda: session.play, color="error"),
        }

    def _review(self) -> None:
        if play := self._session.play:
            self._session.keepsakes.note_poses(play.tree)
        dialog = KeepDialog(self._window, self._session.keepsakes)
        dialog.finished.connect(self._window.stage.keep_bar.refresh)
        dialog.open()
