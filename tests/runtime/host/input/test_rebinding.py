"""Rebinding keys from the game's controls screen."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from diorama.runtime.host.input.gamepad_event import gamepads
from diorama.runtime.host.input.rebind_dialog import RebindDialog
from diorama.runtime.input.bindings import ActionSlot
from diorama.runtime.input.key_labels import chord_label
from diorama.runtime.scene.fields.key_codes import parse_chord
from tests.support.scenes import scene

Key = Qt.Key
JUMP, FIRE, PAUSE = ActionSlot("jump"), ActionSlot("fire"), ActionSlot("pause")
INPUT = {
    name: {"type": "button", "keys": keys}
    for name, keys in {"jump": ["Space", "KeyW"], "fire": ["KeyF", "pad:x"], "pause": ["Escape", "KeyP"]}.items()
}


@pytest.fixture
def controls(editor):
    editor.show(scene(input=INPUT))
    editor.play_paused()
    editor.window.commands["controls"].trigger()
    dialog = editor.visible_popup(RebindDialog)
    editor.qtbot.waitUntil(dialog.isActiveWindow)
    yield dialog
    dialog.close()


def bound(editor):
    return {
        slot.action: list(map(str, it)) for slot, it in editor.session.play_mode.run.game.input.devices.bindings.items()
    }


def rebind(controls, slot, key, modifier=Qt.NoModifier):
    (button := controls.buttons[slot, False]).click()
    QTest.keyClick(button, key, modifier)
    return button.text()


def test_a_key_replaces_the_first_and_is_taken_from_whatever_had_it(editor, controls):
    assert rebind(controls, JUMP, Key.Key_F) == "F"
    assert "taken from fire" in controls.message.text()
    assert (bound(editor)["jump"], bound(editor)["fire"]) == (["KeyF", "KeyW", "Pad0"], ["Pad2"])
    editor.step()
    assert not editor.session.play_mode.run.game.input.is_pressed("jump")


def test_reserved_keys_are_refused_and_escape_cancels(editor, controls):
    before = bound(editor)
    assert [rebind(controls, JUMP, it) for it in (Key.Key_Return, Key.Key_Tab, Key.Key_Escape)] == ["Space"] * 3
    assert bound(editor) == before and controls.isVisible()


def test_a_fixed_key_stays_and_is_never_saved(editor, controls):
    assert rebind(controls, PAUSE, Key.Key_O, Qt.ControlModifier) == "Ctrl+O"
    assert bound(editor)["pause"] == ["Ctrl+KeyO", "Pad9", "Escape"]
    saved = json.loads((editor.window.play_controller.files.folder / "keymap.json").read_bytes())
    assert saved == {"format": 1, "type": "keymap", "keys": {"pause": ["Ctrl+KeyO", "Pad9"]}}


def test_a_pad_has_its_own_first_binding_and_what_was_held_or_drifts_does_not_count(editor, pad, controls):
    pad.button("A", True)
    gamepads().poll()
    (button := controls.buttons[FIRE, True]).click()
    pad.axis("LEFTY", -0.6)
    gamepads().poll()
    assert button.capture
    pad.axis("LEFTY", -0.9)
    gamepads().poll()
    assert (button.text(), bound(editor)["fire"]) == ("Left stick up", ["KeyF", "pad:ly-"])


def test_the_keys_last_into_the_next_run_until_they_are_reset(editor, controls):
    rebind(controls, JUMP, Key.Key_J)
    editor.window.commands["restart"].trigger()
    assert bound(editor)["jump"][0] == "KeyJ"
    editor.window.play_controller.files.load_keymap(editor.edited_scene.tree.settings["input"]).reset()
    assert bound(editor)["jump"][0] == "Space"


@pytest.mark.parametrize(
    ("text", "jump", "fire"),
    [
        ('{"format": 1, "type": "keymap", "keys": {"jump": ["KeyF"], "gone": ["KeyW"]}}', ["KeyF"], ["Pad2"]),
        ('{"format": 1, "type": "keymap", "keys": {"jump": ["W", 3], "fire": 7}}', None, ["KeyF", "Pad2"]),
        ('{"format": 1, "type": "keym', None, ["KeyF", "Pad2"]),
    ],
)
def test_old_and_damaged_saves_are_safe(editor, text, jump, fire):
    editor.show(scene(input=INPUT))
    (folder := editor.window.play_controller.files.folder).mkdir(parents=True)
    (folder / "keymap.json").write_text(text)
    editor.play_paused()
    assert (bound(editor)["jump"], bound(editor)["fire"]) == (jump or ["Space", "KeyW", "Pad0"], fire)
    assert ("keymap.json" in editor.window.log.toPlainText()) == (not text.endswith("}"))


def test_labels_are_what_a_player_would_say():
    texts = ["Shift+Tab", "KeyJ", "Digit1", "ShiftLeft", "pad:a", "pad:lx-", "Mouse2", "Numpad4"]
    labels = ["Shift+Tab", "J", "1", "Left Shift", "A", "Left stick left", "Right click", "Num 4"]
    assert [chord_label(parse_chord(it)) for it in texts] == labels
    assert chord_label(parse_chord("pad:a"), {"Pad0": "Cross"}) == "Cross"
