"""Backgrounds, polygons, regions and camera limits, made by mouse in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QToolButton

from diorama.panels.dialogs.region import RegionDialog
from diorama.runtime.render.frame import game_frame
from tests.support.art import layer, save_atlas, save_quarters, square
from tests.support.editor_driver import LEFT, drag, dragging, grab_unsmoothed, mouse, wireframe_pixels
from tests.support.scenes import node, scene, write

SHIFT = Qt.KeyboardModifier.ShiftModifier
BLUE = (0, 0, 1)


@pytest.fixture
def open_level(editor, tmp_path):
    def start(*nodes):
        save_atlas(tmp_path / "atlas.png")
        save_quarters(tmp_path / "quarters.png")
        editor.window.files.open_path(write(tmp_path / "a.scene.json", scene(*nodes, dimension=2)))
        editor.wait_for_assets()

    return start


def pixel_of(editor, point):
    return editor.viewport.view.project(np.array([*point, 0.0]))


def pick_from_asset_menu(editor, name, text):
    dock = editor.window.assets

    def rect():
        return dock.view.visualRect(dock.files.index_of(dock.folder / name))

    editor.qtbot.waitUntil(lambda: rect().isValid())
    dock.view.customContextMenuRequested.emit(rect().center())
    menu = editor.visible_popup(QMenu)
    QTest.mouseClick(
        menu, LEFT, pos=menu.actionGeometry(next(it for it in menu.actions() if it.text() == text)).center()
    )


def click_row_button(editor, name, tooltip):
    QTest.mouseClick(next(it for it in editor.row(name).findChildren(QToolButton) if tooltip in it.toolTip()), LEFT)


def click_sheet(dialog, point, **options):
    for kind in ("ButtonPress", "ButtonRelease"):
        mouse(dialog.canvas, kind, dialog.canvas.pixel_of(np.array(point)), **options)


def test_a_background_from_an_image_fills_the_view_and_lags_behind_a_pan(editor, open_level):
    open_level(node("Floor", "ColorRect2D", size=[600, 10], position=[0, 100]))
    pick_from_asset_menu(editor, "atlas.png", "Add as a Parallax Background")
    editor.edited_scene.selection.set([])
    before = wireframe_pixels(grab_unsmoothed(editor.viewport), BLUE)
    assert np.ptp(before[:, 0]) > 0.8 * editor.viewport.width()
    drag(editor.viewport, (300, 200), (350, 230), Qt.MouseButton.MiddleButton)
    after = set(map(tuple, wireframe_pixels(grab_unsmoothed(editor.viewport), BLUE)))
    assert np.mean([tuple(it) in after for it in np.add(before, (10, 30))]) > 0.9
    editor.run("Preview Parallax")
    assert len(wireframe_pixels(grab_unsmoothed(editor.viewport), BLUE)) < len(before) / 4


def test_the_repeat_button_measures_the_layer(editor, open_level):
    open_level(layer(node("Sprite", "Sprite2D", texture="atlas.png")))
    editor.select("Layer")
    click_row_button(editor, "repeatSize", "Repeat at")
    editor.pick_from_menu("Repeat Both Ways")
    assert editor.node("Layer").repeat_size == (64, 32)


def test_a_polygon_is_drawn_filled_reshaped_and_stood_on(editor, open_level):
    ball = node("Ball", "RigidBody2D", position=[0, -120], collider={"shape": "circle", "radius": 10})
    open_level(layer(square(side=400, color="black"), scrollOffset=[33, 0]), ball)
    editor.select("Layer")
    editor.viewport.setFocus()
    editor.press("Shift+O")
    for corner in [(-100, 0), (100, 0), (100, 90), (-100, 90), (-100, 0)]:
        editor.click(pixel_of(editor, corner))
    polygon = editor.node("Ground/Polygon")
    pick_from_asset_menu(editor, "quarters.png", "Fill the Selected Polygon with This")
    editor.wait_for_assets()
    assert polygon.color == "#ffffff" and len(wireframe_pixels(grab_unsmoothed(editor.viewport), BLUE)) > 500
    drag(editor.viewport, editor.handle("edge 0"), pixel_of(editor, (0, 40)))
    assert np.add(polygon.points[1], polygon.parent.position).tolist() == [0, 40]
    editor.activate()
    editor.play_paused()
    editor.step(90)
    assert editor.node("Ball").position == pytest.approx((0, 40 - 10 * 1.16**0.5), abs=1.5)


def test_a_region_is_previewed_while_it_is_picked_and_makes_one_undo_step(editor, open_level):
    open_level(node("Sprite", "Sprite2D", texture="atlas.png"))
    editor.select("Sprite")
    sprite = editor.node("Sprite")
    click_row_button(editor, "region", "Pick it")
    dialog = editor.visible_popup(RegionDialog)
    click_sheet(dialog, (50, 12))  # in the crook of the L
    assert sprite.region == (40, 8, 20, 20)
    click_sheet(dialog, (5, 7), modifiers=SHIFT)
    assert sprite.region == (4, 6, 56, 22)
    drag(dialog.canvas, *dialog.canvas.pixel_of(np.array([(60, 15), (50, 15)])))
    assert sprite.region == (4, 6, 46, 22)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert (sprite.region, editor.history.count()) == ((), 0)

    click_row_button(editor, "region", "Pick it")
    dialog = editor.visible_popup(RegionDialog)
    dialog.snaps.click()
    drag(dialog.canvas, *dialog.canvas.pixel_of(np.array([(20, 20), (40, 25)])))
    mouse(dialog.canvas, "ButtonDblClick", dialog.canvas.pixel_of(np.array([30, 24])))
    assert (sprite.region, editor.history.count(), dialog.isVisible()) == ((16, 16, 32, 16), 1, False)


def test_a_region_that_is_placed_from_the_assets_gets_a_collider_of_its_size(editor, open_level, tmp_path):
    (tmp_path / "bad.png").write_text("no image")
    open_level()
    pick_from_asset_menu(editor, "atlas.png", "Place a Region of It…")
    dialog = editor.visible_popup(RegionDialog)
    click_sheet(dialog, (5, 7))
    dialog.accept()
    assert editor.node("Atlas/Sprite").region == (4, 6, 24, 16) and editor.history.count() == 1
    assert tuple(editor.node("Atlas").collider["size"]) == (24, 16)
    with editor.qtbot.waitSignal(editor.session.messages.warned) as warning:
        pick_from_asset_menu(editor, "bad.png", "Place a Region of It…")
    assert warning.args[0].startswith("bad.png can't be shown.")


def test_a_limit_that_is_dragged_out_of_the_cameras_frame_stops_the_camera_in_play(editor, open_level):
    open_level(node("Floor", "ColorRect2D", size=[900, 600]), node("Camera", "Camera2D", zoom=4))
    editor.select("Camera")
    mouse(editor.viewport, "Move", editor.handle("limit right"), Qt.MouseButton.NoButton)
    assert editor.viewport.tool_input.readout == "Drag to limit the camera"
    with dragging(editor.viewport, editor.handle("limit right"), pixel_of(editor, (-50, 0))):
        assert editor.viewport.tool_input.readout == "Right -50 px"
    assert editor.node("Camera").limit_x == (-450, -50)
    game = editor.play_paused()
    assert game_frame(game.stage, (800, 600)).view.eye[0] == -150
    editor.press("F8")
    editor.select("Camera")
    QTest.mouseClick(
        next(
            it
            for it in editor.window.inspector.findChildren(QToolButton)
            if it.toolTip() == "Fit to the level" and it.isVisible()
        ),
        LEFT,
    )
    assert editor.node("Camera").limit_x == (-450, 450)
