"""Adding tools, commands, docks and field editors to an open window, and removing them."""

import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QLabel, QLineEdit, QPushButton, QToolButton

from diorama.editor import tools
from diorama.editor.edited_scene import EditedScene
from diorama.editor.registry import RegistryError
from diorama.editor.tools.discovery import built_in_tools
from diorama.editor.tools.tool import Tool
from diorama.panels.app.main_window import MainWindow
from diorama.panels.commands.command import Command
from diorama.panels.dialogs.command_palette import menu_entries
from diorama.panels.docks.dock import Dock
from diorama.panels.inspector.editor_types import FieldEditorType
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.runtime.scene.fields.numbers import Number, Vector
from tests.support.editor_driver import LEFT

_Area = Qt.DockWidgetArea


class StampTool(Tool):
    id = "stamp"
    name = "Stamp"
    icon = "stamper"
    shortcut = "N"
    hint = "Click to stamp."
    order = 125
    selects_on_click = False

    size = Number(1.0, "How large the stamp is.")

    def __init__(self):
        self.stamped = []

    def click(self, edited_scene, pointer):
        self.stamped.append(self.size)


class ZeroEditor(FieldEditor):
    def build(self, declared):
        self.button = QPushButton()
        self.button.clicked.connect(lambda: self.set([0, 0, 0]))
        self.layout().addWidget(self.button)

    def show_value(self, value):
        self.button.setText(str(list(value)))


def menu_items(window):
    return [(entry.menu_path, entry.text, entry.keys) for entry in menu_entries(window.menuBar())]


def button_texts(window):
    """Returns the texts of the visible buttons over the viewport, from top left to bottom right."""
    QApplication.processEvents()
    buttons = [it for it in window.viewport_dock.findChildren(QToolButton) if it.isVisible() and it.text()]
    return [it.text() for it in sorted(buttons, key=lambda it: it.mapTo(window, it.rect().center()).toTuple()[::-1])]


def test_a_tool_gets_a_button_a_menu_item_a_shortcut_and_its_options_until_it_is_removed(editor):
    window, toolbox, tool = editor.window, editor.session.toolbox, StampTool()
    before = (menu_items(window), button_texts(window))
    window.registries.tools.add(tool)
    assert "Rotate Stamp Scale" in " ".join(button_texts(window))
    assert ("Tools", "Stamp", "N") in menu_items(window)
    editor.run("stamp")
    assert toolbox.current is tool
    editor.press("Q")
    editor.press("N")
    assert tool.hint in [label.text() for label in window.statusBar().findChildren(QLabel)]
    size = window.viewport_dock.tool_buttons.editors["size"]
    size.setFocus()
    size.selectAll()
    QTest.keyClicks(size, "3\r")
    editor.click((300, 300))
    assert tool.stamped == [3]

    window.registries.tools.remove("stamp")
    editor.press("N")
    assert toolbox.current.id == "move" and not size.isVisible()
    assert (menu_items(window), button_texts(window)) == before


def test_a_new_built_in_tool_is_one_file(tmp_path, monkeypatch):
    source = "from diorama.editor.tools.transform.move import MoveTool\n"
    source += "class Nudge(MoveTool):\n    id = 'nudge'\n    order = 111\n"
    (tmp_path / "nudge.py").write_text(source)
    monkeypatch.setattr(tools, "__path__", [*tools.__path__, str(tmp_path)])
    ids = [tool.id for tool in built_in_tools()]
    del sys.modules[f"{tools.__name__}.nudge"], tools.nudge
    assert ids[:4] == ["select", "move", "nudge", "rotate"] and len(ids) == len(set(ids))


@pytest.mark.parametrize("menu", ["Edit", "Edit/Counting", "Counting/More"])
def test_a_command_is_in_its_menu_the_palette_and_the_shortcuts_until_it_is_removed(editor, menu):
    window, runs = editor.window, []
    before = menu_items(window)
    count = Command(
        "count", "&Count Up", lambda: runs.append(1), menu=menu, keys="Ctrl+J", enabled=lambda: len(runs) < 2
    )
    window.registries.commands.add(count)
    assert set(menu_items(window)) - set(before) == {(menu.replace("/", " › "), "Count Up", "Ctrl+J")}
    assert window.menuBar().actions()[-1].text() == "&Help"
    editor.run("count up")
    for _ in range(2):
        editor.press("Ctrl+J")
    assert len(runs) == 2

    runs.clear()
    window.commands.refresh()
    window.registries.commands.remove("count")
    editor.press("Ctrl+J")
    assert not runs and menu_items(window) == before


