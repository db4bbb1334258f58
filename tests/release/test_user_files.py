"""The settings, recovery copy, keymap and saved game that a release left in the user's folders take effect."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget

from diorama.panels.app.recent_files import recent_files


def is_ticked(editor, text):
    return next(it for it in editor.window.findChildren(QAction) if it.text().replace("&", "") == text).isChecked()


def test_the_settings_are_as_the_user_left_them(release, returning_editor):
    editor = returning_editor
    assert recent_files()[:2] == [release.scene("painted_2d"), release.scene("level_3d")]
    assert (is_ticked(editor, "Snap"), is_ticked(editor, "Grid")) == (True, False)
    assert editor.window.findChild(QDockWidget, "Assets").isHidden()

    editor.window.files.open_path(release.scene("level_3d"))
    assert editor.node("Notes").behavior.motto == "hello"  # the folder is trusted
    assert editor.edited_scene.is_locked(editor.node("Wall"))
    centre = np.divide((editor.viewport.width(), editor.viewport.height()), 2)
    assert editor.on_screen("Wall") == pytest.approx(centre, abs=1)


def test_unsaved_work_is_recovered(release, returning_editor):
    editor = returning_editor
    with editor.answering_dialogs("Open") as texts:
        editor.window.files.offer_recovery()
    assert "painted_2d.scene.json" in texts[0]
    assert editor.edited_scene.document.path == release.scene("painted_2d") and editor.window.isWindowModified()
    assert (editor.node("Tiles").friction, editor.node("Tiles").texture) == (0.125, "sheet.png")


def test_the_player_continues_a_saved_game_with_their_own_keys(release, returning_editor):
    editor = returning_editor
    editor.window.files.open_path(release.scene("level_3d"))
    game = editor.play_paused()
    assert editor.node("%LanguageSelect").value == "fr" and editor.node("%MuteToggle").value is True

    editor.node("HUD/Title/Continue").press()
    editor.step(2)
    notes = editor.node("Notes").behavior
    assert (editor.node("Rules").behavior.score, editor.node("Player").behavior.current) == (7, 90)
    assert notes.was_restored and notes.pokes == 2 and editor.node("Coin") is None
    assert editor.node("Player").position[0] == pytest.approx(editor.node("Flag").position[0], abs=0.1)

    for key, jumps in ((Qt.Key.Key_Space, False), (Qt.Key.Key_J, True)):
        QTest.keyPress(editor.window.game_view, key)
        editor.step()
        assert game.input.is_pressed("jump") == jumps
