"""The window of a game that runs without the editor."""

import sys
import traceback
from functools import partial
from types import TracebackType

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QApplication

from diorama.runtime.game import Game
from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.host.input.rebind_dialog import RebindDialog
from diorama.runtime.host.player.error_dialog import show_game_error
from diorama.runtime.host.user_data import UserData
from diorama.runtime.host.view.game_view import GameView
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.fields.key_codes import Chord
from diorama.runtime.tree.scene_tree import SceneTree

_FULLSCREEN_KEYS = (Qt.Key.Key_F11, QKeyCombination(Qt.KeyboardModifier.AltModifier, Qt.Key.Key_Return))


def start_game(tree: SceneTree, files: UserData) -> Game:
    """Returns a new game that starts from the player's saved values. Raises GameError."""
    files.warning.connect(partial(print, file=sys.stderr))
    return Game(tree, Tape.with_random_seed(files.load_stored()))


class GameWindow(GameView):
    def __init__(self, title: str, files: UserData, fullscreen: bool = False) -> None:
        super().__init__()
        self._title = title
        self._files = files
        self._error: BaseException | None = None
        self.setWindowTitle(title)
        self.resize(*GAME_SIZE)
        if fullscreen:
            self._toggle_fullscreen()
        self.gamepad_ignored.connect(partial(print, file=sys.stderr))
        QShortcut(Qt.Key.Key_F1, self).activated.connect(self._show_controls)
        for key in _FULLSCREEN_KEYS:
            QShortcut(key, self, autoRepeat=False).activated.connect(self._toggle_fullscreen)

    def play(self, game: Game, source: str) -> int:
        """Plays until the window is closed or the game fails, and returns the exit status.

        A failure is printed after `source`, and then shown in a dialog.
        """
        self.show()
        self._files.set_game(game)
        self.start(game).failed.connect(self._fail)
        game.after_load.append(partial(self._claim_keys, game))
        self._claim_keys(game)
        previous_hook, sys.excepthook = sys.excepthook, self._on_uncaught_exception
        QApplication.exec()
        sys.excepthook = previous_hook
        self._files.set_game(None)
        self.stop()
        if self._error:
            print(f"{source}: {self._error}", file=sys.stderr)
            show_game_error(self, self._title, self._error)
        self.release()
        return 1 if self._error else 0

    def _claim_keys(self, game: Game) -> None:
        """Keeps F1 for the controls, and F11 for fullscreen unless the game binds it."""
        binds_f11 = any(Chord("F11") in chords for chords in game.input.devices.bindings.values())
        self.host_keys = {Qt.Key.Key_F1} if binds_f11 else {Qt.Key.Key_F1, Qt.Key.Key_F11}

    def _toggle_fullscreen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _show_controls(self) -> None:
        if loop := self.loop:
            loop.set_paused(True)
            RebindDialog(self, self._files.load_keymap(loop.game.tree.settings["input"])).exec()
            loop.set_paused(False)

    def _on_uncaught_exception(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Stops the game. Qt would go on, and raise the same exception in every frame."""
        if not self._error and not isinstance(error, GameError):
            traceback.print_exception(error)
        self._fail(error)

    def _fail(self, error: BaseException) -> None:
        self._error = self._error or error
        QApplication.exit(1)
