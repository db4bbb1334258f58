"""The tabs of the tile set editor, used with the mouse and the keyboard."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMenu

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from diorama.editor.tile_sets.document import TileSetDocument
from diorama.panels.tile_sets.window import TileSetWindow
from tests.support.custom_properties import typed
from tests.support.editor_driver import LEFT, NO_MODIFIER, drag
from tests.support.terrain_sheets import BLOB, drag_over_tiles, sheet_pixels, terrain_json, tile_picture, write_tile_set
from tests.support.window import CTRL

SLOPE, PLAIN, TOP = 48, 49, 50


@pytest.fixture
def window(themed, qtbot, tmp_path):
    """Yields the editor of a 47-tile terrain, under which are a slope and two tiles like the terrain's."""
    slope = tile_picture(255) * (np.indices((16, 16)).sum(axis=0) >= 15)[..., None]
    others = np.hstack([slope, tile_picture(255)[::-1], tile_picture(124)[:, ::-1], np.zeros((16, 144, 4), np.uint8)])
    path = write_tile_set(tmp_path, np.vstack([sheet_pixels(BLOB), others]), terrainSets=terrain_json(BLOB))
    session = Session(EditedScene.new(2))
    window = TileSetWindow(None, TileSetDocument(path), session.play_mode)
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    session.assets.close()


def saved(window):
    return json.loads(window.document.path.read_text("utf-8"))


def click(widget):
    QTest.mouseClick(widget, LEFT)


def enter(field, text):
    click(field)
    field.selectAll()
    QTest.keyClicks(field, text + "\r")


def pick(button, text):
    button.click()
    menu = next(it for it in reversed(button.window().findChildren(QMenu)) if it.isVisible())
    next(it for it in menu.actions() if it.text() == text).trigger()
    menu.close()


def test_presets_and_tracing_are_saved_and_undone(window):
    before, page = window.document.path.read_bytes(), window.collision
    drag_over_tiles(window.sheet, PLAIN, TOP)
    click(page.presets["Top half"])
    click(page.kinds["oneWay"])
    drag_over_tiles(window.sheet, SLOPE)
    click(page.trace)
    plank = {"shapes": [[[0, 0], [16, 0], [16, 8], [0, 8]]], "collision": "oneWay"}
    assert saved(window)["tiles"]["49"] == saved(window)["tiles"]["50"] == plank
    assert sorted(saved(window)["tiles"]["48"]["shapes"][0]) == [[0, 16], [16, 0], [16, 16]]
    for _ in range(3):
        QTest.keyClick(window.sheet, Qt.Key.Key_Z, CTRL)
    assert window.document.path.read_bytes() == before
    QTest.keyClick(window.sheet, Qt.Key.Key_Y, CTRL)
    assert window.document.undo_label == "Set Shape"


def test_a_shape_is_drawn_and_changed_but_may_not_cross_itself(window):
    canvas = window.collision.shape_editor

    def move(start, end, button=LEFT):
        drag(canvas, *(canvas.to_view.map(QPointF(*it)).toTuple() for it in (start, end)), button)
        return saved(window).get("tiles", {}).get("49")

    drag_over_tiles(window.sheet, PLAIN)
    click(window.collision.draw)
    for corner in ((2, 14), (8, 2), (14, 14), (2, 14)):
        move(corner, corner)
    assert move((8, 14), (8, 16)) == {"shapes": [[[2, 14], [8, 2], [14, 14], [8, 16]]]}
    assert move((8, 16), (15, 2)) == {"shapes": [[[2, 14], [8, 2], [14, 14], [8, 16]]]}
    assert "cross" in window.statusBar().currentMessage()
    assert move((8, 9), (8, 9), Qt.MouseButton.RightButton) == {"collision": "none"}