def test_a_dock_is_shown_listed_and_reset_until_it_is_removed(editor):
    window, notes = editor.window, QLineEdit()
    before = menu_items(window)
    dock = Dock("notes", "Notes", notes, area=_Area.LeftDockWidgetArea)
    for _ in range(2):
        window.registries.docks.add(dock)
        editor.qtbot.waitUntil(notes.isVisible)
        assert window.dockWidgetArea(window.docks["notes"]) == _Area.LeftDockWidgetArea
        editor.run("panels notes")
        assert not notes.isVisible()
        window.addDockWidget(_Area.RightDockWidgetArea, window.docks["notes"])
        editor.run("reset layout")
        assert notes.isVisible() and window.dockWidgetArea(window.docks["notes"]) == _Area.LeftDockWidgetArea

        window.registries.docks.remove("notes")
        assert not notes.isVisible() and not window.findChild(QDockWidget, "notes")
        assert menu_items(window) == before


def test_a_dock_that_is_added_after_a_restart_returns_to_where_the_user_put_it(editor, qtbot):
    editor.window.registries.docks.add(Dock("notes", "Notes", QLineEdit(), tabbed_with="Inspector"))
    assert editor.window.docks["notes"] in editor.window.tabifiedDockWidgets(editor.window.docks["Inspector"])
    editor.window.addDockWidget(_Area.LeftDockWidgetArea, editor.window.docks["notes"])
    editor.window.close()
    again = MainWindow(EditedScene.new(3))
    with qtbot.waitExposed(again):
        again.show()
    again.registries.docks.add(Dock("notes", "Notes", QLineEdit(), tabbed_with="Inspector"))
    assert again.dockWidgetArea(again.docks["notes"]) == _Area.LeftDockWidgetArea
    qtbot.waitUntil(again.docks["notes"].isVisible)
    again.close()
    again.deleteLater()


def test_a_field_editor_replaces_the_built_in_one_for_its_class_until_it_is_removed(editor):
    editor.select("Camera")
    built_in = type(editor.row("position").editor)
    editor.window.registries.field_editors.add(FieldEditorType("zero", Vector, ZeroEditor))
    assert not isinstance(editor.row("fov").editor, ZeroEditor)
    QTest.mouseClick(editor.row("position").editor.button, LEFT)
    assert (editor.node("Camera").position, editor.history.undoText()) == ((0, 0, 0), "Change Position")
    assert editor.row("position").editor.button.text() == "[0.0, 0.0, 0.0]"
    editor.window.registries.field_editors.remove("zero")
    assert type(editor.row("position").editor) is built_in


def test_a_taken_id_or_a_broken_entry_is_an_error_that_changes_nothing(editor):
    window, registries = editor.window, editor.window.registries
    before = (menu_items(window), button_texts(window), [list(it) for it in registries])
    for registry, kind in zip(registries, ("tool", "command", "dock", "field editor"), strict=True):
        first = next(iter(registry))
        with pytest.raises(RegistryError, match=f"There is already a {kind} with the id '{first.id}'"):
            registry.add(first)
    broken = StampTool()
    broken.icon = "no-such-icon"
    with pytest.raises(Exception, match="no-such-icon"):
        registries.tools.add(broken)
    assert (menu_items(window), button_texts(window), [list(it) for it in registries]) == before


def test_the_window_goes_on_with_every_built_in_removed(editor):
    for registry in editor.window.registries:
        for entry in registry:
            registry.remove(entry.id)
    editor.click(editor.on_screen("Player"))
    editor.session.messages.logged.emit("An error raises the log.", True)
    assert editor.edited_scene.selection.primary.name == "Player"
    editor.window.files.new(2)
    assert {path.split(" › ")[0] for path, _, _ in menu_items(editor.window)} == {"File", "Add"}
