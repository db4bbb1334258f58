"""Helpers that start a game in the editor, send it keys and read its actions."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.support.scenes import scene

Key = Qt.Key


def button_action(*keys, **options):
    return {"type": "button", "keys": list(keys), **options}


def start_game(editor, *children, dimension=3, **header):
    editor.show(scene(*children, dimension=dimension, **header))
    game = editor.play_paused()
    editor.step()
    return game


def send_keys(editor, **states):
    for name, is_down in states.items():
        kind = QEvent.Type.KeyPress if is_down else QEvent.Type.KeyRelease
        QApplication.sendEvent(editor.window.game_view, QKeyEvent(kind, getattr(Key, f"Key_{name}"), Qt.NoModifier))
    editor.step()
    actions = editor.session.play_mode.run.game.input
    return {name for name, kind in actions.action_types.items() if kind == "button" and actions.is_pressed(name)}


def action_edges(editor, action="jump"):
    editor.step()
    actions = editor.session.play_mode.run.game.input
    return actions.just_pressed(action), actions.is_pressed(action), actions.just_released(action)
