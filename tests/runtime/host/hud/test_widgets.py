"""The HUD's widgets, operated by mouse, keyboard and gamepad."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from diorama.runtime.host.input.mouse_look import wants_pointer_lock
from tests.support.editor_driver import pixels
from tests.support.gameplay import actions, behavior, behavior_node, record_signals, signal_connection
from tests.support.menu_scene import menu_scene
from tests.support.scenes import Space, node

Key = Qt.Key


class Hud:
    def __init__(self, editor, data):
        editor.show(data)
        self.editor, self.game, self.view = editor, editor.play_paused(), editor.window.game_view
        editor.step()

    def face(self, path):
        return self.view.hud.widgets[self.game.tree.find(f"HUD/{path}")]

    def click(self, widget, **where):
        assert widget.isVisible()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, **where)
        self.editor.step()

    def keys(self, *keys):
        for key in keys:
            QTest.keyClick(self.view, key)
            self.editor.step()

    @property
    def state(self):
        layer = self.game.tree.find("HUD")
        return behavior(self.game, "Flow").state, layer.focused.name if layer.focused else None


def test_the_mouse_works_buttons_and_settings_and_they_are_saved(editor):
    hud = Hud(editor, menu_scene(Space(3)))
    hud.click(hud.face("Title/Options").button)
    assert not hud.face("Title").isVisible() and hud.view.hasFocus()
    hud.click(hud.face("Options/VolumeSlider").slider, pos=hud.face("Options/VolumeSlider").slider.rect().center())
    hud.click(hud.face("Options/MuteToggle"))
    hud.click(hud.face("Options/LanguageSelect").arrows[1])
    assert hud.face("Score").text == "Points : 0"
    editor.press("F8")
    stored = json.loads((editor.window.play_controller.files.folder / "stored.json").read_bytes())["values"]
    assert stored == {"volume.master": 0.9, "muted": True, "language": "fr"}


def test_keys_work_a_menu_and_do_not_reach_the_game(editor):
    hud = Hud(editor, menu_scene(Space(3)))
    hud.keys(Key.Key_Down, Key.Key_Return, Key.Key_Down, Key.Key_Left)
    assert (hud.state, hud.game.stored) == (("title", "VolumeSlider"), {"volume.master": 0.95})
    assert hud.face("Options/VolumeSlider").frame.property("focused")
    hud.keys(Key.Key_Escape, Key.Key_Escape)
    assert hud.state == ("title", "Options")
    hud.keys(Key.Key_Up, Key.Key_Space)
    editor.step(10)
    assert hud.state == ("playing", None) and editor.node("Player").position[1] < 0.85


def test_a_pad_works_a_menu_by_stick_one_move_a_push(editor, pad):
    hud = Hud(editor, menu_scene(Space(2)))
    for tilt in (0.8, 1, 0, 1):
        pad.axis("LEFTY", tilt)
        editor.step(2)
    assert hud.state == ("title", "Continue")


def test_a_dialogue_is_opened_and_moved_on_by_one_key_and_answered_by_mouse(editor):
    wires = [
        signal_connection("Elder", "interacted", "%Talk", "say", args=["<b>Elder</b>", "Stay?", ["Yes", "No & never"]])
    ]
    elder, talk = behavior_node("Elder", "Interactable", prompt="<i>talk"), node("Talk", "UiDialogue")
    data = menu_scene(Space(3), elder, widgets=[talk], wires=wires, titlePanelPath="")
    hud = Hud(editor, data | {"input": actions() | {"interact": {"type": "button", "keys": ["KeyE"]}}})
    heard, prompt = record_signals(hud.game, "%Talk", "choiceMade"), hud.view.hud.prompt
    assert (prompt.text(), prompt.textFormat()) == ("[E]  <i>talk", Qt.TextFormat.PlainText)
    hud.keys(Key.Key_E, Key.Key_E)
    face = hud.face("Talk")
    assert (face.text.text(), face.speaker.textFormat(), wants_pointer_lock(hud.game)) == (
        "Stay?",
        Qt.TextFormat.PlainText,
        False,
    )
    hud.click(face.choices[1])
    assert heard == [("choiceMade", 1)] and not face.isVisible()


def test_health_reaches_a_bar_at_its_anchor_and_the_letterbox_covers_the_view(editor):
    bar, wires = (
        node("Life", "UiBar", anchor="bottomRight", color="#ff0000"),
        [signal_connection("Player", "healthChanged", "%Life", "setValue")],
    )
    hud = Hud(editor, menu_scene(Space(3), widgets=[bar], wires=wires))
    behavior(hud.game, "Player").damage(75)
    editor.node("HUD").letterbox = 0.1
    editor.step()
    red = np.argwhere((pixels(hud.view.grab().toImage()) == (255, 0, 0)).all(axis=2))
    assert np.ptp(red[:, 1]) == pytest.approx(194 / 4, abs=2) and red[:, 1].min() == pytest.approx(
        hud.view.width() - 213, abs=1
    )
    assert [it.height() for it in hud.view.hud.letterbox_bars] == [round(hud.view.height() / 10)] * 2


def test_a_lower_resolution_still_fills_the_view(editor):
    hud = Hud(editor, menu_scene(Space(3)) | {"environment": {"background": "#00ff00"}})
    editor.node("%RenderScaleSelect").step(1)
    picture = pixels(hud.view.grabFramebuffer())
    assert hud.view.render_scale == 0.5 and picture[[0, 0], [0, -1]].tolist() == [[0, 255, 0]] * 2


def test_the_preview_shows_what_is_selected_and_follows_edits(editor):
    def shown():
        editor.row("visible") if editor.edited_scene.selection.keys else None
        return [node.name for node, face in editor.viewport.hud.widgets.items() if face.isVisible() and not node.panel]

    editor.show(menu_scene(Space(3)))
    assert shown() == []
    editor.select("HUD/Options/Back")
    editor.enter("size", "30")
    assert shown() == ["Score", "Options"]
    assert editor.viewport.hud.widgets[editor.node("HUD/Options/Back")].button.font().pixelSize() == 30
    editor.edited_scene.selection.set([])
    editor.press("U")
    assert shown() == ["Score", "Title", "PauseMenu"]
