"""Moving the viewport's camera."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSizeF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.panels.widgets.zoom_view import ZoomView
from tests.support.editor_driver import LEFT, drag, grab_unsmoothed, mouse, wireframe_pixels, xdotool
from tests.support.window import viewport_pixel

MIDDLE, RIGHT = Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton


@pytest.mark.parametrize(
    ("button", "modifiers", "turns"),
    [(MIDDLE, Qt.NoModifier, True), (Qt.LeftButton, Qt.AltModifier, True), (MIDDLE, Qt.ShiftModifier, False)],
)
def test_orbit_and_pan(editor, button, modifiers, turns):
    camera = editor.viewport.camera.free
    target, yaw = camera.target, camera.yaw
    drag(editor.viewport, (300, 300), (380, 300), button, modifiers)
    assert (camera.yaw != yaw, np.allclose(camera.target, target)) == (turns, turns)
    assert editor.edited_scene.selection.keys == ()


def scroll_with_two_fingers(viewport, pixels, modifiers=Qt.NoModifier):
    place = QPointF(300, 300)
    for phase, moved in ((Qt.ScrollBegin, QPoint()), (Qt.ScrollUpdate, pixels), (Qt.ScrollEnd, QPoint())):
        event = QWheelEvent(place, place, moved, moved * 2, Qt.NoButton, modifiers, phase, False)
        QApplication.sendEvent(viewport, event)


def test_a_trackpad_orbits_pans_and_zooms(editor):
    camera = editor.viewport.camera.free

    def changed_by(action, *arguments):
        before = {name: np.copy(getattr(camera, name)) for name in ("yaw", "target", "distance")}
        action(editor.viewport, *arguments)
        return {name for name, value in before.items() if not np.allclose(getattr(camera, name), value)}

    assert changed_by(scroll_with_two_fingers, QPoint(40, 0)) == {"yaw"}
    assert changed_by(scroll_with_two_fingers, QPoint(40, 0), Qt.ShiftModifier) == {"target"}
    assert changed_by(scroll_with_two_fingers, QPoint(0, 40), Qt.ControlModifier) == {"target", "distance"}

    editor.press("Ctrl+Shift+N")
    start, zoom = editor.on_screen("Player"), editor.viewport.camera.free.magnification
    scroll_with_two_fingers(editor.viewport, QPoint(40, 30))
    place, device = QPointF(*editor.on_screen("Player")), QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, place, place, place, 0.1, QPointF())
    QApplication.sendEvent(editor.viewport, pinch)
    assert editor.on_screen("Player") == pytest.approx(start + np.array([40, 30]))
    assert editor.viewport.camera.free.magnification / zoom == pytest.approx(1.1, abs=0.01)


def test_in_2d_space_drags_the_view_and_the_wheel_zooms_on_the_cursor(editor):
    editor.press("Ctrl+Shift+N")
    start = editor.on_screen("Player")
    QTest.keyPress(editor.viewport, Qt.Key.Key_Space)
    drag(editor.viewport, start, start + np.array([40, 30]))
    QTest.keyRelease(editor.viewport, Qt.Key.Key_Space)
    place, zoom = QPointF(*editor.on_screen("Player")), editor.viewport.camera.free.magnification
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(editor.viewport, wheel)
    assert editor.on_screen("Player") == pytest.approx(start + np.array([40, 30]))
    assert (editor.viewport.camera.free.magnification > zoom, editor.history.count()) == (True, 0)


def test_flying_takes_w_and_e_from_the_tools(editor, qtbot):
    camera, tool = editor.viewport.camera.free, editor.session.toolbox.current
    height = camera.eye[1]
    mouse(editor.viewport, "ButtonPress", (300, 300), RIGHT)
    xdotool("keydown", "e")
    try:
        qtbot.waitUntil(lambda: bool(camera.eye[1] > height + 0.5))
    finally:
        xdotool("keyup", "e")
        mouse(editor.viewport, "ButtonRelease", (300, 300), RIGHT)
    assert editor.session.toolbox.current is tool


def test_f_frames_the_selection(editor):
    editor.select("Sun")
    editor.press("F")
    assert editor.on_screen("Sun") == pytest.approx(np.divide(editor.viewport.view_size, 2))


def test_the_axis_widget_and_keys_give_orthographic_views_that_pick_and_end_with_an_orbit(editor):
    axes = editor.viewport.camera.axes
    QTest.mouseClick(axes, LEFT, pos=QPoint(*axes.knobs()["Top"].astype(int).tolist()))
    assert editor.viewport.view.is_orthographic and editor.viewport.view.forward == pytest.approx([0, -1, 0])
    editor.press("3")
    assert editor.viewport.view.forward == pytest.approx([-1, 0, 0])
    outline = wireframe_pixels(grab_unsmoothed(editor.viewport), "static")
    assert [*outline.min(axis=0), *outline.max(axis=0)] == pytest.approx(
        [*viewport_pixel(editor, (0, 0, 8)), *viewport_pixel(editor, (0, -0.5, -8))], abs=2
    )
    editor.click(editor.on_screen("Player"))
    assert editor.edited_scene.selection.primary.name == "Player"
    drag(axes, (40, 40), (70, 40))
    assert not editor.viewport.view.is_orthographic
    editor.press("5")
    drag(axes, (40, 40), (70, 40))
    assert editor.viewport.view.is_orthographic


def test_looking_through_the_camera_shows_the_games_view_until_the_view_is_moved(editor):
    camera, own = editor.node("Camera"), editor.viewport.view.camera
    editor.press("0")
    assert editor.viewport.view.camera == pytest.approx(camera.world_matrix)
    editor.press("0")
    editor.press("Ctrl+Alt+M")
    assert camera.world_matrix == pytest.approx(own, abs=1e-3)
    editor.press("0")
    drag(editor.viewport, (300, 300), (330, 300), Qt.MouseButton.MiddleButton)
    assert editor.viewport.camera.previewed is None and camera.world_matrix == pytest.approx(own, abs=1e-3)


def test_a_trackpad_pans_and_zooms_a_sheet(qtbot):
    qtbot.addWidget(sheet := ZoomView())
    sheet.resize(400, 400)
    sheet.set_content_size(QSizeF(100, 100))
    place, zoom = QPointF(200, 200), sheet.zoom
    under = sheet.to_content(place)
    scroll_with_two_fingers(sheet, QPoint(40, 30))
    drag(sheet, (100, 100), (110, 105), modifiers=Qt.AltModifier)
    place += QPointF(50, 35)
    assert (sheet.to_content(place), sheet.zoom) == (under, zoom)
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        sheet, QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, place, place, place, 0.1, QPointF())
    )
    assert sheet.zoom > zoom and (sheet.to_content(place) - under).manhattanLength() < 0.5
