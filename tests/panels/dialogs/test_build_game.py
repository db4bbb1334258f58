"""File > Build Game."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from diorama.panels.dialogs.build_game import BuildGameDialog
from tests.support.scenes import box, node, scene


def open_dialog(editor):
    editor.window.commands["build_game"].trigger()
    return editor.visible_popup(BuildGameDialog)


def test_a_folder_or_icon_that_will_not_do_is_explained_at_once(editor, tmp_path):
    dialog = open_dialog(editor)
    for field, text, message in (
        (dialog.folder, tmp_path, "The folder holds"),
        (dialog.folder, "", "Choose a folder"),
        (dialog.icon, "gone.png", "Icon: Can't read"),
    ):
        field.setText(str(text))
        assert message in dialog.status.text() and not dialog.build_button.isEnabled()
    dialog.close()


def test_a_scene_with_errors_lists_them(editor):
    editor.show(scene(node("Crate", "RigidBody3D", collider=box(1, 1, 1, offest=1))))
    dialog = open_dialog(editor)
    QTest.keyClick(dialog.title, Qt.Key.Key_Return)
    assert "/root/Crate" in dialog.problems.toPlainText() and dialog.problems.isVisible()
    assert not dialog.play_button.isVisible()
    dialog.close()


def test_cancel_leaves_nothing_and_the_choices_are_remembered(editor, qtbot, tmp_path):
    dialog = open_dialog(editor)
    dialog.title.setText("My Game")
    dialog.folder.setText(str(tmp_path / "game"))
    dialog.fullscreen.click()
    options = dialog.options
    dialog.build_button.click()
    dialog.close()
    assert dialog.isVisible() and dialog.close_button.text() == "Cancel"
    qtbot.waitUntil(lambda: "cancelled" in dialog.status.text(), timeout=120_000)
    assert not (tmp_path / "game").exists()
    dialog.close()
    dialog = open_dialog(editor)
    assert dialog.options == options
    dialog.close()


@pytest.mark.long
def test_a_finished_build_can_be_played(editor, qtbot, tmp_path):
    dialog = open_dialog(editor)
    dialog.folder.setText(str(tmp_path / "game"))
    dialog.build_button.click()
    qtbot.waitUntil(dialog.play_button.isVisible, timeout=120_000)
    entry = tmp_path / "game/python/packages/diorama/runtime/host/player/built_game.py"
    entry.write_text(f"open({str(tmp_path / 'played')!r}, 'w')", encoding="utf-8")  # in place of the game's bytecode
    dialog.play_button.click()
    qtbot.waitUntil((tmp_path / "played").exists, timeout=60_000)
    dialog.close()
