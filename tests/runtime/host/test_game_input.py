"""From real Qt events and SDL's virtual pad to actions."""

import math
import shutil
import subprocess

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCursor, QInputEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from runtime.host.gamepad_event import GamepadEvent
from tests.support.driver import xdotool
from tests.support.pad import VirtualPad

SCAN_W, SCAN_SPACE = 0x19, 0x41


def key(view, down, label, scan_code, repeat=False):
    kind = QEvent.Type.KeyPress if down else QEvent.Type.KeyRelease
    QApplication.sendEvent(view, QKeyEvent(kind, label, Qt.NoModifier, scan_code, 0, 0, "", repeat))


def edges(editor, action="jump"):
    editor.step()
    actions = editor.session.play.game.input
    return actions.just_pressed(action), actions.is_pressed(action), actions.just_released(action)


def test_auto_repeat_gives_one_press_and_one_release(editor):
    editor.play_paused()
    view = editor.window.game_view
    key(view, True, Qt.Key.Key_Space, SCAN_SPACE)
    assert edges(editor) == (True, True, False)
    for down in (False, True):
        key(view, down, Qt.Key.Key_Space, SCAN_SPACE, repeat=True)
        assert edges(editor) == (False, True, False)
    key(view, False, Qt.Key.Key_Space, SCAN_SPACE)
    assert edges(editor) == (False, False, True)


@pytest.fixture
def azerty(qapp):
    if not shutil.which("setxkbmap"):
        pytest.skip("setxkbmap is not installed")
    layout = subprocess.run(["setxkbmap", "-query"], capture_output=True, text=True, check=True).stdout
    subprocess.run(["setxkbmap", "fr"], check=True)
    yield
    subprocess.run(["setxkbmap", layout.split("layout:")[1].split()[0]], check=True)


def test_on_azerty_wasd_is_physical_while_ctrl_z_follows_the_label(azerty, editor, qtbot):
    editor.add("Ball")
    editor.press("F5")
    game = editor.session.play.game
    xdotool("keydown", SCAN_W)  # the key labelled Z
    try:
        qtbot.waitUntil(lambda: game.input.vector("move") == (0, -1))
    finally:
        xdotool("keyup", SCAN_W)
    editor.press("F8")
    xdotool("keydown", "ctrl", "key", SCAN_W, "keyup", "ctrl")
    qtbot.waitUntil(lambda: editor.node("Ball") is None)


def test_losing_focus_releases_everything_with_no_stale_press_on_return(editor, pad):
    game, view = editor.play_paused(), editor.window.game_view
    editor.step()
    key(view, True, Qt.Key.Key_W, SCAN_W)
    pad.button("A", True)
    pad.axis("RIGHTX", 1)
    assert edges(editor) == (True, True, False)
    editor.window.tree.setFocus()
    assert edges(editor) == (False, False, True)
    pad.button("LEFTSTICK", True)
    editor.step()
    view.setFocus()
    key(view, True, Qt.Key.Key_W, SCAN_W, repeat=True)
    assert edges(editor) == edges(editor, "sprint") == (False, False, False)
    assert game.input.vector("move") == game.input.stick(1) == (0, 0)


def test_a_tap_during_a_pause_is_no_press_on_resuming(editor, qtbot):
    game = editor.play_paused()
    editor.step(20)
    QTest.keyClick(editor.window.game_view, Qt.Key.Key_Space)
    editor.press("F7")
    ticks = game.ticks
    qtbot.waitUntil(lambda: game.ticks > ticks + 5)
    assert editor.node("Player").position[1] < 0.9


def test_a_click_captures_the_pointer_and_escape_frees_it_and_still_reaches_the_game(editor, qtbot):
    editor.enter("input.sprint.keys", "Escape")
    editor.press("F5")
    view, game = editor.window.game_view, editor.session.play.game
    xdotool("mousemove", *view.mapToGlobal(view.rect().center()).toTuple(), "click", 1)
    qtbot.waitUntil(lambda: view.pointer.held)
    for count in range(1, 9):  # further than the view is wide
        xdotool("mousemove_relative", 120, 0)
        qtbot.waitUntil(lambda count=count: editor.node("%Controller").yaw == pytest.approx(-0.0028 * 120 * count))
    assert view.rect().contains(view.mapFromGlobal(QCursor.pos()))
    QTest.keyPress(view, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: game.input.is_pressed("sprint"))
    assert not view.pointer.held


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
        pad = VirtualPad()
        try:
            assert edges(editor) == (False, False, False)
            pad.button("A", True)
            pad.axis("LEFTX", 1)
            assert (edges(editor), game.input.vector("move")) == ((True, True, False), (1, 0))
        finally:
            pad.close()
        assert (edges(editor), game.input.vector("move")) == ((False, False, True), (0, 0))
    assert editor.window.log.toPlainText().count("Gamepad disconnected") == 2