def test_tags_and_properties_go_to_every_selected_tile_and_keep_the_others(window):
    page = window.tile_data
    window.show_page(page)

    def add_property(name, text):
        pick(page.properties.list.add_button, "Number")
        enter(page.properties.list.new_name, name)
        enter(page.properties.list.rows[name].editors[0].findChild(QLineEdit), text)

    drag_over_tiles(window.sheet, SLOPE)
    add_property("grip", "2")
    drag_over_tiles(window.sheet, TOP, modifiers=CTRL)
    assert not page.properties.list.rows
    click(page.tags["spikes"])
    enter(page.new_tag, "<ice>")
    add_property("damage", "5")
    tagged, damage = {"collision": "none", "tags": ["spikes", "<ice>"]}, {"damage": typed("number", 5)}
    assert saved(window)["tiles"] == {
        "48": tagged | {"customProperties": {"grip": typed("number", 2)} | damage},
        "50": tagged | {"customProperties": damage},
    }
    page.properties.list.rows["damage"].reset.click()
    assert saved(window)["tiles"]["50"] == tagged and list(window.document.tile_set[SLOPE].custom_properties) == [
        "grip"
    ]


def test_frames_come_from_the_selection_or_are_picked_and_the_preview_plays(window, qtbot):
    page = window.animation
    window.show_page(page)
    drag_over_tiles(window.sheet, PLAIN, TOP)
    click(page.use_selection)
    enter(page.seconds, "0.05")
    click(page.pick)
    drag_over_tiles(window.sheet, 3)
    QTest.mouseClick(page.frames.viewport(), LEFT, pos=page.frames.visualItemRect(page.frames.item(2)).center())
    click(page.earlier)
    assert saved(window)["tiles"] == {"49": {"animation": [{"tile": it, "seconds": 0.05} for it in (PLAIN, 3, TOP)]}}
    qtbot.waitUntil(lambda: page.preview.shown_frame != PLAIN)


def test_variants_take_the_marks_of_the_tiles_that_they_are_like(window):
    page = window.terrain
    window.show_page(page)
    drag_over_tiles(window.sheet, PLAIN, 51)
    click(page.add_variants)
    marks = saved(window)["terrainSets"][0]["tiles"]
    assert (marks["49"], marks["50"], "51" in marks) == ([1] * 8, [0, 0, 1, 1, 1, 1, 1, 0], False)
    assert PLAIN + 1 in page.preview.cells
    drag_over_tiles(window.sheet, PLAIN)
    enter(page.probability, "0")
    assert PLAIN + 1 not in page.preview.cells


def test_corners_are_painted_and_erased_by_hand(window):
    page, area = window.terrain, window.sheet.tile_rect(PLAIN).adjusted(4, 4, -4, -4)
    window.show_page(page)
    pick(page.add_set, "Match corners")
    click(page.paint)
    for start, end, button, keys, expected in (
        (area.topLeft(), area.topRight(), LEFT, NO_MODIFIER, [0, 1, 0, 0, 0, 0, 0, 1]),
        (area.topLeft(), area.topLeft(), LEFT, CTRL, [0, 1] * 4),
        (area.topRight(), area.bottomRight(), Qt.MouseButton.RightButton, NO_MODIFIER, [0, 0, 0, 0, 0, 1, 0, 1]),
    ):
        drag(window.sheet, start.toTuple(), end.toTuple(), button, keys)
        assert saved(window)["terrainSets"][1]["tiles"] == {"49": expected}
    for button in (page.remove_terrain, page.remove_set, page.remove_set):
        click(button)
    assert "terrainSets" not in saved(window) and not page.paint.isVisible() and window.sheet.tool is None


def test_a_larger_tile_size_drops_the_selected_tiles_that_are_gone(window):
    drag_over_tiles(window.sheet, TOP)
    window.show_page(window.settings)
    enter(window.settings.tile_size[0], "32")
    assert (saved(window)["tileSize"], window.sheet.selection) == ([32, 16], [])
    for index in range(window.tabs.count()):
        window.tabs.setCurrentIndex(index)
        window.repaint()
    assert "of 47 arrangements" in window.terrain.coverage.text()
