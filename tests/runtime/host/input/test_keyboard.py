"""From Qt key events to actions: layouts, chords, focus and pauses."""

import shutil
import subprocess

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.editor_driver import xdotool
from tests.support.game_input import action_edges, button_action, send_keys, start_game
from tests.support.systems import IS_WINDOWS

Key = Qt.Key
SCAN_W, SCAN_SPACE = (0x11, 0x39) if IS_WINDOWS else (0x19, 0x41)


def key(view, down, label, scan_code, repeat=False):
    kind = QEvent.Type.KeyPress if down else QEvent.Type.KeyRelease
    QApplication.sendEvent(view, QKeyEvent(kind, label, Qt.NoModifier, scan_code, 0, 0, "", repeat))


@pytest.fixture
def azerty(qapp):
    if not shutil.which("setxkbmap"):
        pytest.skip("setxkbmap is not installed")
    layout = subprocess.run(["setxkbmap", "-query"], capture_output=True, text=True, check=True).stdout
    subprocess.run(["setxkbmap", "fr"], check=True)
    yield
    subprocess.run(["setxkbmap", layout.split("layout:")[1].split()[0]], check=True)


def test_a_chord_wins_over_its_bare_key_until_that_key_comes_up(editor):
    start_game(editor, input={"next": button_action("Tab"), "prev": button_action("Shift+Tab")})
    assert send_keys(editor, Shift=True, Tab=True) == {"prev"}
    assert send_keys(editor, Shift=False) == set()
    assert send_keys(editor, Tab=False) == set()
    assert send_keys(editor, Tab=True) == {"next"}


def test_a_modifier_that_no_chord_names_does_not_stop_a_key(editor):
    start_game(
        editor,
        input={"run": button_action("ShiftLeft"), "jump": button_action("Space"), "prev": button_action("Shift+Tab")},
    )
    assert send_keys(editor, Shift=True, Space=True) == {"run", "jump"}


def test_either_modifier_key_holds_a_chord_and_a_bound_chord_overrides_editor_shortcuts(editor):
    game = start_game(editor, input={"copy": button_action("Ctrl+KeyN")})
    right_control = QKeyEvent(QEvent.Type.KeyPress, Key.Key_Control, Qt.ControlModifier, 105, 0, 0)
    QApplication.sendEvent(editor.window.game_view, right_control)
    assert send_keys(editor, N=True) == {"copy"}
    editor.press("Ctrl+N")
    assert editor.session.play_mode.run.game is game


def test_what_is_held_through_a_pause_stays_held_with_no_edge(editor, qtbot):
    game = start_game(editor)
    edges = []
    game.after_tick.append(lambda: edges.append((game.input.just_pressed("jump"), game.input.is_pressed("jump"))))
    QTest.keyPress(editor.window.game_view, Key.Key_Space)
    editor.press("F7")
    qtbot.waitUntil(lambda: len(edges) > 2)
    assert set(edges) == {(False, True)}


def test_injection_is_held_at_once_has_its_edge_next_tick_and_adds_to_keys(editor):
    actions = start_game(editor).input
    actions.press_action("jump")
    actions.set_action_vector("move", 1, 0)
    assert (actions.is_pressed("jump"), actions.just_pressed("jump")) == (True, False)
    send_keys(editor, W=True)
    assert actions.just_pressed("jump") and actions.vector("move") == pytest.approx((0.7071, -0.7071), abs=1e-3)
    actions.release_action("jump")
    send_keys(editor)
    assert actions.just_released("jump")
    for ask, name in ((actions.vector, "jump"), (actions.is_pressed, "jmup")):
        with pytest.raises(ValueError, match="It has: "):
            ask(name)


def test_auto_repeat_gives_one_press_and_one_release(editor):
    editor.play_paused()
    view = editor.window.game_view
    key(view, True, Qt.Key.Key_Space, SCAN_SPACE)
    assert action_edges(editor) == (True, True, False)
    for down in (False, True):
        key(view, down, Qt.Key.Key_Space, SCAN_SPACE, repeat=True)
        assert action_edges(editor) == (False, True, False)
    key(view, False, Qt.Key.Key_Space, SCAN_SPACE)
    assert action_edges(editor) == (False, False, True)


def test_on_azerty_wasd_is_physical_while_ctrl_z_follows_the_label(azerty, editor, qtbot):
    editor.add("Ball")
    editor.press("F5")
    game = editor.session.play_mode.run.game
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
    assert action_edges(editor) == (True, True, False)
    editor.window.tree.setFocus()
    assert action_edges(editor) == (False, False, True)
    pad.button("LEFTSTICK", True)
    editor.step()
    view.setFocus()
    key(view, True, Qt.Key.Key_W, SCAN_W, repeat=True)
    assert action_edges(editor) == action_edges(editor, "sprint") == (False, False, False)
    assert game.input.vector("move") == game.input.stick(1) == (0, 0)


def test_a_tap_during_a_pause_is_no_press_on_resuming(editor, qtbot):
    game = editor.play_paused()
    editor.step(20)
    QTest.keyClick(editor.window.game_view, Qt.Key.Key_Space)
    editor.press("F7")
    ticks = game.ticks
    qtbot.waitUntil(lambda: game.ticks > ticks + 5)
    assert editor.node("Player").position[1] < 0.9
