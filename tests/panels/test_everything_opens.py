"""Opens every dock and dialog, and plays. `make test-lowest` runs it, since old versions of Qt fail in odd places."""

import ast
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

import diorama
from diorama.editor.file_moves.moves import Moves
from diorama.editor.importers.plan import ImportPlan
from diorama.panels.animation.add_track import AddTrackPopup
from diorama.panels.animation.call_dialog import CallDialog
from diorama.panels.assets.move_dialog import MoveDialog, NameDialog
from diorama.panels.dialogs.keep_changes import KeepChangesDialog
from diorama.panels.dialogs.node_picker import NodePickerPopup
from diorama.panels.dialogs.region import RegionDialog
from diorama.panels.dialogs.tag_area import TagAreaDialog
from diorama.panels.importing.report import ImportReport
from diorama.panels.layers.picker import LayerPicker
from diorama.panels.sprite_frames.dialog import AnimationsDialog
from diorama.panels.tile_sets.new_dialog import NewTileSetDialog
from diorama.panels.tile_sets.terrain_dialog import TerrainSetUpDialog
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from tests.support.materials import write_material
from tests.support.models import save_image
from tests.support.rich_level import LEVEL_NAME, TILE_SET_NAME, rich_files, write_rich_level
from tests.support.scenes import node
from tests.support.stray_windows import no_stray_windows

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def nothing_else_opens(qapp):
    with no_stray_windows():
        yield


def declared_windows():
    """Returns the name of each class of dialog or window in the source."""
    package = Path(diorama.__file__).parent
    files = [it for folder in ("panels", "runtime/host") for it in (package.parent / folder).rglob("*.py")]
    classes = [it for file in files for it in ast.parse(file.read_bytes()).body if isinstance(it, ast.ClassDef)]
    return {it.name for it in classes if any(ast.unparse(base).endswith(("Dialog", "Window")) for base in it.bases)}


def other_dialogs(editor, folder):
    """Yields the dialogs that no command opens in this level."""
    window, session, scene = editor.window, editor.session, editor.edited_scene
    door, image_file = editor.node("Door"), folder / "sheet.png"
    image = read_image(fetch_asset(image_file))
    yield AddTrackPopup(window.tree, scene, door, print)
    yield AnimationsDialog(window, session, editor.node("Hero"))
    yield CallDialog(window, scene, door, None, print)
    yield ImportReport(window, ImportPlan(image_file, folder / "imported.scene.json"))
    yield KeepChangesDialog(window, session.play_mode.changes)
    yield LayerPicker(window.tree, "", can_rename=True)
    yield MoveDialog(window, session.file_mover.plan(Moves.renaming(image_file, "other.png"), folder))
    yield NameDialog(window, "Rename", "Rename", ("sheet", ".png"), lambda name: None)
    yield NewTileSetDialog(window, image_file, image, folder / "new.tileset.json", "")
    yield NodePickerPopup(window.tree, scene, door, print)
    yield RegionDialog(window, image, (), session.view_options.preferences)
    yield TagAreaDialog(window, ["water"])
    yield TerrainSetUpDialog(window, window.tile_sets.open(folder / TILE_SET_NAME).document, [0], "Grass")
    yield window.materials.open(write_material(folder / "plain.material.json"))


def test_every_dialog_opens(editor, tmp_path):
    window, folder, files = editor.window, tmp_path / "game", rich_files(2)
    files[LEVEL_NAME]["root"]["children"].append(node("Hero", "AnimatedSprite2D"))
    window.files.open_path(write_rich_level(folder, files))
    save_image(folder / "sheet.png")
    seen = {type(window).__name__}

    def draw_and_close_dialogs():
        for it in QApplication.topLevelWidgets():
            if isinstance(it, QDialog | QMainWindow) and it.isVisible() and it is not window:
                it.grab()
                seen.update(kind.__name__ for kind in type(it).__mro__)
                it.close()

    timer = QTimer(interval=20, timeout=draw_and_close_dialogs)  # for those that run an event loop of their own
    timer.start()
    for command in window.commands.registry:
        if command.text.endswith("…") or command.id == "shortcuts":
            editor.edited_scene.selection.set([editor.node("Door")])
            window.commands.refresh()
            window.commands[command.id].trigger()
            draw_and_close_dialogs()
    timer.stop()
    for dialog in other_dialogs(editor, folder):
        dialog.show()
        draw_and_close_dialogs()
    assert declared_windows() - seen == set()


def test_every_dock_opens_before_and_during_play(editor, space, tmp_path):
    window = editor.window
    window.files.open_path(write_rich_level(tmp_path / "game", rich_files(space.dimension)))
    editor.select("Door")

    def show_docks():
        for id, dock in window.docks.items():
            window.dock_layout.raise_dock(id)
            editor.qtbot.waitUntil(lambda dock=dock: not dock.visibleRegion().isEmpty())
            dock.grab()

    show_docks()
    window.play_controller.play()
    game = editor.session.play_mode.run.game
    editor.qtbot.waitUntil(lambda: game.ticks >= 10, timeout=60_000)
    assert window.game_view.renderer.gpu_object_count > 0
    editor.press("F7")
    show_docks()
    editor.session.play_mode.stop()
