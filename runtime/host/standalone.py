"""`diorama play` and `diorama render`, which show a scene without the editor."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QShortcut

from runtime.game import Game
from runtime.game.stage import Stage
from runtime.host.application import start_application
from runtime.host.controls import ControlsDialog
from runtime.host.game_view import GameView
from runtime.host.offscreen import draw_offscreen
from runtime.host.player_files import PlayerFiles
from runtime.input.tape import Tape
from runtime.nodes.cameras import GAME_SIZE
from runtime.nodes.failure import GameError
from runtime.physics.world import PhysicsWorld
from runtime.render.frame import game_frame
from runtime.render.inspection import Inspection, Wires
from runtime.scene.files import write_atomically
from runtime.tree.opening import open_valid


def play(path: Path, scripts: Path | None = None, touch: bool = False) -> int:
    """Plays a scene in a window, and returns the exit status. With `touch`, the mouse acts as a finger."""
    tree = open_valid(path, scripts)
    files = PlayerFiles(path)
    files.complained.connect(partial(print, file=sys.stderr))
    with Game(tree, Tape.fresh(files.stored())) as game:
        application = start_application()

        def fail(error: GameError) -> None:
            print(f"{path}: {error}", file=sys.stderr)
            application.exit(1)

        view = GameView()
        view.setWindowTitle(f"{path.name} — Diorama")
        view.resize(*GAME_SIZE)
        view.show()
        view.touch.use_mouse(touch)
        files.follow(game)
        loop = view.start(game)
        loop.failed.connect(fail)

        def show_controls() -> None:
            loop.set_paused(True)
            ControlsDialog(view, files.keymap(game.tree.settings["input"])).exec()
            loop.set_paused(False)

        view.host_keys = {Qt.Key.Key_F1}
        QShortcut(Qt.Key.Key_F1, view).activated.connect(show_controls)
        status = application.exec()
        files.follow(None)
        view.stop()
        view.release()
        return status


def render(path: Path, output: Path, size: tuple[int, int], colliders: bool, scripts: Path | None = None) -> None:
    with closing(PhysicsWorld(open_valid(path, scripts), simulate=False)) as physics:
        start_application()
        frame = game_frame(Stage(physics, editing=False), size)
        frame.inspection = Inspection(Wires.ALL if colliders else Wires.OFF)
        png = QBuffer()
        png.open(QIODevice.OpenModeFlag.WriteOnly)
        draw_offscreen(frame).save(png, "PNG")  # type: ignore[call-overload]
    write_atomically(output, bytes(png.data().data()))
