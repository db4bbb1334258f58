"""Writes plug-ins into a project, and reads what the window shows of them."""

import textwrap

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget

from diorama.panels.dialogs.command_palette import menu_entries
from diorama.panels.docks.problems import FIX_COLUMN
from diorama.panels.plugins.dialog import PluginsDialog
from tests.support.scenes import write


def write_project(folder, data, **plugins):
    """Writes a scene, and beside it a plug-in for each keyword. Returns the scene's path."""
    for name, code in plugins.items():
        (folder / "plugins").mkdir(parents=True, exist_ok=True)
        (folder / "plugins" / f"{name}.py").write_text(textwrap.dedent(code).lstrip("\n"))
    return write(folder / "level.scene.json", data)


def open_trusted(editor, scene):
    wait_for_start(editor)
    editor.window.files.open_path(scene)
    editor.window.viewport_dock.trust_bar.trust.click()
    flush_events()


def wait_for_start(editor):
    editor.qtbot.waitUntil(lambda: editor.session.plugins.has_started)


def flush_events():
    for _ in range(3):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def log_of(editor):
    return editor.window.log.toPlainText()


def menu_texts(editor):
    return [entry.text for entry in menu_entries(editor.window.menuBar())]


def dock_titled(editor, title):
    return next((it for it in editor.window.findChildren(QDockWidget) if it.windowTitle() == title), None)


def problem_items(editor, words):
    panel = editor.window.problems
    return [it for it in map(panel.topLevelItem, range(panel.topLevelItemCount())) if words in it.text(1)]


def click_fix(editor, words):
    editor.qtbot.waitUntil(lambda: bool(problem_items(editor, words)))
    panel = editor.window.problems
    editor.window.dock_layout.raise_dock("Problems")
    index = panel.indexFromItem(problem_items(editor, words)[0], FIX_COLUMN)
    panel.scrollTo(index)
    QTest.mouseClick(panel.viewport(), Qt.MouseButton.LeftButton, pos=panel.visualRect(index).center())


def open_dialog(editor):
    wait_for_start(editor)
    editor.window.commands["plugins"].trigger()
    return editor.visible_popup(PluginsDialog)


def listed(dialog):
    """Returns the source and the state of each plug-in in the dialog, by name."""
    flush_events()
    items = map(dialog.list.topLevelItem, range(dialog.list.topLevelItemCount()))
    return {it.text(1): (it.text(2).strip(), it.text(3)) for it in items}


def click_switch(dialog, name):
    row = list(listed(dialog)).index(name)
    dialog.switches[row].click()
    flush_events()
