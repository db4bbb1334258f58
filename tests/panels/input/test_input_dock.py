"""The Input dock, which edits a scene's actions."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from diorama.runtime.host.input.gamepad_event import gamepads
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.scene.fields.key_codes import Chord
from tests.support.scenes import scene

Key = Qt.Key


@pytest.fixture
def dock(editor, qtbot):
    editor.press("Ctrl+I")
    qtbot.waitUntil(lambda: bool(editor.window.input.cards))
    return editor.window.input


def chip(dock, slot, code=None):
    QApplication.processEvents()
    return dock.cards[slot.action].chips[slot, Chord(code) if code else None]


def test_an_action_is_added_bound_by_pressing_and_unbound(editor, pad, dock):
    QTest.keyClicks(dock.new_name, "fire\r")
    fire = ActionSlot("fire")
    (button := chip(dock, fire)).click()
    QTest.keyClick(button, Key.Key_Delete)
    chip(dock, fire).click()
    pad.axis("RIGHTX", 1)
    gamepads().poll()
    assert editor.data["input"]["fire"] == {"type": "button", "keys": ["Delete", "pad:rx+"]}
    (button := chip(dock, fire, "Delete")).click()
    QTest.keyClick(button, Key.Key_Escape)
    chip(dock, fire, "pad:rx+").customContextMenuRequested.emit(QPoint())
    assert (editor.data["input"]["fire"]["keys"], editor.history.count()) == (["Escape"], 5)


def test_a_key_on_two_actions_shows_on_both(editor, dock):
    (button := chip(dock, ActionSlot("move", "up"))).click()
    QTest.keyClick(button, Key.Key_Space)
    QApplication.processEvents()
    assert [dock.cards[it].conflicts.text() for it in ("move", "jump")] == [
        "Space is also on jump.",
        "Space is also on move up.",
    ]


def test_a_rename_takes_its_users_along_and_refuses_a_taken_name(editor, dock):
    for name in ("sprint", "leap"):
        (field := dock.cards["jump"].name).selectAll()
        QTest.keyClicks(field, name + "\r")
    assert "already an action 'sprint'" in editor.window.log.toPlainText()
    assert list(editor.data["input"])[:2] == ["move", "leap"] and editor.node("%Controller").jump_action == "leap"
    editor.history.undo()
    assert editor.node("%Controller").jump_action == "jump" and "jump" in editor.data["input"]


def test_the_dock_shows_pads_and_live_values_while_editing_and_in_play(editor, pad, dock):
    tool = editor.session.toolbox.current
    pad.button("A", True)
    gamepads().poll()
    dock.test_field.setFocus()
    QTest.keyPress(dock.test_field, Key.Key_S)
    assert (dock.cards["jump"].meter.value, dock.cards["move"].meter.value) == (1, (0, 1))
    assert dock.pads.text().startswith("Pad 1: ") and editor.session.toolbox.current is tool
    editor.window.commands["play"].trigger()
    editor.press("F7")
    QTest.keyPress(editor.window.game_view, Key.Key_D)
    editor.step()
    assert dock.cards["move"].meter.value == (1, 0) and not dock.cards["move"].isEnabled()


def test_an_action_shows_and_takes_any_pad_that_the_format_allows(editor, dock):
    editor.show(scene(input={"jump": {"type": "button", "keys": ["Pad0"], "pad": 6}}))
    QApplication.processEvents()
    dock.cards["jump"].options.click()
    assert [it.text() for it in editor.visible_popup(QMenu).actions() if it.isChecked()] == ["Only Pad 6"]
    editor.pick_from_menu("Only Pad 8")
    assert editor.data["input"]["jump"]["pad"] == 8
