"""The command palette and keyboard shortcuts."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from diorama.editor.tools.paint.brush import Brush
from diorama.panels.dialogs.command_palette import CommandPalette, ShortcutsDialog, menu_entries
from tests.support.editor_driver import LEFT


def test_the_palette_runs_commands_and_the_history_goes_back_by_a_click(editor):
    editor.run("crate")
    editor.run("duplicate")
    history = editor.window.history
    editor.window.docks["History"].raise_()
    assert [history.model().index(row, 0).data() for row in range(1, history.model().rowCount())] == [
        "Add Crate",
        "Duplicate Crate",
    ]
    QTest.mouseClick(history.viewport(), LEFT, pos=history.visualRect(history.model().index(1, 0)).center())
    assert editor.node("Crate") and not editor.node("Crate2")


def test_every_shortcut_is_listed_and_none_is_taken_twice(editor):
    keys = [key.toString() for action in editor.window.actions() for key in action.shortcuts()]
    brushes = [(it.node_type, it.shortcut) for it in editor.session.toolbox.registry if isinstance(it, Brush)]
    shared = len(brushes) - len({key for _, key in brushes})  # between types, of which only one is selected
    shared += len(("Z", "Shift+Z", "Ctrl+PgUp", "Ctrl+PgDown"))  # between tile maps in 2D and grid maps in 3D
    assert len(set(keys)) == len(keys) - shared and all(keys) and len(set(brushes)) == len(brushes)
    editor.press("F1")
    shortcuts = editor.visible_popup(ShortcutsDialog)
    listed = {key for entry in shortcuts.matches for key in entry.keys.split(", ")}
    shortcuts.close()
    assert {QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys} <= listed
    assert set(editor.window.actions()) <= {entry.action for entry in menu_entries(editor.window.menuBar())}


def test_the_add_shortcut_opens_a_search_of_node_types(editor):
    editor.press("Shift+A")
    QTest.keyClicks(editor.visible_popup(CommandPalette).search, "trig\r")
    editor.qtbot.waitUntil(lambda: editor.node("Trigger") is not None)
