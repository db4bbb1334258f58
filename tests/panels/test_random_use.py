"""Random clicks, drags, keys and typing. pytest-qt fails a test on any exception in a slot or an event handler."""

import json
import os
import random
from contextlib import suppress

import numpy as np
import pytest
from PySide6.QtCore import QThread, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
)

from diorama.panels.dialogs.connection import ConnectionDialog
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.export.exporter import ExportOptions
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from tests.support.editor_driver import drag
from tests.support.random_use import act, answer_whatever_opened, use
from tests.support.recovery import copies_in
from tests.support.rich_level import TILE_SET_NAME, rich_files, write_rich_level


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
