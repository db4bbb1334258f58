"""Brushes and the tile palette, in the real window."""

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.editor_driver import LEFT, drag, grab_unsmoothed


def test_tiles_are_chosen_marked_and_painted_by_mouse(editor):
    editor.press("Ctrl+Shift+N")
    stage = editor.window.viewport_dock
    editor.add("TileMap2D")
    assert stage.brush_bar.isVisible() and not stage.palette_panel.isVisible()
    editor.press("Shift+1")
    cells, tiles = stage.palette_panel.tiles, editor.node("TileMap2D")
    assert cells.isVisible()
    QTest.mouseClick(cells.viewport(), LEFT, pos=cells.cell_rect(4, 0).center().toPoint())
    QTest.mouseClick(cells.viewport(), Qt.MouseButton.RightButton, pos=cells.cell_rect(4, 0).center().toPoint())
    corner = np.array([*tiles.layout.corner, 0]) * 32
    drag(editor.viewport, *editor.viewport.view.project(np.array([[16.0, 80, 0], [112, 80, 0]]) + corner))
    assert tiles.layout.values[2].tolist() == [5, 5, 5, 5, 0, 0] and tiles.one_way_tiles == (4,)
    editor.qtbot.waitUntil(lambda: editor.field("oneWayTiles").text() == "4")
    editor.enter("openTiles", "1, 2")
    assert tiles.open_tiles == (1, 2)
    editor.select("Ground")
    assert not stage.brush_bar.isVisible() and not cells.isVisible()


def test_terrain_from_the_add_menu_is_sculpted_by_mouse(editor):
    editor.add("Terrain")
    editor.press("F")
    editor.press("Shift+1")
    middle, before = np.divide(editor.viewport.view_size, 2), grab_unsmoothed(editor.viewport)
    drag(editor.viewport, middle, np.add(middle, (60, 0)))
    assert editor.node("Land/Terrain").sculpt and editor.history.undoText() == "Raise Terrain"
    assert (grab_unsmoothed(editor.viewport) != before).any()


def test_a_heightmap_is_imported_from_the_bar_of_the_body_that_was_just_added(editor, tmp_path):
    Image.new("L", (4, 4), 255).save(tmp_path / "high.png")
    editor.add("Terrain")
    with editor.answering_dialogs(tmp_path / "high.png"):
        editor.window.viewport_dock.brush_bar.buttons["Import Heightmap"].trigger()
    terrain = editor.node("Land/Terrain")
    assert np.allclose(terrain.height_map.heights, terrain.max_height, atol=0.01)
