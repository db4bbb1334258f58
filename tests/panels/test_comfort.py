import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from editor.recovery import Recovery
from editor.tools.brush import Brush
from editor.workspace import Workspace
from panels.dialogs.palette import CommandPalette, ShortcutList, entries_in
from panels.window import EditorWindow
from tests.support import models
from tests.support.driver import LEFT
from tests.support.scenes import change, mesh, node, scene, write

CRASH = """
import os, signal, sys
from pathlib import Path
from editor.workspace import Workspace
from panels.window import EditorWindow
from runtime.host.application import start_application
from tests.support.scenes import change
application = start_application()
application.setApplicationName(sys.argv[2])
window = EditorWindow(Workspace.open(Path(sys.argv[1])))
change(window.session.workspace, "Art", "position", [1, 2, 3])
window.player.play()
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def opened(editor, tmp_path):
    path = write(tmp_path / "game/a.scene.json", scene(node("Yard", "Node3D", mesh("Crate")), mesh("Wall")))
    editor.window.files.open_path(path)
    return path


def shown_names(editor):
    tree, names = editor.window.tree, []
    index = tree.nodes.index(0, 0)
    while index.isValid():
        names, index = [*names, index.data()], tree.indexBelow(index)
    return names


def test_the_filter_narrows_the_tree_and_leaves_its_folding_alone(editor):
    before = shown_names(editor)
    for text, wanted in (
        ("vis", ["Player", "Skin", "Visor"]),
        ("t:light", ["Sun"]),
        ("g:player", ["Player"]),
        ("zz", []),
    ):
        editor.press("Ctrl+F")
        editor.type(text)
        assert shown_names(editor) == ["Level", *wanted]
    editor.press("Esc")
    assert shown_names(editor) == before
    editor.press("Ctrl+F")
    editor.type("t:mesh\r")
    assert [it.name for it in editor.workspace.selection.nodes] == ["Mesh", "Skin", "Visor"]


def test_the_palette_runs_commands_and_the_history_goes_back_by_a_click(editor):
    editor.run("crate")
    editor.run("duplicate")
    history = editor.window.history
    editor.window.docks["History"].raise_()
    assert [history.model().index(row, 0).data() for row in range(1, history.model().rowCount())] == [
        "Add Crate",
        "Duplicate Crate",
    ]
    QTest.mouseClick(history.viewport(), LEFT, pos=history.visualRect(history.model().index(1, 0)).center())
    assert editor.node("Crate") and not editor.node("Crate2")


def test_every_shortcut_is_listed_and_none_is_taken_twice(editor):
    keys = [key.toString() for action in editor.window.actions() for key in action.shortcuts()]
    brushes = [(it.works_on, it.shortcut) for it in editor.session.tools.values() if isinstance(it, Brush)]
    shared = len(brushes) - len({key for _, key in brushes})  # between types, of which only one is selected
    assert len(set(keys)) == len(keys) - shared and all(keys) and len(set(brushes)) == len(brushes)
    editor.press("F1")
    shortcuts = editor.popped(ShortcutList)
    listed = {key for entry in shortcuts.shown for key in entry.keys.split(", ")}
    shortcuts.close()
    assert {QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys} <= listed
    assert set(editor.window.actions()) <= {entry.action for entry in entries_in(editor.window.menuBar())}


def test_layout_camera_locks_folding_and_options_are_remembered_outside_the_file(editor, opened, qtbot):
    before, camera = opened.read_bytes(), editor.workspace.camera
    editor.select("Yard/Crate")
    for keys in ("Ctrl+L", "7", "Y"):
        editor.press(keys)
    editor.window.docks["Assets"].close()
    editor.window.close()
    again = EditorWindow(Workspace.open(opened))
    with qtbot.waitExposed(again):
        again.show()
    workspace = again.session.workspace
    assert again.viewport.view.matrix == pytest.approx(camera.view(again.viewport.view_size).matrix)
    assert workspace.is_locked(workspace.tree.find("Yard/Crate")) and again.session.options.snaps
    assert again.tree.isExpanded(again.tree.nodes.index_of(workspace.tree.find("Yard")))
    assert not again.docks["Assets"].isVisible() and opened.read_bytes() == before
    again.close()
    again.deleteLater()


def test_closing_the_last_scene_shows_the_welcome_view_with_examples_and_recent_files(editor, opened):
    welcome = editor.window.stage.welcome
    for text, name in (("a.scene.json", "a.scene.json"), ("Night Hills", "night_hills.scene.json")):
        editor.press("Ctrl+W")
        assert welcome.isVisible()
        QTest.mouseClick(
            next(it for it in welcome.widget().findChildren(QToolButton) if it.text().startswith(text)), LEFT
        )
        assert (editor.viewport.isVisible(), editor.workspace.document.name, len(editor.session.workspaces)) == (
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
    assert [it.document.is_modified for it in editor.session.workspaces] == [False, True]
    with editor.answering("Cancel") as texts:
        editor.press("Ctrl+Q")
    assert "untitled" in texts[0] and editor.node("Crate")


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
    with editor.answering(answer) as texts:
        write(opened, scene(mesh("Other")))
        qtbot.waitUntil(lambda: bool(texts))
    editor.press("Ctrl+S")
    assert editor.node(kept) and kept in opened.read_text()


def test_a_save_asks_before_it_overwrites_a_change_that_it_has_not_seen(editor, opened):
    editor.add("Ball")
    editor.press("F5")
    write(opened, scene(mesh("Other")))
    with editor.answering("Cancel"):
        editor.press("Ctrl+S")
    assert "Other" in opened.read_text()
    with editor.answering("Save"):
        editor.press("Ctrl+S")
    assert "Ball" in opened.read_text()


def test_work_is_recovered_after_a_kill_during_play(editor, tmp_path, qapp, pytestconfig):
    models.save(tmp_path / "game/arch.glb", models.arch())
    path = write(tmp_path / "game/a.scene.json", scene(node("Art", "ModelInstance3D", model="arch.glb")))
    before = path.read_bytes()
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    subprocess.run(
        [sys.executable, "-c", CRASH, path, qapp.applicationName()], cwd=pytestconfig.rootpath, env=environment
    )
    editor.window.files.open_path(path)
    with editor.answering("Open") as texts:
        editor.window.files.offer_recovery()
    assert "a.scene.json" in texts[0] and path.read_bytes() == before
    assert (editor.node("Art").position, editor.node("Art").model) == ((1, 2, 3), "arch.glb")
    assert editor.window.isWindowModified() and len(editor.session.workspaces) == 1
    editor.press("Ctrl+S")
    assert json.loads(path.read_bytes())["root"]["children"][0]["props"]["position"] == [1, 2, 3]
    assert not list((tmp_path / "data").rglob("*.json"))


def test_autosave_follows_an_edit_and_a_running_editors_copies_are_not_offered(editor, opened, tmp_path, qtbot):
    editor.window.files.disk.autosave_timer.setInterval(10)
    change(editor.workspace, "Wall", "position", [7, 7, 7])
    qtbot.waitUntil(lambda: any("7" in it.read_text() for it in (tmp_path / "data").rglob("*.json")))
    assert list(Recovery().abandoned()) == []
    with editor.answering("Discard"):
        editor.press("Ctrl+Q")
    assert not list((tmp_path / "data").rglob("*.json"))


def test_the_export_dialog_bundles_checks_for_incanto_and_exports_again(editor, tmp_path):
    models.save_sign(tmp_path / "game/sign.gltf")
    write(tmp_path / "game/part.scene.json", scene(node("Art", "ModelInstance3D", model="sign.gltf")))
    part = {"name": "Part", "instance": "part.scene.json", "innerOverrides": {"Art": {"tint": "red"}}}
    editor.window.files.open_path(write(tmp_path / "game/a.scene.json", scene(part)))
    assert not editor.window.commands["export_again"].isEnabled()
    with editor.answering((tmp_path / "out/b", "flatten", "bundle")) as texts:
        editor.press("Ctrl+E")
    assert "Incanto would refuse" in texts[0] and (tmp_path / "out/paint job/sign.png").exists()
    editor.add("Ball")
    editor.press("Ctrl+Shift+E")
    text = (tmp_path / "out/b.scene.json").read_text()
    assert "Ball" in text and "instance" not in text
    with editor.answering(tmp_path / "out/b") as texts:
        editor.press("Ctrl+E")
    assert "none of Diorama's extensions" in texts[0]


def test_a_scene_whose_file_is_deleted_counts_as_unsaved(editor, opened, qtbot):
    opened.unlink()
    qtbot.waitUntil(editor.window.isWindowModified)
    editor.press("Ctrl+S")
    assert "Wall" in opened.read_text()


def test_a_recovered_scene_is_not_saved_over_a_newer_file_unasked(editor, opened):
    editor.add("Ball")
    crashed = Recovery()
    crashed.save(editor.session.workspaces)
    del crashed  # its lock goes, and its copy stays
    write(opened, scene(mesh("Newer")))
    (copy,) = editor.window.files.disk.recovery.abandoned()
    editor.session.show(copy.open(editor.session.assets))
    assert editor.node("Ball") and editor.workspace.document.differs_from_disk
    with editor.answering("Cancel") as texts:
        editor.window.files.disk.sweep()
    assert "has changed on disk" in texts[0] and "Newer" in opened.read_text()


def test_the_add_key_searches(editor):
    editor.press("Ctrl+A")
    QTest.keyClicks(editor.popped(CommandPalette).search, "trig\r")
    editor.qtbot.waitUntil(lambda: editor.node("Trigger") is not None)
