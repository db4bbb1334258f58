"""Opening, saving and closing scenes."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QToolButton

from tests.support.editor_driver import LEFT
from tests.support.scenes import box, node, scene, write
from tests.support.systems import skip_under_wine


def menu(editor, title):
    found = next(it for it in editor.window.findChildren(QMenu) if it.title().replace("&", "") == title)
    found.aboutToShow.emit()
    return found


@pytest.mark.parametrize("keys", ["Ctrl+W", "Ctrl+Q"])
def test_unsaved_work_is_not_discarded_without_asking(editor, tmp_path, keys):
    editor.add("Ball")
    assert editor.window.isWindowModified()
    with editor.answering_dialogs("Cancel"):
        editor.press(keys)
    assert editor.window.isVisible() and editor.node("Ball")
    with editor.answering_dialogs("Save", tmp_path / "kept"):
        editor.press(keys)
    assert "Ball" in (tmp_path / "kept.scene.json").read_text("utf-8")


@skip_under_wine("keeps a deleted folder for as long as it is watched")
def test_a_failed_save_shows_an_error_and_stays_modified(editor, tmp_path):
    path = write(tmp_path / "gone/a.scene.json", scene())
    editor.window.files.open_path(path)
    editor.add("Ball")
    path.unlink()
    path.parent.rmdir()
    with editor.answering_dialogs("Ok") as texts:
        editor.press("Ctrl+S")
    assert "not saved" in texts[0] and "a.scene.json" in texts[0]
    assert editor.window.isWindowModified()


def test_a_broken_file_leaves_the_open_scene_alone(editor, tmp_path):
    (tmp_path / "cut.json").write_text('{"root": {')
    before = editor.edited_scene
    with editor.answering_dialogs(tmp_path / "cut.json", "Ok") as texts:
        editor.press("Ctrl+O")
    assert "cut.json" in texts[0] and "cut off" in texts[0]
    assert editor.edited_scene is before


def test_a_scene_with_errors_opens_and_saves_but_does_not_play_or_export(editor, tmp_path):
    path = write(
        tmp_path / "a.scene.json", scene(node("Wall", "StaticBody3D", collider=box(1, 1, 1, offest=[0, 1, 0])))
    )
    editor.window.files.open_path(path)
    editor.press("F5")
    assert editor.session.play_mode.run is None
    with editor.answering_dialogs(tmp_path / "out", "Ok", tmp_path / "copy") as texts:
        editor.press("Ctrl+E")
        editor.activate()
        editor.press("Ctrl+Shift+S")
    assert "until these are fixed" in texts[0] and "offest" in texts[1] and not (tmp_path / "out.scene.json").exists()
    assert (tmp_path / "copy.scene.json").read_bytes() == path.read_bytes()

    problems = editor.window.problems
    QTest.mouseClick(problems.viewport(), LEFT, pos=problems.visualItemRect(problems.topLevelItem(0)).center())
    QTest.mouseClick(editor.row("collider.offest").reset, LEFT)
    editor.qtbot.waitUntil(lambda: editor.session.checks.diagnostics == [])


def test_examples_open_as_copies_and_saved_files_become_recent(editor, tmp_path):
    for action, dimension in zip(menu(editor, "Open Example").actions()[-4:], (3, 3, 3, 2), strict=True):
        action.trigger()
        assert (editor.edited_scene.tree.dimension, editor.edited_scene.document.path) == (dimension, None)
    with editor.answering_dialogs(tmp_path / "a&b"):
        editor.press("Ctrl+S")
    editor.press("Ctrl+N")
    menu(editor, "Open Recent").actions()[0].trigger()
    assert editor.edited_scene.document.path == tmp_path / "a&b.scene.json"


def test_choosing_a_tool_leaves_the_welcome_view(editor):
    editor.window.viewport_dock.show_welcome()
    editor.press("B")
    assert editor.viewport.isVisible()


def test_closing_the_last_scene_shows_the_welcome_view_with_examples_and_recent_files(editor, opened):
    welcome = editor.window.viewport_dock.welcome
    for text, name in (("a.scene.json", "a.scene.json"), ("Night Hills", "night_hills.scene.json")):
        editor.press("Ctrl+W")
        assert welcome.isVisible()
        QTest.mouseClick(
            next(it for it in welcome.widget().findChildren(QToolButton) if it.text().startswith(text)), LEFT
        )
        assert (editor.viewport.isVisible(), editor.edited_scene.document.name, len(editor.session.scenes.all)) == (
            True,
            name,
            1,
        )


def test_each_tab_keeps_its_own_history_and_a_file_opens_once(editor, opened):
    editor.add("Ball")
    editor.press("Ctrl+Shift+N")
    editor.add("Crate")
    editor.window.files.open_path(opened.parent / "../game/a.scene.json")
    editor.press("Ctrl+Z")
    assert [it.document.is_modified for it in editor.session.scenes.all] == [False, True]
    with editor.answering_dialogs("Cancel") as texts:
        editor.press("Ctrl+Q")
    assert "untitled" in texts[0] and editor.node("Crate")
