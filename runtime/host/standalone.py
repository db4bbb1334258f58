"""`diorama play` and `diorama render`, which show a scene without the editor."""

from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from diorama.runtime.game import Game
from diorama.runtime.game.stage import Stage
from diorama.runtime.host.application import start_application
from diorama.runtime.host.hud.overlay import HudOverlay
from diorama.runtime.host.player.game_window import GameWindow, start_game
from diorama.runtime.host.user_data import UserData, project_data_folder
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, WireframeMode
from diorama.runtime.render.frame import game_frame
from diorama.runtime.scene.files import write_atomically
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from diorama.runtime.tree.scene_tree import SceneTree


def play(path: Path, scripts: Path | None = None, touch: bool = False) -> int:
    """Plays a scene in a window, and returns the exit status. With `touch`, the mouse acts as a finger."""
    tree = open_valid_tree(path, scripts)
    files = UserData(project_data_folder(tree.scope.file.path))
    with start_game(tree, files) as game:
        start_application()
        window = GameWindow(f"{tree.scope.file.path.name} — Diorama", files)
        window.touch_overlay.set_touch_emulation(touch)
        return window.play(game, str(path))


def render(
    path: Path, output: Path, size: tuple[int, int], colliders: bool, scripts: Path | None = None, hud: bool = False
) -> None:
    with closing(PhysicsWorld(open_valid_tree(path, scripts), simulate=False)) as physics:
        start_application()
        frame = game_frame(Stage(physics, editing=False), size)
        frame.debug_draw = DebugDrawOptions(WireframeMode.ALL if colliders else WireframeMode.OFF)
        picture = draw_offscreen(frame)
    if hud:
        _draw_hud(open_valid_tree(path, scripts), picture)
    png = QBuffer()
    png.open(QIODevice.OpenModeFlag.WriteOnly)
    picture.save(png, "PNG")  # type: ignore[call-overload]
    write_atomically(output, bytes(png.data().data()))


def _draw_hud(tree: SceneTree, picture: QImage) -> None:
    """Draws the HUD as a game starts with it, so that its closed screens are hidden."""
    view = QWidget()
    view.resize(picture.size())
    with Game(tree) as game:
        overlay = HudOverlay(view)
        overlay.set_tree(game.tree, game)
        overlay.sync()
        view.render(picture, renderFlags=QWidget.RenderFlag.DrawChildren)
