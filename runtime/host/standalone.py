"""`diorama play` and `diorama render`: a scene without the editor."""

import sys
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QSize
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext

from runtime.game import Game
from runtime.host.application import start_application
from runtime.host.canvas import antialiased_target
from runtime.host.game_view import GameView
from runtime.nodes.failure import GameError
from runtime.physics.world import PhysicsWorld
from runtime.render.frame import Frame, Stage
from runtime.render.inspection import Inspection, Wires
from runtime.render.renderer import Renderer
from runtime.scene.files import write_atomically
from runtime.scene.scene_file import SceneFile
from runtime.tree.builder import Builder
from runtime.tree.validation import load_valid


def play(path: Path) -> int:
    with Game(Builder(SceneFile.read(path)).tree) as game:
        application = start_application()

        def fail(error: GameError) -> None:
            print(f"{path}: {error}", file=sys.stderr)
            application.exit(1)

        view = GameView()
        view.setWindowTitle(f"{path.name} — Diorama")
        view.resize(1280, 720)
        view.show()
        view.start(game).failed.connect(fail)
        status = application.exec()
        view.stop()
        view.release()
        return status


def render(path: Path, output: Path, size: tuple[int, int], colliders: bool) -> None:
    with closing(PhysicsWorld(load_valid(path), simulate=False)) as physics:
        start_application()
        frame = Stage(physics, editing=False).game_frame(size)
        frame.inspection = Inspection(Wires.ALL if colliders else Wires.OFF)
        png = QBuffer()
        png.open(QIODevice.OpenModeFlag.WriteOnly)
        draw_offscreen(frame).save(png, "PNG")  # type: ignore[call-overload]
    write_atomically(output, bytes(png.data().data()))


def draw_offscreen(frame: Frame) -> QImage:
    surface, context = QOffscreenSurface(), QOpenGLContext()
    surface.create()
    context.create()
    context.makeCurrent(surface)
    width, height = map(int, frame.view.size)
    target, renderer = antialiased_target(QSize(width, height)), Renderer()
    renderer.draw(frame, target.handle(), (width, height))
    image = target.toImage().convertToFormat(QImage.Format.Format_RGB32)
    renderer.release()
    del target  # while its context is current
    context.doneCurrent()
    return image
