"""Random clicks, drags, keys and typing in the editor's window."""

from contextlib import contextmanager

import numpy as np
import shiboken6
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
)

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


@contextmanager
def cancelling_file_dialogs():
    """One would keep a click or a command from returning."""

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            dialog.reject()

    timer = QTimer(interval=50, timeout=cancel)
    timer.start()
    try:
        yield
    finally:
        timer.stop()


@cancelling_file_dialogs()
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


def starts_drag_and_drop(widget):
    """That waits for a real mouse button to be let go."""
    view = widget.parent()
    return isinstance(view, QPlainTextEdit | QTextEdit) or (isinstance(view, QAbstractItemView) and view.dragEnabled())


def poke(rng, top):
    """Uses one control of a panel or a window, or else clicks, drags or presses a key on a part that draws itself."""
    shown = [
        it for it in top.findChildren(QWidget) if it.isVisible() and it.isEnabled() and it.window() is top.window()
    ]
    controls = [
        it for it in shown if isinstance(it, QAbstractButton | QComboBox | QLineEdit | QAbstractItemView | QTabBar)
    ]
    canvases = [it for it in shown if min(it.width(), it.height()) > 60 and not it.findChildren(QWidget)]
    canvases = [it for it in canvases if not starts_drag_and_drop(it)]
    if not (candidates := controls + canvases * 4):
        return
    widget = rng.choice(candidates)
    start, end = ([rng.uniform(0, widget.width()), rng.uniform(0, min(widget.height(), 160))] for _ in range(2))
    match widget:
        case QAbstractButton():
            widget.click()
        case QComboBox():
            QTest.keyClick(widget, rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End]))
        case QLineEdit():
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, rng.choice(TEXTS) + rng.choice(["", "\t"]))
        case QAbstractItemView():
            QTest.mouseClick(widget.viewport(), LEFT, pos=QPoint(*map(int, start)))
        case _ if rng.random() < 0.2:
            QTest.mouseDClick(widget, LEFT, pos=QPoint(*map(int, start)))
        case _ if rng.random() < 0.3:
            QTest.keyClick(widget, rng.choice([Qt.Key.Key_Delete, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_End]))
        case _:
            drag(widget, start, rng.choice([start, end]))


def use(rng, editor, top, times):
    for _ in range(times):
        if not shiboken6.isValid(top):  # it was a dialog, and has closed
            return
        poke(rng, top)
        QApplication.processEvents()
        if any(it.isVisible() and it is not top for it in editor.window.findChildren(QDialog)) or (
            QApplication.activePopupWidget()
        ):
            answer_whatever_opened(rng, editor)
