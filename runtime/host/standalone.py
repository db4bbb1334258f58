"""`diorama play` and `diorama render`: a scene without the editor."""

import sys
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice

from runtime.game import Game
from runtime.game.stage import Stage
from runtime.host.application import start_application
from runtime.host.game_view import GameView
from runtime.host.offscreen import draw_offscreen
from runtime.nodes.cameras import GAME_SIZE
from runtime.nodes.failure import GameError
from runtime.physics.world import PhysicsWorld
from runtime.render.frame import game_frame
from runtime.render.inspection import Inspection, Wires
from runtime.scene.files import write_atomically
from runtime.tree.opening import open_tree, open_valid


def play(path: Path, scripts: Path | None = None) -> int:
    with Game(open_tree(path, scripts)) as game:
        application = start_application()

        def fail(error: GameError) -> None:
            print(f"{path}: {error}", file=sys.stderr)
            application.exit(1)

        view = GameView()
        view.setWindowTitle(f"{path.name} — Diorama")
        view.resize(*GAME_SIZE)
        view.show()
        view.start(game).failed.connect(fail)
        status = application.exec()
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
