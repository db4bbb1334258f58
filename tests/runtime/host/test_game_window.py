"""The window of a game that runs without the editor: its fullscreen keys and its error dialog."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.runtime.host.player.game_window import GameWindow
from diorama.runtime.host.user_data import UserData
from tests.support.scenes import ACTIONS, node, scene
from tests.support.scripts import scripted_game

FAILING = """
class Mine(diorama.Behavior):
    def update(self, game):
        game.stored["best"] = 7
        raise ValueError("<b>no</b>")
"""


@pytest.fixture
def window(qtbot, tmp_path):
    window = GameWindow("My Game", UserData(tmp_path / "saves"))
    qtbot.addWidget(window)
    return window


def play_until_error(window, game):
    """Returns the exit status, and the dialog's text."""
    texts = []

    def close_dialog():
        if box := QApplication.activeModalWidget():
            texts.append((box.textFormat(), box.text()))
            box.close()

    timer = QTimer(interval=10, timeout=close_dialog)
    timer.start()
    status = window.play(game, "a.scene.json")
    timer.stop()
    [(text_format, text)] = texts
    assert text_format == Qt.TextFormat.PlainText
    return status, text


def test_a_scripts_error_is_shown_and_printed_and_the_saves_are_kept(window, tmp_path, capsys):
    with scripted_game(tmp_path, scene(node("Thing", "Node3D", script={"name": "Mine"})), FAILING) as game:
        status, text = play_until_error(window, game)
    assert status == 1
    for report in (text, capsys.readouterr().err):
        assert "behaviors/mine.py, line 6: /root/Thing" in report and "<b>no</b>" in report
    assert UserData(tmp_path / "saves").load_stored() == {"best": 7}


def test_an_error_outside_the_games_step_is_shown_too(window, play):
    QTimer.singleShot(0, lambda: 1 / 0)
    status, text = play_until_error(window, play(scene()))
    assert status == 1 and "ZeroDivisionError" in text


@pytest.mark.parametrize(("keys", "expected"), [([], [True, False]), (["F11"], [False, True])])
def test_f11_and_alt_enter_toggle_fullscreen_unless_the_game_binds_them(window, play, keys, expected):
    states = []

    def press_keys():
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        for key in ("F11", "Alt+Return"):
            QTest.keySequence(window, key)
            states.append(window.isFullScreen())
        QApplication.exit()

    QTimer.singleShot(0, press_keys)
    assert window.play(play(scene(input=ACTIONS | {"map": {"type": "button", "keys": keys}})), "") == 0
    assert states == expected
