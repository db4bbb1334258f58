"""The keys, the palette and the list of maps, while tiles are painted in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSplitterHandle

from diorama.runtime.nodes.tiles.cells import FLIP_Y, SWAP_AXES
from tests.support.editor_driver import LEFT, drag, grab_unsmoothed, pixels
from tests.support.scenes import scene, write
from tests.support.tile_painting import cell, drag_cells, hover, previewed_count, start_painting
from tests.support.tiles import tiles
from tests.support.window import CTRL, SHIFT, viewport_pixel


@pytest.fixture
def maps(editor):
    back = start_painting(editor, tiles([[1, 2, 3]]), tiles([[8]], position=[0, 128]) | {"name": "Front"})
    return back, editor.node("Front")


@pytest.fixture
def chooser(editor):
    return editor.window.viewport_dock.palette_panel.tiles


def choose(chooser, first, last):
    drag(chooser.viewport(), *(chooser.cell_rect(*it).center().toTuple() for it in (first, last)))


def open_with_sheet(editor, folder, sheet, *others):
    sheet.save(folder / "sheet.png")
    ground = tiles([[1]], texture="sheet.png", tileSize=[16, 16], scale=[2, 2])
    editor.window.files.open_path(write(folder / "a.json", scene(ground, *others, dimension=2)))
    editor.wait_for_assets()
    editor.select("Tiles")
    editor.press("Shift+1")
    return editor.node("Tiles")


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


def test_the_palette_fits_a_wide_sheet_zooms_and_offers_tiles_past_it(editor, chooser, tmp_path):
    Image.new("RGB", (24 * 16, 32), "red").save(tmp_path / "sheet.png")
    tile_set = {"format": 1, "type": "tileSet", "tileSize": [16, 16], "texture": "sheet.png"}
    write(tmp_path / "a.tileset.json", tile_set | {"tiles": {"90": {"color": "#00ff00", "tags": ["goo"]}}})
    editor.window.files.open_path(
        write(tmp_path / "a.json", scene(tiles([[1]], tileSet="a.tileset.json"), dimension=2))
    )
    editor.wait_for_assets()
    editor.select("Tiles")
    editor.press("Shift+1")
    canvas = chooser.viewport()

    def middle(column, row):
        return chooser.cell_rect(column, row).center().toPoint()

    assert canvas.rect().contains(chooser.cell_rect(23, 0).toRect())
    assert canvas.grab().toImage().pixelColor(middle(0, 2)).name() == "#00ff00"
    QTest.mouseClick(canvas, LEFT, pos=middle(1, 1))
    QTest.mouseClick(canvas, LEFT, CTRL, middle(0, 2))
    assert np.array_equal(editor.session.toolbox.current.stamp_for(editor.node("Tiles")).values, [[0, 26], [91, 0]])
    before = chooser.cell_rect(20, 0).center()
    wheel = QWheelEvent(
        before,
        QPointF(),
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas, wheel)
    assert chooser.cell_rect(20, 0).center().x() == pytest.approx(before.x(), abs=1) and chooser.tile_pixels > 20


def test_dragging_the_palette_s_edge_enlarges_its_tiles_and_leaves_the_view(editor, chooser, tmp_path):
    open_with_sheet(editor, tmp_path, Image.new("RGB", (24 * 16, 32), "red"))
    editor.viewport.grabFramebuffer()
    width, place = chooser.tile_pixels, cell(editor, 0, 0)
    handle = editor.window.viewport_dock.findChildren(QSplitterHandle)[-1]
    QTest.mousePress(handle, LEFT, pos=QPoint(2, 50))
    QTest.mouseMove(handle, QPoint(-94, 50))
    QTest.mouseRelease(handle, LEFT, pos=QPoint(2, 50))
    editor.qtbot.waitUntil(lambda: chooser.tile_pixels == pytest.approx(width + 4, abs=0.2))
    assert cell(editor, 0, 0) == pytest.approx(place)


def test_blank_cells_of_a_sheet_are_gaps_and_each_sheet_keeps_its_stamp(editor, chooser, tmp_path):
    sheet = Image.new("RGBA", (48, 16), "red")
    sheet.paste((0, 0, 0, 0), (16, 0, 32, 16))
    ground = open_with_sheet(editor, tmp_path, sheet, tiles([[8]]) | {"name": "Plain"})
    choose(chooser, (0, 0), (2, 0))
    editor.press("Ctrl+PgUp")
    choose(chooser, (1, 0), (1, 0))
    editor.press("Ctrl+PgDown")
    editor.click(cell(editor, 1, 0))
    assert ground.layout.values.tolist() == [[1, 0, 3]]
    choose(chooser, (1, 0), (1, 0))
    editor.click(cell(editor, 1, 0))
    assert ground.layout.values.tolist() == [[1, 2, 3]]


def test_the_preview_shows_what_a_click_would_paint_fill_or_erase(editor, maps, chooser):
    choose(chooser, (4, 0), (4, 0))
    hover(editor, 1, 1)
    x, y = cell(editor, 1, 1).astype(int)
    red, _, blue = pixels(editor.viewport.grab().toImage())[y, x]
    assert blue > red + 60 and editor.history.count() == 0
    editor.press("Shift+2")
    drag_cells(editor, (0, 0), (2, 1))
    choose(chooser, (0, 0), (0, 0))
    editor.press("Shift+3")
    for place, keys, count in (((1, 1), {}, 6), ((1, 1), {"modifiers": SHIFT}, 6), ((4, 0), {}, 1)):
        hover(editor, *place, **keys)
        assert previewed_count(editor) == count
    editor.press("Shift+1")
    drag_cells(editor, (4, 0), (1, 1), Qt.MouseButton.MiddleButton)
    assert editor.viewport.tool_input.pointer.pixel == pytest.approx(cell(editor, 4, 0))


def test_random_mode_scatters_the_chosen_tiles_along_a_line(editor, maps, chooser):
    choose(chooser, (4, 0), (5, 0))
    for keys in ("L", "D"):
        editor.press(keys)
    drag_cells(editor, (0, 0), (19, 0))
    (row,) = maps[0].layout.values.tolist()
    assert len(row) == 20 and set(row) == {5, 6} and row != [5, 6] * 10


def test_picking_an_empty_cell_gives_the_eraser_and_a_tile_the_brush(editor, maps):
    for picked, values in (((0, 1), [[1, 0, 3]]), ((2, 0), [[1, 3, 3]])):
        editor.click(cell(editor, *picked), button=Qt.MouseButton.RightButton)
        editor.click(cell(editor, 1, 0))
        assert maps[0].layout.values.tolist() == values


def test_other_maps_are_dimmed_only_while_one_is_painted(editor):
    start_painting(editor, tiles([[4]]), tiles([[0, 4]]) | {"name": "Front"})
    columns, rows = np.array([cell(editor, 0, 0), cell(editor, 1, 0)]).astype(int).T
    for keys, is_bright in (("Shift+H", [True, False]), ("Ctrl+PgUp", [False, True]), ("Q", [True, True])):
        editor.press(keys)
        assert (grab_unsmoothed(editor.viewport)[rows, columns, 0] > 150).tolist() == is_bright


def test_the_grid_is_drawn_on_the_edges_of_the_map_s_cells(editor):
    start_painting(editor, tiles([[1]], tileSize=[24, 24], position=[5, 0]))
    left, y = viewport_pixel(editor, (35, 12)).astype(int)
    right = int(viewport_pixel(editor, (90, 12))[0])
    row = grab_unsmoothed(editor.viewport)[y, left:right].sum(axis=1)
    lines = np.flatnonzero(np.diff(row) > 20) + left + 1
    assert lines == pytest.approx([viewport_pixel(editor, (x, 0))[0] for x in (53, 77)], abs=1.5)


def test_a_double_click_in_the_list_of_maps_renames_one(editor, maps):
    listed = editor.window.viewport_dock.palette_panel.maps
    QTest.mouseDClick(listed.viewport(), LEFT, pos=listed.visualRect(listed.model().index(0, 0)).center())
    editor.type("Trees")
    editor.press("Return")
    assert editor.node("Trees") and editor.node("Front") is None
    QTest.mouseClick(editor.window.windowHandle(), LEFT, pos=listed.mapTo(editor.window, QPoint(40, 10)))
    assert editor.viewport.hasFocus()


def test_the_brush_bar_gives_up_labels_to_keep_every_option_in_sight(editor, maps):
    bar = editor.window.viewport_dock.brush_bar
    editor.window.resize(1200, 800)
    for keys in ("Shift+1", "Shift+5"):
        editor.press(keys)
        editor.qtbot.waitUntil(lambda: all(bar.widgetForAction(it).isVisible() for it in bar.actions()))
        styles = [bar.widgetForAction(bar.actions()[it]).toolButtonStyle() for it in (0, 6)]
        assert styles == [Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly]
