"""Importing from the menu, by dropping a file, and through a plug-in."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

import diorama
from diorama.panels.importing.report import ImportReport
from diorama.runtime.nodes.visual.models import ModelInstance3D
from tests.support import ldtk, plugins
from tests.support.model_parts import save_cart
from tests.support.scenes import change, scene, write
from tests.support.tiled_maps import layer, save_map, tile_set


@pytest.fixture
def source(tmp_path):
    return ldtk.write_project(tmp_path / "game", ldtk.two_levels())


def close_report(editor):
    report = editor.visible_popup(ImportReport)
    text = "\n".join(it.text() for it in report.findChildren(QLabel))
    report.accept()
    return text


def drop(widget, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file)])
    details = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(widget, QDragEnterEvent(QPoint(20, 20), *details))
    QApplication.sendEvent(widget, QDropEvent(QPointF(20, 20), *details))
    QApplication.processEvents()


def test_the_menu_imports_a_project_opens_its_scene_and_reports(editor, source):
    destination = source.with_name("first.scene.json")
    with editor.answering_dialogs(source, destination):
        editor.window.commands["import"].trigger()
        report = close_report(editor)
    assert editor.edited_scene.document.path == destination and editor.node("Things/Player")
    assert "ladder is a ladder" in report and "Cave.scene.json" in report
    assert "ladder is a ladder" in plugins.log_of(editor)


def test_a_file_that_is_dropped_on_the_viewport_is_imported(editor, source):
    with editor.answering_dialogs(source.with_name("dropped.scene.json")):
        drop(editor.viewport, source)
        close_report(editor)
    assert editor.edited_scene.document.path.name == "dropped.scene.json"


def test_a_dropped_glb_is_one_model_and_an_imported_one_is_a_level(editor, tmp_path):
    def drawn_parts():
        return sorted(it.only_part for it in editor.edited_scene.tree.of_type(ModelInstance3D))

    file = save_cart(tmp_path / "cart.glb")
    editor.window.files.open_path(write(tmp_path / "a.scene.json", scene()))
    drop(editor.viewport, file)
    assert drawn_parts() == [""]
    with editor.answering_dialogs(file, tmp_path / "cart.scene.json"):
        editor.window.commands["import"].trigger()
        assert "given a sun" in close_report(editor)
    assert drawn_parts() == ["Body", "Crate", "Lamp"]


def test_an_imported_map_is_wholly_in_view(editor, tmp_path):
    source = save_map(tmp_path, tile_set(), layer(gids=[1] * 100**2, width=100, height=100))
    with editor.answering_dialogs(tmp_path / "cave.scene.json"):
        editor.window.files.open_path(source)
        close_report(editor)
    corners = editor.viewport.view.project(np.array([[0.0, 0, 0], [1600, 1600, 0]])) / editor.viewport.view_size
    assert corners.min() >= 0 and corners.max() <= 1 and np.ptp(corners, axis=0).max() > 0.5


def test_edited_files_are_replaced_only_if_the_user_says_so(editor, source):
    destination, prefab = source.with_name("game.scene.json"), source.with_name("Door.scene.json")
    diorama.import_file(source, destination)
    imported = prefab.read_text("utf-8")
    prefab.write_text(edited := imported.replace("#ff8800", "#0000ff"))
    for answer, content in (("Cancel", edited), ("No", edited), ("Yes", imported)):
        with editor.answering_dialogs(destination, answer) as texts:
            editor.window.files.open_path(source)
            assert answer == "Cancel" or f"{'Kept' if answer == 'No' else 'Replaced'} Door" in close_report(editor)
        assert "Door.scene.json" in texts[0] and prefab.read_text("utf-8") == content


@pytest.mark.long
def test_importing_again_keeps_the_unsaved_edits_of_an_open_scene(editor, source):
    destination = source.with_name("game.scene.json")
    diorama.import_file(source, destination)
    editor.window.files.open_path(destination)
    change(editor.edited_scene, "Things/Door", "position", [1, 2])
    source.write_text(source.read_text("utf-8").replace("#203040", "#ff0000"))
    with editor.answering_dialogs(destination):
        editor.window.files.open_path(source)
        close_report(editor)
    assert editor.node("Things/Door").position == (1, 2) and "#ff0000" in destination.read_text("utf-8")


@pytest.mark.long
def test_a_damaged_file_gets_a_message_and_nothing_is_written(editor, source):
    source.write_text(source.read_text("utf-8").replace('"pxWid": 128', '"pxWid": "<b>"'))
    with editor.answering_dialogs(source.with_name("a.scene.json"), "Ok") as texts:
        editor.window.files.open_path(source)
    assert "In the level 'Start': 'pxWid' should be a whole number" in texts[0]
    assert sorted(it.name for it in source.parent.iterdir()) == ["game.ldtk", "sheet.png"]


@pytest.mark.parametrize(
    ("body", "words", "stays_on"),
    [
        ("raise EditError('It has no exit.')", "It has no exit.", True),
        ("output.write_scene({'root': 3})", "root", True),
        ("output.write('x', 'a.txt')", "did not write the scene", True),
        ("output.write('x', 'a.txt'); 1 / 0", "The plug-in mazes failed", False),
    ],
)
@pytest.mark.long
def test_a_plugins_import_that_goes_wrong_writes_nothing(editor, tmp_path, body, words, stays_on):
    code = f"""
        from diorama.plugins import EditError

        def convert(file, output):
            {body}

        def register(editor):
            editor.add_importer("mazes", "Maze", convert, suffix=".maze", recognize=lambda it: it.startswith(b"MAZE"))
    """
    plugins.open_trusted(editor, plugins.write_project(tmp_path / "project", scene(), mazes=code))
    (tmp_path / "out").mkdir()
    (tmp_path / "a.txt").write_text("MAZE")
    with editor.answering_dialogs(tmp_path / "out" / "a.scene.json", "Ok") as texts:
        editor.window.files.open_path(tmp_path / "a.txt")
    plugins.flush_events()
    assert words in texts[0] and not list((tmp_path / "out").iterdir())
    assert editor.window.files.imports.can_import(tmp_path / "b.maze") == stays_on
