"""The keys, the palette and the list of maps, while tiles are painted in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from diorama.runtime.nodes.tiles.cells import FLIP_Y, SWAP_AXES
from tests.support.editor_driver import LEFT, drag
from tests.support.scenes import scene, write
from tests.support.tiles import tiles
from tests.support.window import CTRL, viewport_pixel


@pytest.fixture
def maps(editor):
    editor.show(scene(tiles([[1, 2, 3]]), tiles([[8]], position=[0, 128]) | {"name": "Front"}, dimension=2))
    editor.select("Tiles")
    editor.press("Shift+1")
    return editor.node("Tiles"), editor.node("Front")


def cell(editor, column, row):
    return viewport_pixel(editor, (32 * column + 16, 32 * row + 16))


def test_the_edit_keys_act_on_tiles_and_never_on_the_map(editor, maps):
    back, front = maps
    for keys in ("Del", "Ctrl+X", "Ctrl+D", "Right"):
        editor.press(keys)
    assert editor.history.count() == 0
    editor.press("S")
    drag(editor.viewport, cell(editor, 1, 0), cell(editor, 2, 0))
    for keys in ("Ctrl+D", "Down", "Ctrl+C"):
        editor.press(keys)
    assert back.layout.values.tolist() == [[1, 2, 3, 0, 0], [0, 0, 0, 2, 3]] and back.position == (0, 0)
    editor.press("Del")
    editor.press("Ctrl+PgUp")
    editor.press("Ctrl+V")
    editor.click(cell(editor, 1, 4))
    assert (back.layout.values.tolist(), front.layout.values.tolist()) == ([[1, 2, 3]], [[8, 2, 3]])
    editor.press("Ctrl+A")
    editor.press("Esc")
    editor.press("Del")
    assert front.layout.count == 3 and editor.edited_scene.selection.nodes == [front]
    editor.press("W")
    editor.press("Del")
    assert editor.node("Front") is None


def test_the_right_button_picks_and_the_keys_turn_the_stamp(editor, maps):
    editor.press("Shift+4")
    drag(editor.viewport, cell(editor, 0, 0), cell(editor, 1, 0), Qt.MouseButton.RightButton)
    for keys in ("Z", "X", "Y"):
        editor.press(keys)
    editor.click(cell(editor, 0, 1))
    assert maps[0].layout.values[1:, 0].tolist() == [2 | SWAP_AXES | FLIP_Y, 1 | SWAP_AXES | FLIP_Y]
    assert not editor.session.view_options.preferences.snaps


def test_the_list_of_maps_switches_hides_and_adds(editor, maps):
    listed = editor.window.viewport_dock.palette_panel.maps
    assert listed.currentItem().text(0) == "Tiles"
    for column in range(2):
        QTest.mouseClick(listed.viewport(), LEFT, pos=listed.visualRect(listed.model().index(0, column)).center())
    assert editor.edited_scene.selection.nodes == [maps[1]] and not maps[1].visible
    editor.window.commands["add_tile_map"].trigger()
    added = editor.node("Front2")
    assert (added.position, added.visible, added.layout.count) == ((0, 128), True, 0)
    assert listed.indexOfTopLevelItem(listed.currentItem()) == 0 and editor.session.toolbox.current_brush


def test_the_palette_fits_a_wide_sheet_zooms_and_offers_tiles_past_it(editor, tmp_path):
    Image.new("RGB", (24 * 16, 32), "red").save(tmp_path / "sheet.png")
    tile_set = {"format": 1, "type": "tileSet", "tileSize": [16, 16], "texture": "sheet.png"}
    write(tmp_path / "a.tileset.json", tile_set | {"tiles": {"90": {"color": "#00ff00", "tags": ["goo"]}}})
    editor.window.files.open_path(
        write(tmp_path / "a.json", scene(tiles([[1]], tileSet="a.tileset.json"), dimension=2))
    )
    editor.wait_for_assets()
    editor.select("Tiles")
    editor.press("Shift+1")
    chooser = editor.window.viewport_dock.palette_panel.tiles
    canvas = chooser.viewport()

    def middle(column, row):
        return chooser.cell_rect(column, row).center().toPoint()

    assert canvas.rect().contains(chooser.cell_rect(23, 0).toRect())
    assert canvas.grab().toImage().pixelColor(middle(0, 2)).name() == "#00ff00"
    QTest.mouseClick(canvas, LEFT, pos=middle(1, 1))
    QTest.mouseClick(canvas, LEFT, CTRL, middle(0, 2))
    assert np.array_equal(editor.session.toolbox.current.stamp.values, [[0, 26], [91, 0]])
    before = chooser.cell_rect(20, 0).center()
    chooser.zoom(4, before)
    assert chooser.cell_rect(20, 0).center().x() == pytest.approx(before.x(), abs=1) and chooser.tile_pixels > 20
