"""Select All, and the keys that it shares with text fields and the Add search."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.panels.dialogs.command_palette import CommandPalette
from tests.support.editor_driver import mouse
from tests.support.scenes import node, scene


@pytest.fixture
def editor(editor):
    shelf = node("Shelf", "Node3D", *(node(name, "Node3D") for name in ("Cup", "Jug", "Pot")))
    editor.show(scene(node("Crate", "Node3D"), shelf, node("Wall", "Node3D")))
    editor.viewport.setFocus()
    return editor


def selected_names(editor):
    return [it.name for it in editor.edited_scene.selection.nodes_in(editor.session.play_mode.shown_scene.tree)]


@pytest.mark.parametrize("selected", [[], ["."]])
def test_it_selects_the_unlocked_children_of_the_root(editor, selected):
    editor.edited_scene.toggle_lock([editor.node("Wall")])
    editor.edited_scene.selection.set(map(editor.node, selected))
    editor.press("Ctrl+A")
    assert selected_names(editor) == ["Crate", "Shelf"]


@pytest.mark.parametrize("is_playing", [False, True])
def test_in_the_tree_it_selects_the_siblings_and_keeps_the_primary_node(editor, is_playing):
    if is_playing:
        editor.play_paused()
    editor.select("Shelf/Jug")
    editor.window.tree.setFocus()
    editor.press("Ctrl+A")
    assert selected_names(editor) == ["Cup", "Pot", "Jug"]


def test_in_the_tree_it_leaves_out_what_the_filter_hides(editor):
    editor.window.tree.filter.setText("wall")
    editor.window.tree.setFocus()
    editor.press("Ctrl+A")
    assert selected_names(editor) == ["Wall"]


def test_a_text_field_keeps_both_keys(editor):
    editor.select("Crate")
    field = editor.window.inspector.name
    field.setFocus()
    editor.press("Ctrl+A")
    assert (field.selectedText(), selected_names(editor)) == ("Crate", ["Crate"])
    editor.press("Shift+A")
    assert field.text().upper() == "A" and not editor.window.findChildren(CommandPalette)


def test_the_log_keeps_its_own_select_all(editor):
    log = editor.window.log
    log.add("Hello", "text")
    editor.window.dock_layout.raise_dock("Log")
    log.setFocus()
    editor.press("Ctrl+A")
    assert (log.textCursor().selectedText(), selected_names(editor)) == ("Hello", [])


def test_flying_fast_to_the_left_does_not_open_the_add_search_until_shift_is_released(editor):
    viewport, right, shift = editor.viewport, Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier

    def press_a():
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):  # QTest would release Shift too
            QApplication.sendEvent(viewport, QKeyEvent(kind, Qt.Key.Key_A, shift, "A"))

    mouse(viewport, "ButtonPress", (200, 200), right)
    QTest.keyPress(viewport, Qt.Key.Key_Shift)
    press_a()
    with editor.qtbot.waitSignal(viewport._navigation.moved):
        QTest.keyPress(viewport, Qt.Key.Key_W)
    mouse(viewport, "ButtonRelease", (200, 200), right)
    press_a()
    assert not editor.window.findChildren(CommandPalette)
    QTest.keyRelease(viewport, Qt.Key.Key_Shift)
    press_a()
    editor.visible_popup(CommandPalette).close()
