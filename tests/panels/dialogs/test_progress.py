"""Cancelling long operations from the progress dialog."""

import json
from functools import partial

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from diorama.panels.dialogs import progress
from diorama.panels.dialogs.repeat import RepeatDialog
from tests.support.scenes import box, node, scene, write


@pytest.fixture
def cancel_wait(editor, monkeypatch):
    """Every wait counts as long, and is cancelled at the given poll."""
    for name in ("SHOW_DELAY_SECONDS", "_POLL_SECONDS"):
        monkeypatch.setattr(progress, name, 0)
    timer = QTimer(editor.window, interval=0)

    def cancel_at(beat):
        beats = iter(range(beat, -1, -1))

        def look():
            if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog) and not next(beats):
                dialog.findChild(QPushButton).click()
                timer.stop()

        timer.timeout.connect(look)
        timer.start()
        return timer

    return cancel_at


@pytest.mark.parametrize("beat", [2, 30], ids=["while building", "after that"])
def test_a_long_open_can_be_cancelled(editor, cancel_wait, tmp_path, beat):
    path, before = write(tmp_path / "a.json", scene(*(node(f"N{it}", "Node") for it in range(20)))), editor.edited_scene
    timer = cancel_wait(beat)
    editor.window.files.open_path(path)
    assert not timer.isActive() and editor.session.scenes.all == [before] and not QApplication.activeModalWidget()
    editor.window.files.open_path(path)
    assert editor.node("N19")


def test_a_long_start_of_a_game_can_be_cancelled(editor, cancel_wait):
    timer = cancel_wait(2)
    editor.press("F5")
    assert not timer.isActive() and editor.session.play_mode.run is None
    editor.window.play_controller.play()
    assert editor.session.play_mode.run


@pytest.mark.parametrize("command", ["duplicate", "paste", "group", "delete", "hide", "to_RigidBody", "drop"])
def test_a_long_edit_can_be_cancelled_and_leaves_no_trace(editor, cancel_wait, command):
    editor.show(scene(*(node(f"N{it}", "StaticBody3D", collider=box(1, 1, 1)) for it in range(20))))
    editor.edited_scene.selection.set(editor.edited_scene.tree.root.children)
    editor.window.commands["copy"].trigger()
    before, timer = json.dumps(editor.data), cancel_wait(10)
    editor.window.commands[command].trigger()
    QApplication.processEvents()
    assert not timer.isActive() and "was cancelled" in editor.window.statusBar().currentMessage()
    assert json.dumps(editor.data) == before and not editor.history.count() and editor.viewport.updatesEnabled()
    rows = editor.window.tree.tree_model
    assert rows.rowCount(rows.index(0, 0)) == len(editor.edited_scene.physics.colliders.by_node) == 20


def test_a_long_preview_of_a_repeat_can_be_cancelled(editor, cancel_wait):
    editor.select("Ground")
    before, timer = json.dumps(editor.data), cancel_wait(2)
    with editor.edited_scene.document.reporting_progress(partial(progress.progress_dialog, editor.window)):
        dialog = RepeatDialog(editor.viewport, editor.edited_scene)
    assert not timer.isActive() and json.dumps(editor.data) == before
    dialog.accept()
    assert editor.node("Ground3")


def test_a_long_export_can_be_cancelled_before_the_scene_is_written(editor, cancel_wait, tmp_path):
    with editor.answering_dialogs((path := tmp_path / "out" / "a.json", "json", "flatten")):
        editor.press("Ctrl+E")
    path.unlink()
    cancel_wait(2)
    editor.press("Ctrl+Shift+E")
    assert not path.exists() and "was cancelled" in editor.window.statusBar().currentMessage()


def test_a_poll_while_the_dialog_opens_leaves_no_second_dialog(editor, monkeypatch):
    def create_and_poll(*arguments):
        dialog = create(*arguments)
        poll()  # as the viewport does when the dialog takes the mouse from it
        return dialog

    create = progress._create_dialog
    monkeypatch.setattr(progress, "SHOW_DELAY_SECONDS", 0)
    monkeypatch.setattr(progress, "_create_dialog", create_and_poll)
    with progress.progress_dialog(editor.window, "Working…") as poll:
        poll()
        assert len(editor.window.findChildren(QProgressDialog)) == 1
    assert not QApplication.activeModalWidget()
