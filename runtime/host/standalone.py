"""`diorama play` and `diorama render`, which show a scene without the editor."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QShortcut

from diorama.runtime.game import Game
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.host.application import start_application
from diorama.runtime.host.input.rebind_dialog import RebindDialog
from diorama.runtime.host.user_data import UserData
from diorama.runtime.host.view.game_view import GameView
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, WireframeMode
from diorama.runtime.render.frame import game_frame
from diorama.runtime.scene.files import write_atomically
from diorama.runtime.tree.loading.open_scene import open_valid_tree


def play(path: Path, scripts: Path | None = None, touch: bool = False) -> int:
    """Plays a scene in a window, and returns the exit status. With `touch`, the mouse acts as a finger."""
    tree = open_valid_tree(path, scripts)
    files = UserData(path)
    files.warning.connect(partial(print, file=sys.stderr))
    with Game(tree, Tape.with_random_seed(files.load_stored())) as game:
        application = start_application()

        def fail(error: GameError) -> None:
            print(f"{path}: {error}", file=sys.stderr)
            application.exit(1)

        view = GameView()
        view.setWindowTitle(f"{path.name} — Diorama")
        view.resize(*GAME_SIZE)
        view.show()
        view.touch_overlay.set_touch_emulation(touch)
        files.set_game(game)
        loop = view.start(game)
        loop.failed.connect(fail)

        def show_controls() -> None:
            loop.set_paused(True)
            RebindDialog(view, files.load_keymap(game.tree.settings["input"])).exec()
            loop.set_paused(False)

        view.host_keys = {Qt.Key.Key_F1}
        QShortcut(Qt.Key.Key_F1, view).activated.connect(show_controls)
        status = application.exec()
        files.set_game(None)
        view.stop()
        view.release()
        return status


def render(path: Path, output: Path, size: tuple[int, int], colliders: bool, scripts: Path | None = None) -> None:
    with closing(PhysicsWorld(open_valid_tree(path, scripts), simulate=False)) as physics:
        start_application()
        frame = game_frame(Stage(physics, editing=False), size)
        frame.debug_draw = DebugDrawOptions(WireframeMode.ALL if colliders else WireframeMode.OFF)
        png = QBuffer()
        png.open(QIODevice.OpenModeFlag.WriteOnly)
        draw_offscreen(frame).save(png, "PNG")  # type: ignore[call-overload]
    write_atomically(output, bytes(png.data().data()))
