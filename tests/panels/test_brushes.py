"""Brushes, the palette and the Tiled import, in the real window."""

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES
from runtime.scene.grids import Grid
from tests.support.driver import LEFT, drag, sharp_picture
from tests.support.scenes import node, scene, write


def test_tiles_are_chosen_marked_and_painted_by_mouse(editor):
    editor.press("Ctrl+Shift+N")
    stage = editor.window.stage
    editor.add("TileMap2D")
    assert stage.brush_bar.isVisible() and not stage.palette_panel.isVisible()
    editor.press("Shift+1")
    cells, tiles = stage.palette_panel.cells, editor.node("TileMap2D")
    assert cells.isVisible()
    QTest.mouseClick(cells, LEFT, pos=cells.area_of(4, 0).center())
    QTest.mouseClick(cells, Qt.MouseButton.RightButton, pos=cells.area_of(4, 0).center())
    drag(editor.viewport, *editor.viewport.view.project(np.array([[16.0, 80, 0], [112, 80, 0]])))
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
    middle, before = np.divide(editor.viewport.view_size, 2), sharp_picture(editor.viewport)
    drag(editor.viewport, middle, np.add(middle, (60, 0)))
    assert editor.node("Land/Terrain").sculpt and editor.history.undoText() == "Raise Terrain"
    assert (sharp_picture(editor.viewport) != before).any()


def test_a_heightmap_is_imported_from_the_bar_of_the_body_that_was_just_added(editor, tmp_path):
    Image.new("L", (4, 4), 255).save(tmp_path / "high.png")
    editor.add("Terrain")
    with editor.answering(tmp_path / "high.png"):
        editor.window.stage.brush_bar.buttons["Import Heightmap"].trigger()
    terrain = editor.node("Land/Terrain")
    assert np.allclose(terrain.ground.heights, terrain.max_height, atol=0.01)


def test_the_inspector_counts_rows_as_rows(editor):
    editor.show(scene(node("Cubes", "VoxelGrid3D", voxels=[[0, 0, 0, 1], [1, 0, 0, 1]])))
    editor.select("Cubes")
    assert editor.row("voxels").editor.findChild(QLabel).text() == "2 rows"


def test_a_tiled_map_is_imported_from_the_menu_and_what_is_left_out_is_told(editor, tmp_path):
    (tmp_path / "cave.tmx").write_text(
        '<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" renderorder="right-down" width="1"'
        ' height="1" tilewidth="16" tileheight="16" nextlayerid="2" nextobjectid="2" backgroundcolor="#102030"'
        ' infinite="0">'
        '<objectgroup id="1" name="Walls"><object id="1" name="Ledge" x="0" y="0" width="32" height="8"/>'
        "</objectgroup></map>"
    )
    editor.window.files.new(2)
    with editor.answering(tmp_path / "cave.tmx", "Ok") as texts:
        editor.window.commands["import_tiled"].trigger()
    assert editor.node("cave/Walls/Ledge").collider["size"] == (32, 8) and "background colour" in texts[0]


def test_flipped_tiles_are_drawn_as_tiled_draws_them(editor, tmp_path):
    colors = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
    Image.fromarray(colors.repeat(16, axis=0).repeat(16, axis=1)).save(tmp_path / "tile.png")
    cells = str(Grid.of(1 + np.array([[0, FLIP_X, FLIP_Y, SWAP_AXES + FLIP_X]])))
    tiles = node("Tiles", "TileMap2D", texture="tile.png", cells=cells, solid=False)
    editor.window.files.open_path(write(tmp_path / "a.scene.json", scene(tiles, dimension=2)))
    editor.settle_assets()
    x, y = editor.viewport.view.project(np.array([[8.0 + 32 * index, 8, 0] for index in range(4)])).astype(int).T
    assert sharp_picture(editor.viewport)[y, x].tolist() == colors[[0, 0, 1, 1], [0, 1, 0, 0]].tolist()
