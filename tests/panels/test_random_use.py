"""Random clicks, drags, keys and typing. pytest-qt fails a test on any exception in a slot or an event handler."""

import json
import os
import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QDialog, QMenu, QToolButton

from diorama.panels.widgets.line_edit import LineEdit
from tests.support.editor_driver import LEFT, drag, mouse

KEYS = """Q W E R R B B V M C C J J P F T Y H 0 1 5 7 Shift+F Shift+S Esc Del PgDown Ctrl+D Ctrl+G Ctrl+Shift+G
    Ctrl+L Ctrl+C Ctrl+X Ctrl+V Ctrl+Shift+V Ctrl+Alt+M Ctrl+Z Ctrl+Y F2 F3 Shift+F3 F4 F5 F7 F10 F8 F8 F8 Tab
    K Shift+PgDown Shift+1 Shift+1 Shift+2 Shift+3 U F9 Ctrl+T Ctrl+A"""
TEXTS = ["0", "-1", "2.5", "1e12", "", "a/b", "Player", "red", "%Sun", "%Ground", "KeyQ, Pad3"]


def answer_whatever_opened(rng, editor):
    for menu in (it for it in editor.window.findChildren(QMenu) if it.isVisible()):
        inner = rng.choice([menu, *menu.findChildren(QMenu)])
        rng.choice(inner.actions()).trigger()
        menu.close()
    for dialog in (it for it in editor.window.findChildren(QDialog) if it.isVisible()):
        dialog.accept()
        dialog.reject()
    editor.activate()


def act(rng, editor):
    def any_of(widget_type):
        shown = [it for it in editor.window.inspector.findChildren(widget_type) if it.isVisible() and it.isEnabled()]
        return rng.sample(shown, min(len(shown), 1))

    def somewhere():
        handles = editor.viewport.tool_input.handles(editor.viewport.view)
        if handles and rng.random() < 0.6:
            return editor.handle(rng.choice(handles).name)
        return [rng.uniform(0, side) for side in editor.viewport.view_size]

    match rng.choice(
        [
            "key",
            "key",
            "add",
            "select",
            "select",
            "mouse",
            "mouse",
            "type",
            "scrub",
            "choose",
            "tick",
            "click",
            "button",
            "fix",
        ]
    ):
        case "key":
            editor.press(rng.choice(KEYS.split()))
        case "add" if not editor.session.play_mode.run:
            rng.choice(rng.choice([editor.window.add_menu, *editor.add_menus]).actions()).trigger()
        case "select":
            editor.edited_scene.selection.set(
                rng.choices(list(editor.edited_scene.tree.root.walk()), k=rng.choice([0, 1, 1, 2]))
            )
        case "mouse" if not editor.session.play_mode.run:
            for kind in rng.choice([["ButtonPress", "Move"], ["Move", "ButtonRelease"]]):
                mouse(editor.viewport, kind, somewhere(), rng.choice([LEFT, LEFT, LEFT, Qt.MouseButton.MiddleButton]))
        case "click" if not editor.session.play_mode.run:
            editor.click(
                rng.choice(
                    [
                        somewhere(),
                        np.nan_to_num(editor.on_screen(rng.choice(list(editor.edited_scene.tree.root.walk())).path)),
                    ]
                )
            )
        case "button":
            for button in any_of(QToolButton):
                if button.objectName() != "swatch" and button.toolTip() != "Choose a file":
                    button.click()
            answer_whatever_opened(rng, editor)
        case "fix" if not editor.session.play_mode.run:
            editor.session.checks.apply_quick_fixes(editor.session.checks.diagnostics)
        case "type":
            for field in any_of(LineEdit):
                field.setFocus()
                field.selectAll()
                QTest.keyClicks(field, rng.choice(TEXTS) + rng.choice(["", "\r"]))
        case "scrub":
            for field in any_of(LineEdit):
                drag(field, (10, 10), (rng.randint(-200, 200), 10))
        case "choose":
            for dropdown in any_of(QComboBox):
                QTest.keyClick(dropdown, rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        case "tick":
            for check in any_of(QCheckBox):
                check.click()


@pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
def test_random_use_raises_nothing_and_can_all_be_undone(editor, space, seed):
    editor.window.files.new(space.dimension)
    rng, before = random.Random(seed), json.dumps(editor.data)
    for count in range(1, 121):
        act(rng, editor)
        QApplication.processEvents()
        if count % 20 == 0:
            editor.session.play_mode.stop()  # or some seeds would spend all their actions in Play, and edit nothing
    editor.session.scenes.commit_pending()
    assert "The game failed" not in editor.window.log.toPlainText()
    assert editor.history.count() > 5
    assert json.dumps(editor.data) != before
    editor.history.setIndex(0)
    assert json.dumps(editor.data) == before
