"""Editing nodes in the scene tree."""

import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from diorama.panels.scene_tree.model import VISIBLE
from tests.support.editor_driver import LEFT, xdotool
from tests.support.systems import IS_WINDOWS


def children(editor, path="/root"):
    return [child.name for child in editor.node(path).children]


def test_rename_duplicate_and_delete_in_the_tree(editor):
    editor.select("Ground")
    editor.press("F2")
    editor.type("Floor\r")
    editor.qtbot.waitUntil(lambda: "Floor" in children(editor))
    editor.press("Ctrl+D")
    assert children(editor)[:2] == ["Floor", "Floor2"]
    editor.press("Del")
    assert (children(editor)[:2], editor.edited_scene.selection.keys) == (["Floor", "Player"], ())


def test_a_refused_name_is_explained(editor):
    editor.select("Ground")
    editor.press("F2")
    editor.type("Player\r")
    editor.qtbot.waitUntil(lambda: "already named 'Player'" in editor.window.log.toPlainText())
    assert editor.history.count() == 0


@pytest.mark.parametrize(
    ("height", "parent", "expected"), [(0.5, "Ground", ["Mesh", "Sun"]), (0.03, "/root", ["Sun", "Ground"])]
)
def test_dragging_in_the_tree_reparents_or_reorders(editor, qtbot, height, parent, expected):
    tree = editor.window.tree

    def point(path, down):
        rect = tree.visualRect(tree.tree_model.index_of(editor.node(path)))
        return tree.viewport().mapToGlobal(QPoint(rect.left() + 40, rect.top() + round(rect.height() * down))).toTuple()

    (x, start), (_, end) = point("Sun", 0.5), point("Ground", height)
    path = [
        word for y in (start - 5, start - 15, start - 25, end + 2, end) for word in ("mousemove", x, y, "sleep", 0.1)
    ]
    # Windows' drag loop waits for a release that comes after it has begun, so a busy machine needs time to begin it.
    release = ("sleep", 1.5 if IS_WINDOWS else 0, "mouseup", 1)
    with xdotool("mousemove", x, start, "mousedown", 1, "sleep", 0.1, *path, *release, wait=False):
        qtbot.waitUntil(lambda: editor.history.count() == 1)
    assert children(editor, parent)[:2] == expected
    assert editor.edited_scene.selection.primary.name == "Sun"


def test_the_eye_icon_hides_and_shows_a_node(editor):
    tree, before = editor.window.tree, json.dumps(editor.data)
    eye = tree.visualRect(tree.tree_model.index_of(editor.node("Ground"), VISIBLE)).center()
    QTest.mouseClick(tree.viewport(), LEFT, pos=eye)
    assert not editor.node("Ground").visible
    QTest.mouseClick(tree.viewport(), LEFT, pos=eye)
    assert json.dumps(editor.data) == before


def test_a_name_typed_in_the_tree_without_enter_is_saved(editor, tmp_path):
    editor.select("Ground")
    editor.press("F2")
    editor.type("Floor")
    with editor.answering_dialogs(tmp_path / "a"):
        editor.press("Ctrl+S")
    assert '"Floor"' in (tmp_path / "a.scene.json").read_text("utf-8")


def test_a_refused_rename_is_the_same_warning_in_the_tree_and_in_the_inspector(editor):
    warnings, errors = [], []
    editor.session.messages.warned.connect(warnings.append)
    editor.session.messages.logged.connect(lambda text, _: errors.append(text))
    editor.select("Player")
    for start_typing in (lambda: editor.press("F2"), editor.window.inspector.name.setFocus):
        start_typing()
        editor.press("Ctrl+A")
        editor.type("Ground")
        editor.press("Return")
    assert (warnings, errors) == (["A sibling is already named 'Ground'."] * 2, [])
    assert editor.node("Player") and editor.history.count() == 0
