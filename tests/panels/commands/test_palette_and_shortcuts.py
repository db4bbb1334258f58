"""The command palette and keyboard shortcuts."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from diorama.editor.tools.paint.brush import Brush
from diorama.panels.commands.shortcuts import ChosenShortcuts, default_shortcuts
from diorama.panels.commands.shortcuts_dialog import ShortcutsDialog
from diorama.panels.dialogs.command_palette import CommandPalette, menu_entries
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


def test_a_shortcut_is_taken_from_another_command_kept_and_reset(editor):
    editor.run("crate")
    actions = editor.window.commands
    editor.press("F1")
    dialog = editor.visible_popup(ShortcutsDialog)
    assert not dialog.new_keys.isEnabled()  # the first row is a gesture of the mouse
    QTest.keyClicks(dialog.search, "duplicate")
    with editor.answering_dialogs("Yes"):
        QTest.keyClick(dialog.new_keys, Qt.Key.Key_G, Qt.KeyboardModifier.ControlModifier)
    assert dialog.list.currentItem().text(2) == "Ctrl+G"
    assert (ChosenShortcuts().get("duplicate"), ChosenShortcuts().get("group")) == ([QKeySequence("Ctrl+G")], [])
    dialog.close()
    editor.activate()
    editor.press("Ctrl+G")
    assert editor.node("Crate2") and actions["duplicate"].toolTip() == "Duplicate  (Ctrl+G)"

    editor.press("F1")
    dialog = editor.visible_popup(ShortcutsDialog)
    QTest.keyClicks(dialog.search, "duplicate")
    dialog.reset_button.click()
    assert (actions["duplicate"].shortcut().toString(), ChosenShortcuts().get("duplicate")) == ("Ctrl+D", None)
    dialog.close()


def test_the_shortcuts_on_a_mac_avoid_the_systems_and_each_other(editor, on_system):
    def commands_by_key(platform):
        on_system(platform)
        found = {}
        for command in editor.window.commands.registry:
            for key in default_shortcuts(command.keys):
                found.setdefault(key.toString(), []).append(command.id)
        return found

    on_mac, on_linux = commands_by_key("darwin"), commands_by_key("linux")
    assert not on_mac.keys() & {"Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+F5", "Ctrl+Space"}
    assert on_mac["Backspace"] == on_linux["Del"]
    assert [it for it in on_mac.values() if it not in on_linux.values()] == []


def test_the_add_menus_fit_a_small_laptop_screen(editor, space):
    editor.show(space.scene())
    assert max(menu.actionGeometry(menu.actions()[0]).height() * len(menu.actions()) for menu in editor.add_menus) < 720


def test_the_add_shortcut_opens_a_search_of_node_types(editor):
    editor.press("Shift+A")
    QTest.keyClicks(editor.visible_popup(CommandPalette).search, "trig\r")
    editor.qtbot.waitUntil(lambda: editor.node("Trigger") is not None)
