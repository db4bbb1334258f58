"""From SDL's virtual gamepad to actions, and rumble."""

import ctypes
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QObject
from PySide6.QtGui import QInputEvent

from diorama.runtime.host.input.gamepad_event import GamepadEvent
from diorama.runtime.host.input.gamepad_source import sdl2
from tests.support.game_input import action_edges, button_action, send_keys, start_game
from tests.support.gameplay import behavior_node, signal_connection
from tests.support.virtual_gamepad import VirtualGamepad

ROOT = Path(__file__).parents[4]


class Spy(QObject):
    def __init__(self, view):
        super().__init__(view)
        self.changes = []
        view.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == GamepadEvent.TYPE and isinstance(event, QInputEvent):
            self.changes.append(event.change[:2])
        return False


def test_buttons_arrive_as_qt_events_in_the_w3c_layout(editor, pad):
    editor.play_paused()
    editor.step()
    spy = Spy(editor.window.game_view)
    layout = "A B X Y LEFTSHOULDER RIGHTSHOULDER TRIGGERLEFT TRIGGERRIGHT BACK START LEFTSTICK RIGHTSTICK"
    for name in [*layout.split(), "DPAD_UP", "DPAD_DOWN", "DPAD_LEFT", "DPAD_RIGHT", "GUIDE"]:
        if name.startswith("TRIGGER"):
            pad.axis(name, 1)
        else:
            pad.button(name, True)
        editor.step()
    assert spy.changes == [(f"Pad{number}", True) for number in range(17)]


def test_sticks_have_a_radial_dead_zone_and_the_right_one_turns_the_camera(editor, pad):
    game = editor.play_paused()
    for (x, y), expected in (
        ((0.13, 0.13), (0, 0)),
        ((0.6, 0), (0.5, 0)),
        ((1, -1), (0.7071, -0.7071)),
        ((0.995, 0.1), (0.995, 0.1)),
    ):
        pad.axis("LEFTX", x)
        pad.axis("LEFTY", y)
        editor.step()
        assert game.input.vector("move") == pytest.approx(expected, abs=0.001)
    pad.axis("RIGHTX", 1)
    editor.step(30)
    assert -math.pi / 2 < editor.node("%Controller").yaw < -1


def test_a_pad_plugged_in_during_play_works_and_unplugging_releases_it(editor):
    game = editor.play_paused()
    for _ in range(2):
        editor.step()
        pad = VirtualGamepad()
        try:
            assert action_edges(editor) == (False, False, False)
            pad.button("A", True)
            pad.axis("LEFTX", 1)
            assert (action_edges(editor), game.input.vector("move")) == ((True, True, False), (1, 0))
        finally:
            pad.close()
        assert (action_edges(editor), game.input.vector("move")) == ((False, False, True), (0, 0))
    assert editor.window.log.toPlainText().count("Gamepad disconnected") == 2


def test_triggers_and_stick_directions_give_analogue_values(editor, pad):
    game = start_game(
        editor, input={"gas": button_action("pad:rt"), "left": button_action("pad:lx-"), "fire": button_action("pad:x")}
    )
    pad.axis("TRIGGERRIGHT", -0.4)
    pad.axis("LEFTX", -0.8)
    pad.button("X", True)
    assert send_keys(editor) == {"left", "fire"}
    assert [game.input.amount(it) for it in ("gas", "left", "fire")] == pytest.approx([0.3, 0.75, 1], abs=0.01)


def test_an_action_can_listen_to_one_pad_of_several(editor, pad):
    second = VirtualGamepad()
    try:
        start_game(
            editor,
            input={
                "one": button_action("pad:a", pad=1),
                "two": button_action("pad:a", pad=2),
                "any": button_action("pad:a"),
            },
        )
        second.button("A", True)
        assert send_keys(editor) == {"two", "any"}
        second.button("A", False)
        pad.button("A", True)
        assert send_keys(editor) == {"one", "any"}
    finally:
        second.close()


def test_rumble_reaches_the_pad_at_most_once_in_each_kinds_gap(editor, pad, monkeypatch):
    felt, rumble = [], sdl2.SDL_GameControllerRumble
    monkeypatch.setattr(sdl2, "SDL_GameControllerRumble", lambda *it: felt.append(it[1:]) or rumble(*it))
    buzzers = [
        behavior_node(name, "Rumble", kind=kind, strength=1, gap=0.5) for name, kind in zip("ABC", "xxy", strict=True)
    ]
    game = start_game(editor, *buzzers, connections=[signal_connection(".", "boom", it, "buzz") for it in "ABC"])
    for steps, count in ((20, 2), (10, 2), (1, 4)):
        game.tree.root.emit("boom")
        editor.step(steps)
        assert felt == [(0xFFFF, 0xFFFF, 120)] * count


def test_a_pad_with_no_known_layout_is_named_with_what_to_do_and_a_mapping_makes_it_work(editor, pad):
    pad.unplug()
    index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_UNKNOWN, 2, 4, 0)
    for _ in range(2):
        editor.press("F8")
        editor.play_paused()
        editor.step()
    editor.window.dock_layout.raise_dock("Input")
    assert editor.window.log.toPlainText().count("SDL_GAMECONTROLLERCONFIG") == 1
    assert "'Virtual Joystick' is ignored" in editor.window.input.pads.text()
    guid = ctypes.create_string_buffer(33)
    sdl2.SDL_JoystickGetGUIDString(sdl2.SDL_JoystickGetDeviceGUID(index), guid, 33)
    sdl2.SDL_JoystickDetachVirtual(index)
    editor.step()
    assert editor.window.input.pads.text() == "No gamepad is connected."

    mapping = guid.value.decode() + ",Old Pad,a:b0"
    code = f"""from tests.support.virtual_gamepad import VirtualGamepad, sdl2
VirtualGamepad().unplug()
assert sdl2.SDL_IsGameController(sdl2.SDL_JoystickAttachVirtual({sdl2.SDL_JOYSTICK_TYPE_UNKNOWN}, 2, 4, 0))"""
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"SDL_GAMECONTROLLERCONFIG": mapping}, check=True, cwd=ROOT
    )
