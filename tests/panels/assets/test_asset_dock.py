"""The Assets dock, and files dropped on the window."""

import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.editor.edited_scene import EditedScene
from diorama.panels.docks.problems import FIX_COLUMN
from diorama.panels.scene_tree.model import STATE
from tests.support import models
from tests.support.editor_driver import LEFT, pixels, xdotool
from tests.support.scenes import change, mesh, scene, write


@pytest.fixture
def level(editor, tmp_path):
    models.save(tmp_path / "game/arch.glb", models.arch())
    fresh = EditedScene.new(3)
    fresh.close()
    editor.window.files.open_path(write(tmp_path / "game/level.scene.json", fresh.document.file.data))
    return tmp_path / "game"


def drop(widget, point, *files, lets_go=True):
    """As a file manager does."""
    data, keys = QMimeData(), (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
    enter = QDragEnterEvent(QPoint(*point), Qt.DropAction.CopyAction, data, *keys)
    QApplication.sendEvent(widget, enter)
    if enter.isAccepted():
        ending = QDropEvent(QPointF(*point), Qt.DropAction.CopyAction, data, *keys) if lets_go else QDragLeaveEvent()
        QApplication.sendEvent(widget, ending)


def listed(editor, name):
    dock = editor.window.assets
    editor.qtbot.waitUntil(lambda: dock.view.visualRect(dock.files.index_of(dock.folder / name)).isValid())
    return dock.files.index_of(dock.folder / name)


def test_a_model_is_dragged_from_the_dock_onto_the_ground(editor, level, qtbot):
    view = editor.window.assets.view
    qtbot.waitUntil(lambda: view.model().rowCount(view.rootIndex()) == 2)
    start = view.viewport().mapToGlobal(view.visualRect(listed(editor, "arch.glb")).center()).toTuple()
    end = editor.viewport.mapToGlobal(
        QPoint(*editor.viewport.view.project(np.array([4.0, 0, 3])).astype(int).tolist())
    ).toTuple()
    moves = [word for point in np.linspace(start, end, 8).astype(int) for word in ("mousemove", *point, "sleep", 0.1)]
    with xdotool("mousemove", *start, "mousedown", 1, *moves, "sleep", 0.3, "mouseup", 1, wait=False):
        qtbot.waitUntil(lambda: editor.history.count() == 1, timeout=30_000)
    editor.wait_for_assets()
    assert editor.node("Arch").position == pytest.approx((4, 0, 3), abs=0.15)
    assert editor.node("Arch") in editor.edited_scene.physics.colliders.by_node
    qtbot.waitUntil(lambda: editor.window.assets.files.uses_of(level / "arch.glb") == 1)


def test_files_from_outside_are_placed_opened_or_explained(editor, level, tmp_path):
    obj, other = models.save_obj(tmp_path / "else/quad.obj"), write(tmp_path / "else/other.scene.json", scene(mesh()))
    drop(editor.viewport, (300, 300), obj, lets_go=False)
    drop(editor.viewport, (300, 300), tmp_path / "a.txt")
    assert editor.history.count() == 0 and "a.txt can't be placed" in editor.window.log.toPlainText()
    drop(editor.viewport, (300, 300), other)
    tree = editor.window.tree
    drop(tree.viewport(), tree.visualRect(tree.tree_model.index_of(editor.node("Player"))).center().toTuple(), obj)
    assert editor.node("Other/Mesh") and editor.node("Player/Quad").type_name == "ModelInstance3D"
    drop(editor.row("model").editor, (5, 5), level / "arch.glb")
    assert [it["url"] for it in editor.data["assets"].values()] == ["../else/quad.obj", "arch.glb"]
    assert (editor.node("Player/Quad").model, editor.field("model").text()) == ("$arch", "arch.glb")
    drop(editor.window, (600, 5), other)
    editor.qtbot.waitUntil(lambda: editor.edited_scene.document.path == other)


def test_thumbnails_show_the_files_and_a_broken_one_is_marked(editor, level, qtbot):
    def colors(file):
        thumbnails.icon_for(file)
        qtbot.waitUntil(lambda: not thumbnails.is_busy, timeout=30_000)
        return pixels(thumbnails.icon_for(file).pixmap(64, 64).toImage()).reshape(-1, 3)

    thumbnails = editor.window.assets.files.thumbnails
    (level / "bad.glb").write_text("no")
    for file, channel in ((models.save_image(level / "red.png"), 0), (models.save_obj(level / "green.obj"), 1)):
        seen = colors(file)
        assert np.mean((seen[:, channel] > 100) & (seen[:, 2] < 40)) > 0.2
    assert colors(models.save_image(level / "red.png", (0, 0, 255, 255)))[:, 2].max() == 255
    assert (
        len(colors(level / "level.scene.json"))
        and np.abs(colors(level / "bad.glb") - (242, 196, 90)).sum(axis=1).min() < 9
    )
    assert len(np.unique(colors(write(level / "empty.scene.json", scene())), axis=0)) > 1  # its icon, and no blank
    project = write(level / "diorama.project.json", {"format": 1, "type": "project"})
    assert np.abs(colors(project) - (242, 196, 90)).sum(axis=1).min() > 9


def test_a_model_reloads_when_it_changes_and_is_relinked_when_it_goes(editor, level, qtbot):
    editor.viewport.place([level / "arch.glb"])
    editor.wait_for_assets()
    model, problems = editor.node("Arch/Model"), editor.window.problems
    qtbot.waitUntil(
        lambda: (
            editor.session.checks.diagnostics == []
            or editor.session.checks.diagnostics[0].diagnostic.code == "starts-inside"
        )
    )
    models.save(level / "arch.glb", trimesh.creation.box((7, 1, 1)))
    qtbot.waitUntil(lambda: len(model.loaded.triangles) == 12)
    (level / "arch.glb").rename(level / "beam.glb")
    qtbot.waitUntil(lambda: "placeholder-model" in [it.diagnostic.code for it in editor.session.checks.diagnostics])
    item = problems.findItems("Relink…", Qt.MatchFlag.MatchExactly, FIX_COLUMN)[0]
    with editor.answering_dialogs(level / "beam.glb"):
        QTest.mouseClick(
            problems.viewport(), LEFT, pos=problems.visualRect(problems.indexFromItem(item, FIX_COLUMN)).center()
        )
    editor.wait_for_assets()
    assert model.loaded and editor.data["assets"]["arch"]["url"] == "beam.glb"


def test_a_subtree_becomes_a_prefab_that_opens_in_a_tab_and_updates_its_instances_when_saved(editor, level):
    editor.select("Ground")
    with editor.answering_dialogs(level / "slab"):
        editor.window.commands["save_prefab"].trigger()
    editor.press("Ctrl+D")
    editor.select("Ground2/Mesh")
    editor.enter("size", "3")
    assert editor.row("size").label.property("overridden") and not editor.row("mesh").label.property("overridden")
    main, tree = editor.edited_scene, editor.window.tree
    QTest.mouseClick(
        tree.viewport(), LEFT, pos=tree.visualRect(tree.tree_model.index_of(editor.node("Ground"), STATE)).center()
    )
    assert [editor.window.viewport_dock.tabs.tabText(index) for index in range(2)] == ["level •", "slab"]
    change(editor.edited_scene, "Mesh", "size", [5, 1, 5])
    editor.press("Ctrl+S")
    editor.press("Ctrl+Tab")
    assert editor.edited_scene is main and [editor.node(f"{it}/Mesh").size[0] for it in ("Ground", "Ground2")] == [5, 3]
    QTest.mouseClick(editor.row("size").reset, LEFT)
    assert np.ptp(main.physics.bounds_of(editor.node("Ground2"))[:, 0]) == pytest.approx(5, abs=0.01)


def test_a_scene_that_the_viewport_refuses_is_not_opened_instead(editor, level):
    drop(editor.viewport, (300, 300), write(level / "flat.scene.json", scene(dimension=2)))
    QApplication.processEvents()
    assert "is a 2D scene" in editor.window.log.toPlainText() and len(editor.session.scenes.all) == 1
