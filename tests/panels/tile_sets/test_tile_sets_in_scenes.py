"""Making a tile set in the real window, and what its edits do to the open maps."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest

from diorama.panels.tile_sets.new_dialog import NewTileSetDialog
from diorama.panels.tile_sets.terrain_dialog import TerrainSetUpDialog
from diorama.panels.tile_sets.window import TileSetWindow
from tests.support.documents import written_props
from tests.support.editor_driver import LEFT, drag
from tests.support.scenes import scene, write
from tests.support.terrain_sheets import BLOB, drag_over_tiles, sheet_pixels
from tests.support.tiles import tiles
from tests.support.window import viewport_pixel


def open_level(editor, path, *nodes):
    Image.fromarray(sheet_pixels(BLOB)).save(path.parent / "ground.png")
    editor.window.files.open_path(write(path, scene(*nodes, dimension=2)))
    editor.wait_for_assets()
    return editor.edited_scene


def test_an_image_becomes_a_terrain_that_the_brush_paints(editor, tmp_path):
    open_level(editor, tmp_path / "level.json")
    editor.window.assets.tile_set_requested.emit(tmp_path / "ground.png")
    editor.visible_popup(NewTileSetDialog).accept()
    window = editor.visible_popup(TileSetWindow)
    window.close()
    editor.activate()
    editor.press("Shift+5")
    editor.window.commands["edit_tile_set"].trigger()
    assert window.page is window.terrain
    QTest.mouseClick(window.terrain.set_up, LEFT)
    editor.visible_popup(TerrainSetUpDialog).accept()
    editor.activate()
    assert editor.window.viewport_dock.palette_panel.entries.currentItem().text() == "Ground"
    drag(editor.viewport, viewport_pixel(editor, (-24, 8)), viewport_pixel(editor, (8, 8)))
    assert editor.node("Ground").layout.values.tolist() == [[38, 39, 40]]


@pytest.mark.long
def test_a_maps_own_sheet_becomes_a_tile_set_whose_edits_reach_every_tab(editor, tmp_path):
    own = tiles([[1, 2, 3]], texture="ground.png", tileSize=[16, 16], openTiles=[1], oneWayTiles=[2])
    first = open_level(editor, tmp_path / "first.json", own)
    editor.select("Tiles")
    before = [editor.node("Tiles").tiles[it].collision for it in range(3)]
    editor.window.commands["convert_to_tile_set"].trigger()
    window = editor.visible_popup(TileSetWindow)
    assert [editor.node("Tiles").tiles[it].collision for it in range(3)] == before == ["solid", "none", "oneWay"]
    assert written_props(first, "Tiles").keys() == {"cells", "tileSet"} and editor.field("tileSize").text() == "16"
    second = open_level(editor, tmp_path / "second.json", tiles([[1]], tileSet="ground.tileset.json"))

    def ground_heights():
        start, down = np.array([8.0, -20, 0]), np.array([0.0, 1, 0])
        return [round(it.physics.cast_ray(start, down, 100).point[1]) for it in (first, second)]

    assert ground_heights() == [0, 0]
    drag_over_tiles(window.sheet, 0)
    QTest.mouseClick(window.collision.presets["Bottom half"], LEFT)
    assert ground_heights() == [8, 8]
    editor.activate()
    game = editor.play_paused()
    window.undo.trigger()
    assert game.tree.find("Tiles").tiles[0].own_shapes and "Restart" in window.notice.text()
    editor.session.play_mode.stop()
    assert ground_heights() == [0, 0]
