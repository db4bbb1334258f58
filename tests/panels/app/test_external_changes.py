"""Scene files that another program changes or deletes."""

import json
import os

import pytest

from tests.support.scenes import mesh, node, scene, write


def test_a_file_that_changes_on_disk_reloads_with_the_view_kept(editor, opened, qtbot):
    editor.press("7")
    view = editor.viewport.view.matrix
    opened.write_text('{"root": ')
    qtbot.waitUntil(lambda: "was not reloaded" in editor.window.log.toPlainText())
    assert editor.node("Wall")
    write(opened.with_name("new.tmp"), scene(mesh("Other"))).replace(opened)
    qtbot.waitUntil(lambda: editor.node("Other") is not None)
    assert editor.viewport.view.matrix == pytest.approx(view) and not editor.window.isWindowModified()


@pytest.mark.parametrize(("answer", "kept"), [("Cancel", "Ball"), ("Discard", "Other")])
def test_with_unsaved_changes_it_asks_first(editor, opened, qtbot, answer, kept):
    editor.add("Ball")
    with editor.answering_dialogs(answer) as texts:
        write(opened, scene(mesh("Other")))
        qtbot.waitUntil(lambda: bool(texts))
    editor.press("Ctrl+S")
    assert editor.node(kept) and kept in opened.read_text("utf-8")


def test_a_save_asks_before_it_overwrites_a_change_that_it_has_not_seen(editor, opened):
    editor.add("Ball")
    editor.press("F5")
    write(opened, scene(mesh("Other")))
    with editor.answering_dialogs("Cancel"):
        editor.press("Ctrl+S")
    assert "Other" in opened.read_text("utf-8")
    with editor.answering_dialogs("Save"):
        editor.press("Ctrl+S")
    assert "Ball" in opened.read_text("utf-8")


def test_a_scene_whose_file_is_deleted_counts_as_unsaved(editor, opened, qtbot):
    opened.unlink()
    qtbot.waitUntil(editor.window.isWindowModified)
    editor.press("Ctrl+S")
    assert "Wall" in opened.read_text("utf-8")


def test_a_file_that_is_touched_or_rewritten_unchanged_is_left_alone(editor, opened):
    editor.add("Ball")
    editor.press("Ctrl+S")
    editor.add("Ball")
    edited_scene, copy = editor.edited_scene, opened.with_name("copy.tmp")
    copy.write_bytes(opened.read_bytes())
    with editor.answering_dialogs() as texts:
        for touch in (lambda: os.utime(opened, (1, 1)), lambda: copy.replace(opened)):
            touch()
            editor.window.files.file_watcher.check_files()
        editor.press("Ctrl+S")
    assert not texts and editor.edited_scene is edited_scene and editor.history.count() == 2


def test_a_reload_is_an_undo_step_that_keeps_the_selection_and_the_unsaved_work(editor, opened):
    first = json.dumps(editor.data)
    theirs = json.loads(first)
    theirs["root"]["children"].append(mesh("Theirs"))
    editor.add("Ball")
    editor.select("Wall")
    mine = json.dumps(editor.data)
    with editor.answering_dialogs("Discard"):
        write(opened, theirs)
        editor.window.files.file_watcher.check_files()
    assert editor.data == theirs and not editor.window.isWindowModified()
    assert editor.edited_scene.selection.nodes == [editor.node("Wall")]
    editor.press("Ctrl+Z")
    assert json.dumps(editor.data) == mine and editor.window.isWindowModified()
    assert editor.node("Ball") and not editor.node("Theirs")
    editor.press("Ctrl+Z")
    assert json.dumps(editor.data) == first


def test_a_file_that_changes_its_dimension_opens_in_a_tab_beside_the_edited_version(editor, opened):
    editor.add("Ball")
    editor.press("Ctrl+S")
    before = editor.edited_scene
    write(opened, scene(node("Flat", "Node2D"), dimension=2))
    editor.window.files.file_watcher.check_files()
    assert editor.node("Flat") and editor.edited_scene.document.path == opened
    assert editor.session.scenes.all == [before, editor.edited_scene]
    assert (before.document.path, before.document.history.count()) == (None, 1)
