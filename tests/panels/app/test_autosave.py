"""Autosave, and recovery after a crash."""

import json
import os
import subprocess
import sys

from diorama.editor.persistence.recovery_store import RecoveryStore
from diorama.editor.settings.user_settings import data_folder
from tests.support import models
from tests.support.editor_driver import dragging
from tests.support.plugins import log_of
from tests.support.recovery import copies_in
from tests.support.scenes import build, change, mesh, node, scene, write
from tests.support.tile_painting import cell, start_painting
from tests.support.tiles import tiles

CRASH = """
import os, sys
from pathlib import Path
from diorama.editor.edited_scene import EditedScene
from diorama.panels.app.main_window import MainWindow
from diorama.runtime.host.application import start_application
from tests.support.scenes import change
application = start_application()
application.setApplicationName(sys.argv[2])
window = MainWindow(EditedScene.open(Path(sys.argv[1])))
change(window.session.scenes.current, "Art", "position", [1, 2, 3])
window.play_controller.play()
os.kill(os.getpid(), 9)  # on Windows too, this ends it at once
"""


def test_work_is_recovered_after_a_kill_during_play(editor, tmp_path, qapp, pytestconfig):
    models.save(tmp_path / "game/arch.glb", models.arch())
    path = write(tmp_path / "game/a.scene.json", scene(node("Art", "ModelInstance3D", model="arch.glb")))
    before = path.read_bytes()
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    subprocess.run(
        [sys.executable, "-c", CRASH, path, qapp.applicationName()], cwd=pytestconfig.rootpath, env=environment
    )
    editor.window.files.open_path(path)
    with editor.answering_dialogs("Open") as texts:
        editor.window.files.offer_recovery()
    assert "a.scene.json" in texts[0] and path.read_bytes() == before
    assert (editor.node("Art").position, editor.node("Art").model) == ((1, 2, 3), "arch.glb")
    assert editor.window.isWindowModified() and len(editor.session.scenes.all) == 1
    editor.press("Ctrl+S")
    assert json.loads(path.read_bytes())["root"]["children"][0]["props"]["position"] == [1, 2, 3]
    assert not list((tmp_path / "data").rglob("*.json"))


def test_autosave_follows_an_edit_and_a_running_editors_copies_are_not_offered(editor, opened, tmp_path, qtbot):
    change(editor.edited_scene, "Wall", "position", [7, 7, 7])
    qtbot.waitUntil(lambda: any("[7, 7, 7]" in it.file.read_text("utf-8") for it in copies_in(tmp_path / "data")))
    assert list(RecoveryStore().abandoned_copies()) == []
    with editor.answering_dialogs("Discard"):
        editor.press("Ctrl+Q")
    assert not list((tmp_path / "data").rglob("*.json"))


def test_a_recovered_scene_is_not_saved_over_a_newer_file_unasked(editor, opened):
    editor.add("Ball")
    crashed = RecoveryStore()
    crashed.save(editor.session.scenes.all)
    del crashed  # its lock goes, and its copy stays
    write(opened, scene(mesh("Newer")))
    (copy,) = editor.window.files.autosaver.recovery.abandoned_copies()
    editor.session.scenes.replace_tab(copy.open(editor.session.assets.library))
    assert editor.node("Ball") and editor.edited_scene.document.differs_from_disk
    with editor.answering_dialogs("Cancel") as texts:
        editor.window.files.file_watcher.check_files()
    assert "has changed on disk" in texts[0] and "Newer" in opened.read_text("utf-8")


def test_a_stroke_is_copied_before_it_ends_and_dropped_if_it_is_cancelled(editor, tmp_path, qtbot):
    def copied_cells():
        return [build(it.scene().data).find("Tiles").layout.values.tolist() for it in copies_in(tmp_path / "data")]

    start_painting(editor, tiles([[1, 2, 3]]))
    with dragging(editor.viewport, cell(editor, 0, 1), cell(editor, 2, 1)):
        qtbot.waitUntil(lambda: copied_cells() == [[[1, 2, 3], [1, 1, 1]]])
        editor.press("Esc")
    qtbot.waitUntil(lambda: not list((tmp_path / "data").rglob("*.json")))


def test_logging_out_keeps_what_is_being_typed(editor, opened, tmp_path):
    editor.select("Wall")
    editor.start_typing("position", "42")
    editor.window.files.autosaver.prepare_for_logout()
    (copy,) = copies_in(tmp_path / "data")
    assert build(copy.scene().data).find("Wall").position[0] == 42


def test_a_failure_is_logged_once_and_the_next_edit_tries_again(editor, opened, tmp_path, qtbot):
    obstacle = data_folder() / "recovery"
    obstacle.parent.mkdir(parents=True, exist_ok=True)
    obstacle.touch()
    change(editor.edited_scene, "Wall", "position", [7, 7, 7])
    qtbot.waitUntil(lambda: "Autosave failed" in editor.window.log.toPlainText())
    editor.add("Ball")
    qtbot.wait(400)
    obstacle.unlink()
    editor.add("Crate")
    qtbot.waitUntil(lambda: [it.scene().data for it in copies_in(tmp_path / "data")] == [editor.data])
    assert editor.window.log.toPlainText().count("Autosave failed") == 1


def test_a_damaged_copy_is_named_and_left_where_it_is(editor):
    damaged = data_folder() / "recovery" / "crashed" / "a.changes.json"
    damaged.parent.mkdir(parents=True)
    damaged.write_text('{"origin": ')
    editor.window.files.offer_recovery()
    assert str(damaged) in log_of(editor) and damaged.exists()
