"""Random clicks, drags, keys and typing. pytest-qt fails a test on any exception in a slot or an event handler."""

import json
import random

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QToolButton

from panels.inspector.line_edit import LineEdit
from tests.support.driver import LEFT, drag, mouse

KEYS = "Q W E C C J J P F Shift+F Shift+S Esc Del Ctrl+D Ctrl+Z Ctrl+Y F2 F3 Shift+F3 F4 F5 F7 F10 F8 F8 Tab"
TEXTS = ["0", "-1", "2.5", "1e12", "", "a/b", "Player", "red", "%Sun", "%Ground", "KeyQ, Pad3"]


def act(rng, editor):
    def any_of(widget_type):
        shown = [it for it in editor.window.inspector.findChildren(widget_type) if it.isVisible() and it.isEnabled()]
        return rng.sample(shown, min(len(shown), 1))

    def somewhere():
        handles = editor.session.toolbox.handles(editor.viewport.view)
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
        case "add" if not editor.session.play:
            rng.choice(editor.window.add_menu.actions()).trigger()
        case "select":
            editor.workspace.selection.set(
                rng.choices(list(editor.workspace.tree.root.walk()), k=rng.choice([0, 1, 1, 2]))
            )
        case "mouse" if not editor.session.play:
            for kind in rng.choice([["ButtonPress", "Move"], ["Move", "ButtonRelease"]]):
                mouse(editor.viewport, kind, somewhere(), rng.choice([LEFT, LEFT, LEFT, Qt.MouseButton.MiddleButton]))
        case "click" if not editor.session.play:
            editor.click(
                rng.choice(
                    [
                        somewhere(),
                        np.nan_to_num(editor.on_screen(rng.choice(list(editor.workspace.tree.root.walk())).path)),
                    ]
                )
            )
        case "button":
            for button in any_of(QToolButton):
                if button.objectName() not in ("swatch", "browse"):
                    button.click()
        case "fix" if not editor.session.play:
            editor.session.fix(editor.session.findings)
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


def test_random_use_raises_nothing_and_can_all_be_undone(editor, space):
    editor.window.files.new(space.dimension)
    rng, before = random.Random(0), json.dumps(editor.data)
    for _ in range(120):
        act(rng, editor)
        QApplication.processEvents()
    editor.session.stop()
    editor.session.settle()
    assert "The game failed" not in editor.window.log.toPlainText()
    assert editor.history.count() > 5
    editor.history.setIndex(0)
    assert json.dumps(editor.data) == before
