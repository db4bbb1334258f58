"""Making and painting a grid map in the window, and holding a sculpt brush."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from diorama.editor.edited_scene import EditedScene
from diorama.panels.assets.paint_actions import add_paint_actions
from diorama.runtime.nodes.scatter import model_copies
from tests.support.editor_driver import LEFT, mouse
from tests.support.model_kits import grid_map, kit_scene
from tests.support.scenes import node, scene


def test_a_folder_becomes_a_grid_map_that_is_painted_turned_and_picked_from(editor, tmp_path):
    editor.session.scenes.replace_tab(EditedScene.open(kit_scene(tmp_path)))
    menu = QMenu()
    add_paint_actions(menu, editor.session, [tmp_path / "kit"], editor.window.assets.edit_requested.emit)
    menu.actions()[0].trigger()
    grid, models = editor.node("Kit"), editor.window.viewport_dock.palette_panel.models.list
    assert grid.cell_size == (2, 1, 2) and models.isVisible() and models.count() == 3

    def pixel(*point):
        QApplication.processEvents()
        return editor.viewport.view.project(np.array(point, float))

    def choose(row):
        QTest.mouseClick(models.viewport(), LEFT, pos=models.visualItemRect(models.item(row)).center())

    place = pixel(0.3, 1, 0.3)
    choose(1)
    mouse(editor.viewport, "Move", place, Qt.MouseButton.NoButton)
    for key in ("Z", "PgUp", "Ctrl+PgUp", "PgDown"):
        editor.press(key)
    (preview,) = grid.visuals()
    assert preview.opacity < 1 and editor.window.viewport_dock.brush_bar.editors["floor"].value == 1
    editor.click(place)
    QApplication.sendEvent(editor.viewport, QEvent(QEvent.Type.Leave))
    (painted,) = grid.visuals()
    assert grid.cells == ((0, 1, 0, 1, 3),) and painted.opacity == 1
    assert np.array_equal(painted.instances.matrices, preview.instances.matrices)

    choose(0)
    editor.press("Z")
    editor.click(place, button=Qt.MouseButton.RightButton)
    editor.click(pixel(-0.3, 1, 0.3))
    assert grid.cells == ((-1, 1, 0, 1, 3), (0, 1, 0, 1, 3)) and models.item(1).isSelected()
    editor.press("W")
    assert [it.opacity for it in grid.visuals()] == [1] and not models.isVisible()


def test_a_large_collider_is_built_once_when_the_brush_is_left(editor, tmp_path, monkeypatch):
    monkeypatch.setattr(model_copies, "_MAX_QUICK_TRIANGLES", 30)
    editor.session.scenes.replace_tab(EditedScene.open(kit_scene(tmp_path, grid_map(cells=[[0, 0, 0]]))))
    editor.select("Thing")
    editor.press("Shift+1")
    counts = []
    for x, z in ((-0.1, 0.1), (-0.1, -0.1), (0.1, -0.1)):
        editor.click(editor.viewport.view.project(np.array([x, 0, z])))
        editor.press("Shift+2")
        counts.append(len(editor.edited_scene.physics.shape_of(editor.node("Thing")).shape.triangles))
    editor.press("W")
    assert counts == [24] * 3 and len(editor.edited_scene.physics.shape_of(editor.node("Thing")).shape.triangles) == 48


def test_a_sculpt_brush_goes_on_raising_while_the_mouse_is_still(editor):
    editor.show(scene(node("Land", "Terrain3D", size=[16, 16], theme="flat", resolution=33)))
    editor.select("Land")
    editor.press("Shift+1")
    land = editor.node("Land")
    mouse(editor.viewport, "ButtonPress", editor.on_screen("Land"))
    after_press = land.shown_height_map.heights.max()
    editor.qtbot.waitUntil(lambda: bool(land.shown_height_map.heights.max() > after_press + 0.1))
    mouse(editor.viewport, "ButtonRelease", editor.on_screen("Land"))
    assert land.height_map.heights.max() > after_press + 0.09 and editor.history.count() == 1
