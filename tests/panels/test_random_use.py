"""Random clicks, drags, keys and typing. pytest-qt fails a test on any exception in a slot or an event handler."""

import json
import os
import random
from contextlib import suppress

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt, QThread, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QToolButton,
    QWidget,
)

from diorama.panels.dialogs.connection import ConnectionDialog
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.export.exporter import ExportOptions
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from tests.support.editor_driver import LEFT, drag, mouse
from tests.support.recovery import copies_in
from tests.support.rich_level import TILE_SET_NAME, rich_files, write_rich_level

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


def poke(rng, top):
    """Uses one control of a panel or a window, or else clicks, drags or presses a key on a part that draws itself."""
    shown = [
        it for it in top.findChildren(QWidget) if it.isVisible() and it.isEnabled() and it.window() is top.window()
    ]
    controls = [
        it for it in shown if isinstance(it, QAbstractButton | QComboBox | QLineEdit | QAbstractItemView | QTabBar)
    ]
    canvases = [it for it in shown if min(it.width(), it.height()) > 60 and not it.findChildren(QWidget)]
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


def act_on_a_feature(rng, editor, folder):
    window, edited_scene = editor.window, editor.edited_scene

    def select(*names):
        found = [it for it in edited_scene.tree.root.walk() if it.name in names]
        edited_scene.selection.set([rng.choice(found or list(edited_scene.tree.root.walk()))])

    editor.session.play_mode.stop()
    match rng.choice(["animate", "animate", "behave", "connect", "project", "tile set", "build", "build", "export"]):
        case "animate":
            select("Anim", "Door", "Player")
            window.dock_layout.raise_dock("Animation")
            use(rng, editor, window.animation, 8)
            editor.viewport.setFocus()
            editor.press("Shift+K")
        case "behave":
            select()
            editor.press("Ctrl+B")
            if picker := QApplication.activePopupWidget():
                QTest.keyClicks(picker.search, rng.choice(BUILT_IN_BEHAVIORS).__name__ + "\r")
        case "connect":
            select("Clock", "Score", "Door", "Player")
            editor.press("Ctrl+K")
            for dialog in [it for it in window.findChildren(ConnectionDialog) if it.isVisible()]:
                use(rng, editor, dialog, 8)
        case "project":
            use(rng, editor, settings := window.projects.open(folder / PROJECT_FILE_NAME), 8)
            settings.close()
        case "tile set":
            use(rng, editor, tile_set := window.tile_sets.open(folder / TILE_SET_NAME), 10)
            tile_set.close()
        case "build":
            select("Grid", "Tiles", "Wall", "Solid", "Cut")
            editor.viewport.setFocus()
            editor.press(rng.choice(["Shift+1", "Shift+2", "Shift+3", "Shift+4", "Shift+5", "Shift+C", "B", "R"]))
            centre = np.nan_to_num(editor.on_screen(edited_scene.selection.primary.path))
            for _ in range(2):
                drag(editor.viewport, *([it + rng.uniform(-40, 40) for it in centre] for _ in range(2)))
        case "export":
            for exporter in editor.session.exporters:
                options = ExportOptions(exporter.id, folder.parent / f"out{exporter.suffixes[0]}", rng.random() < 0.5)
                with suppress(SceneError), edited_scene.document.at_rest():
                    exporter.plan(edited_scene.tree, options)
    answer_whatever_opened(rng, editor)


@pytest.fixture
def cancelling_questions():
    """Cancels each dialog that waits in an event loop of its own, such as one that asks for a file."""

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog) and QThread.currentThread().loopLevel():
            dialog.reject()

    timer = QTimer(interval=20, timeout=cancel)
    timer.start()
    yield
    timer.stop()


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
def test_random_use_of_a_whole_project_is_autosaved_and_can_all_be_undone(
    editor, space, seed, tmp_path, cancelling_questions
):
    editor.window.files.open_path(write_rich_level(tmp_path / "game", rich_files(space.dimension)))
    edited_scene = editor.edited_scene
    rng, before = random.Random(seed), json.dumps(editor.data)
    for _ in range(15):
        act_on_a_feature(rng, editor, tmp_path / "game")
        editor.session.scenes.switch_to(edited_scene)  # a panel may have opened another scene
        for _ in range(2):
            act(rng, editor)
            QApplication.processEvents()
    editor.session.play_mode.stop()
    editor.session.scenes.switch_to(edited_scene)
    editor.window.files.autosaver.prepare_for_logout()
    assert editor.history.index() > 0
    copies = [it.scene().data for it in copies_in(tmp_path / "data") if it.origin == edited_scene.document.path]
    assert json.dumps(copies) == json.dumps([editor.data])
    editor.history.setIndex(0)
    assert json.dumps(editor.data) == before
