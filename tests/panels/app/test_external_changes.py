"""Scene files that another program changes or deletes."""

import pytest

from tests.support.scenes import mesh, scene, write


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
    assert editor.node(kept) and kept in opened.read_text()


def test_a_save_asks_before_it_overwrites_a_change_that_it_has_not_seen(editor, opened):
    editor.add("Ball")
    editor.press("F5")
    write(opened, scene(mesh("Other")))
    with editor.answering_dialogs("Cancel"):
        editor.press("Ctrl+S")
    assert "Other" in opened.read_text()
    with editor.answering_dialogs("Save"):
        editor.press("Ctrl+S")
    assert "Ball" in opened.read_text()


def test_a_scene_whose_file_is_deleted_counts_as_unsaved(editor, opened, qtbot):
    opened.unlink()
    qtbot.waitUntil(editor.window.isWindowModified)
    editor.press("Ctrl+S")
    assert "Wall" in opened.read_text()
