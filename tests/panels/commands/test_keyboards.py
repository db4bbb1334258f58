"""The editor's keys with other keyboard layouts, and on a Mac."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from diorama.panels.commands.command import Command
from diorama.panels.commands.shortcuts_dialog import ShortcutsDialog
from tests.support.editor_driver import xdotool
from tests.support.game_input import button_action, start_game

DIGIT_1, DIGIT_2, DIGIT_7, PLACE_OF_W, SHIFT, CTRL = "010", "011", "016", "025", "050", "037"  # X's key codes


@pytest.fixture(params=["fr", pytest.param("cz", marks=pytest.mark.long)])
def layout(request, editor):
    if not shutil.which("setxkbmap"):
        pytest.skip("it needs setxkbmap")
    xdotool("key", SHIFT)  # X gives a layout only to the keyboard that was used last
    before = dict(re.findall(r"(\w+): +(.*)", subprocess.check_output(["setxkbmap", "-query"], text=True)))
    subprocess.run(["setxkbmap", request.param, ""], check=True)
    yield
    subprocess.run(["setxkbmap", before["layout"], before.get("variant", "")], check=True)


def test_digits_and_flying_keys_go_by_their_place(editor, layout, qtbot):
    viewport, toolbox = editor.viewport, editor.session.toolbox
    editor.add("Terrain3D")
    xdotool("mousemove", *viewport.mapToGlobal(viewport.rect().center()).toTuple())
    eye, forward = viewport.view.eye, viewport.view.forward
    xdotool("mousedown", 3, "keydown", PLACE_OF_W)
    try:
        qtbot.waitUntil(lambda: bool((viewport.view.eye - eye) @ forward > 0))
    finally:
        xdotool("keyup", PLACE_OF_W, "mouseup", 3)
    editor.window.tree.setFocus()
    for key, shortcut in ((DIGIT_1, "Shift+1"), (DIGIT_2, "Shift+2")):
        xdotool("key", f"{SHIFT}+{key}")
        qtbot.waitUntil(lambda shortcut=shortcut: toolbox.current.shortcut == shortcut)
    assert np.allclose(viewport.view.forward, forward)
    xdotool("key", DIGIT_7)
    qtbot.waitUntil(lambda: np.allclose(viewport.view.forward, (0, -1, 0), atol=1e-3))
    xdotool("key", f"{CTRL}+{DIGIT_2}")
    qtbot.waitUntil(lambda: sum(it.isVisible() for it in editor.window.panes.viewports) == 2)


@pytest.mark.long
def test_a_field_still_takes_digits_and_a_new_shortcut_records_their_place(editor, layout, qtbot):
    editor.select("Ground")
    editor.start_typing("position", "")
    xdotool("key", f"{SHIFT}+{DIGIT_7}", "Return")
    qtbot.waitUntil(lambda: editor.node("Ground").position[0] == 7)

    editor.press("F1")
    dialog = editor.visible_popup(ShortcutsDialog)
    QTest.keyClicks(dialog.search, "duplicate")
    dialog.activateWindow()
    dialog.new_keys.setFocus()
    qtbot.waitUntil(dialog.new_keys.hasFocus)
    xdotool("key", f"{CTRL}+{DIGIT_7}")
    qtbot.waitUntil(lambda: editor.window.commands["duplicate"].shortcut().toString() == "Ctrl+7")
    dialog.close()


@pytest.fixture
def mac(on_system):
    on_system("darwin")


def test_no_hint_says_ctrl_or_alt_on_a_mac(mac, editor):
    window, texts = editor.window, set()
    editor.press("Ctrl+Shift+N")
    editor.add("TileMap2D")
    for tool in editor.session.toolbox.registry:
        if tool.is_available(editor.edited_scene):
            editor.session.toolbox.select(tool)
            QApplication.processEvents()
            texts |= {it.text() for it in window.findChildren(QLabel)}
    editor.press("F1")
    dialog = editor.visible_popup(ShortcutsDialog)
    texts |= {it.keys for it in dialog.matches if not it.action}
    dialog.close()
    texts |= {it.toolTip() for it in window.findChildren(QWidget)}
    texts -= {window.commands[it.id].toolTip() for it in window.commands.registry}  # Qt spells these for its system
    assert sum("Cmd" in it for it in texts) > 5
    assert [it for it in texts if re.search(r"\b(Ctrl|Alt)\b", it)] == []


def test_a_game_on_a_mac_gets_its_chords_and_leaves_the_command_key_to_the_editor(mac, editor):
    start_game(editor, input={"squat": button_action("Ctrl+KeyS")})

    def is_taken(modifier):
        event = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key.Key_S, modifier, 0, 1, 0)
        event.ignore()
        editor.window.game_view.event(event)
        return event.isAccepted()

    assert is_taken(Qt.KeyboardModifier.MetaModifier)  # the Control key
    assert not is_taken(Qt.KeyboardModifier.ControlModifier)


def test_only_the_standard_commands_can_move_to_a_macs_application_menu(editor):
    editor.window.commands.registry.add(Command("door", "Exit Door", print))
    editor.window.commands.registry.add(Command("volume", "Volume", print, menu="Tools/Options"))
    items = [action for menu in editor.window.menuBar().actions() for action in menu.menu().actions()]
    with_roles = {it.iconText() for it in items if it.menuRole() != QAction.MenuRole.NoRole and not it.isSeparator()}
    movable = {it for it in with_roles if re.match("about|config|preference|options|sett|setup|quit|exit", it.lower())}
    assert movable == {"Quit"}


@pytest.mark.long
def test_digits_go_by_their_place_in_a_floating_viewport(editor, layout, qtbot):
    dock = editor.window.viewport_dock
    dock.setFloating(True)
    dock.activateWindow()
    editor.viewport.setFocus()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dock)
    xdotool("key", DIGIT_7)
    qtbot.waitUntil(lambda: np.allclose(editor.viewport.view.forward, (0, -1, 0), atol=1e-3))
    dock.setFloating(False)
