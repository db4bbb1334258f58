import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from panels.tree_model import VISIBLE
from tests.support.driver import LEFT, mouse, xdotool
from tests.support.scenes import box, node, scene, write


def children(editor, path="/root"):
    return [child.name for child in editor.node(path).children]


def menu(editor, title):
    found = next(it for it in editor.window.findChildren(QMenu) if it.title().replace("&", "") == title)
    found.aboutToShow.emit()
    return found


def test_rename_duplicate_and_delete_in_the_tree(editor):
    editor.select("Ground")
    editor.press("F2")
    editor.type("Floor\r")
    editor.qtbot.waitUntil(lambda: "Floor" in children(editor))
    editor.press("Ctrl+D")
    assert children(editor)[:2] == ["Floor", "Floor2"]
    editor.press("Del")
    assert (children(editor)[:2], editor.workspace.selection.keys) == (["Floor", "Player"], ())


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
        rect = tree.visualRect(tree.nodes.index_of(editor.node(path)))
        return tree.viewport().mapToGlobal(QPoint(rect.left() + 40, rect.top() + round(rect.height() * down))).toTuple()

    (x, start), (_, end) = point("Sun", 0.5), point("Ground", height)
    path = [
        word for y in (start - 5, start - 15, start - 25, end + 2, end) for word in ("mousemove", x, y, "sleep", 0.1)
    ]
    with xdotool("mousemove", x, start, "mousedown", 1, "sleep", 0.1, *path, "mouseup", 1, wait=False):
        qtbot.waitUntil(lambda: editor.history.count() == 1)
    assert children(editor, parent)[:2] == expected
    assert editor.workspace.selection.primary.name == "Sun"


def test_the_eye_hides_and_shows(editor):
    tree, before = editor.window.tree, json.dumps(editor.data)
    eye = tree.visualRect(tree.nodes.index_of(editor.node("Ground"), VISIBLE)).center()
    QTest.mouseClick(tree.viewport(), LEFT, pos=eye)
    assert not editor.node("Ground").visible
    QTest.mouseClick(tree.viewport(), LEFT, pos=eye)
    assert json.dumps(editor.data) == before


@pytest.mark.parametrize("keys", ["Ctrl+W", "Ctrl+Q"])
def test_work_is_not_lost_without_asking(editor, tmp_path, keys):
    editor.add("Ball")
    assert editor.window.isWindowModified()
    with editor.answering("Cancel"):
        editor.press(keys)
    assert editor.window.isVisible() and editor.node("Ball")
    with editor.answering("Save", tmp_path / "kept"):
        editor.press(keys)
    assert "Ball" in (tmp_path / "kept.scene.json").read_text()


def test_a_failed_save_shows_an_error_and_stays_modified(editor, tmp_path):
    path = write(tmp_path / "gone/a.scene.json", scene())
    editor.window.files.open_path(path)
    editor.add("Ball")
    path.unlink()
    path.parent.rmdir()
    with editor.answering("Ok") as texts:
        editor.press("Ctrl+S")
    assert "not saved" in texts[0] and "a.scene.json" in texts[0]
    assert editor.window.isWindowModified()


def test_a_broken_file_leaves_the_open_scene_alone(editor, tmp_path):
    (tmp_path / "cut.json").write_text('{"root": {')
    before = editor.workspace
    with editor.answering(tmp_path / "cut.json", "Ok") as texts:
        editor.press("Ctrl+O")
    assert "cut.json" in texts[0] and "cut off" in texts[0]
    assert editor.workspace is before


def test_a_scene_with_errors_opens_and_saves_but_does_not_play_or_export(editor, tmp_path):
    path = write(
        tmp_path / "a.scene.json", scene(node("Wall", "StaticBody3D", collider=box(1, 1, 1, offest=[0, 1, 0])))
    )
    editor.window.files.open_path(path)
    editor.press("F5")
    assert editor.session.play is None
    with editor.answering(tmp_path / "out", "Ok", tmp_path / "copy") as texts:
        editor.press("Ctrl+E")
        editor.activate()
        editor.press("Ctrl+Shift+S")
    assert "has errors" in texts[0] and "offest" in texts[1] and not (tmp_path / "out.scene.json").exists()
    assert (tmp_path / "copy.scene.json").read_bytes() == path.read_bytes()

    problems = editor.window.problems
    QTest.mouseClick(problems.viewport(), LEFT, pos=problems.visualItemRect(problems.topLevelItem(0)).center())
    QTest.mouseClick(editor.row("collider.offest").reset, LEFT)
    editor.qtbot.waitUntil(lambda: editor.session.findings == [])


def test_examples_open_as_copies_and_saved_files_become_recent(editor, tmp_path):
    for action, dimension in zip(menu(editor, "Open Example").actions()[4:], (3, 3, 3, 2), strict=True):
        action.trigger()
        assert (editor.workspace.tree.dimension, editor.workspace.document.path) == (dimension, None)
    with editor.answering(tmp_path / "a&b"):
        editor.press("Ctrl+S")
    editor.press("Ctrl+N")
    menu(editor, "Open Recent").actions()[0].trigger()
    assert editor.workspace.document.path == tmp_path / "a&b.scene.json"


def test_a_name_typed_in_the_tree_without_enter_is_saved(editor, tmp_path):
    editor.select("Ground")
    editor.press("F2")
    editor.type("Floor")
    with editor.answering(tmp_path / "a"):
        editor.press("Ctrl+S")
    assert '"Floor"' in (tmp_path / "a.scene.json").read_text()


def test_a_connection_left_dangling_is_told_of_and_is_a_problem_until_it_is_removed(editor, qtbot):
    wire = {"signal": "triggerEnter", "from": "Plate", "to": "Door", "handler": "disable"}
    editor.show(scene(*(node(name, "Area3D", collider=box(1, 1, 1)) for name in ("Plate", "Door")), connections=[wire]))
    editor.select("Door")
    editor.press("Del")
    assert "the connection from Plate" in editor.window.statusBar().currentMessage()
    qtbot.waitUntil(
        lambda: "'Door', which leads nowhere" in "".join(it.fault.message for it in editor.session.findings)
    )
    QTest.mouseClick(editor.row("connections[0]").reset, LEFT)
    qtbot.waitUntil(lambda: editor.session.findings == [])


def test_the_window_closes_with_the_mouse_button_still_down(editor):
    editor.select("Player")
    mouse(editor.viewport, "ButtonPress", (5, 300))
    editor.workspace.selection.set([editor.node("Ground")])
    editor.press("Ctrl+Q")
    assert not editor.window.isVisible() and not editor.session.toolbox.cancel()
