import json
import os
import subprocess
import sys

import numpy as np
import pytest
from OpenGL import GL
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from runtime.physics.colliders import WIRE_COLORS
from runtime.render.renderer import SELECTION_COLOR
from tests.support.driver import drag, dragging, mouse, pixels, sharp_picture, wire_pixels, xdotool
from tests.support.scenes import mesh, node, scene

MIDDLE, RIGHT = Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton


def kinds_drawn(canvas):
    picture = sharp_picture(canvas)
    return {kind for kind in WIRE_COLORS if len(wire_pixels(picture, kind)) > 20}


def test_wireframes_are_coloured_by_kind_and_cycle_in_the_editor_and_in_play(editor, space):
    kinds = ["StaticBody", "RigidBody", "CharacterBody", "Area", "Area"]
    bodies = [space.body(f"B{x}", kind, (2 * x, 0), space.box(1, 1), enabled=x < 4) for x, kind in enumerate(kinds)]
    editor.show(space.scene(*bodies, physics={"gravity": space.vector(0, 0)}))
    editor.select("B1")
    for canvas in (editor.viewport, editor.window.game_view):
        for expected in (set(WIRE_COLORS), {"dynamic"}, set()):
            assert kinds_drawn(canvas) == expected
            editor.press("F3")
        editor.press("F5")


def test_the_next_frame_shows_each_add_delete_and_undo(editor):
    for action, has_area in (
        (lambda: editor.add("Trigger"), True),
        (lambda: editor.press("Del"), False),
        (lambda: editor.press("Ctrl+Z"), True),
    ):
        action()
        assert ("area" in kinds_drawn(editor.viewport)) == has_area


def test_a_click_selects_in_the_tree_too_and_highlights(editor):
    def highlighted():
        return (np.abs(sharp_picture(editor.viewport) - np.multiply(SELECTION_COLOR[:3], 255)).max(axis=2) < 8).sum()

    assert highlighted() == 0
    editor.click(editor.on_screen("Player"))
    assert [index.data() for index in editor.window.tree.selectionModel().selectedRows()] == ["Player"]
    assert highlighted() > 50


def test_escape_cancels_a_rotation(editor):
    editor.click(editor.on_screen("Player"))
    editor.press("E")
    before = json.dumps(editor.data)
    with dragging(editor.viewport, editor.handle("Y"), editor.handle("Y") + np.array([60, 10])):
        assert editor.node("Player").rotation[1] != 0
        editor.press("Esc")
        mouse(editor.viewport, "Move", (10, 10))
    assert (json.dumps(editor.data), editor.history.count(), len(editor.workspace.selection.keys)) == (before, 0, 1)


@pytest.mark.parametrize(
    ("button", "modifiers", "turns"),
    [(MIDDLE, Qt.NoModifier, True), (Qt.LeftButton, Qt.AltModifier, True), (MIDDLE, Qt.ShiftModifier, False)],
)
def test_orbit_and_pan(editor, button, modifiers, turns):
    camera = editor.workspace.camera
    target, yaw = camera.target, camera.yaw
    drag(editor.viewport, (300, 300), (380, 300), button, modifiers)
    assert (camera.yaw != yaw, np.allclose(camera.target, target)) == (turns, turns)
    assert editor.workspace.selection.keys == ()


def test_in_2d_space_drags_the_view_and_the_wheel_zooms_on_the_cursor(editor):
    editor.press("Ctrl+Shift+N")
    start = editor.on_screen("Player")
    QTest.keyPress(editor.viewport, Qt.Key.Key_Space)
    drag(editor.viewport, start, start + np.array([40, 30]))
    QTest.keyRelease(editor.viewport, Qt.Key.Key_Space)
    place, zoom = QPointF(*editor.on_screen("Player")), editor.workspace.camera.magnification
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(editor.viewport, wheel)
    assert editor.on_screen("Player") == pytest.approx(start + np.array([40, 30]))
    assert (editor.workspace.camera.magnification > zoom, editor.history.count()) == (True, 0)


def test_flying_takes_w_and_e_from_the_tools(editor, qtbot):
    camera, tool = editor.workspace.camera, editor.session.toolbox.tool
    height = camera.eye[1]
    mouse(editor.viewport, "ButtonPress", (300, 300), RIGHT)
    xdotool("keydown", "e")
    try:
        qtbot.waitUntil(lambda: bool(camera.eye[1] > height + 0.5))
    finally:
        xdotool("keyup", "e")
        mouse(editor.viewport, "ButtonRelease", (300, 300), RIGHT)
    assert editor.session.toolbox.tool is tool


def test_f_frames_the_selection(editor):
    editor.select("Sun")
    editor.press("F")
    assert editor.on_screen("Sun") == pytest.approx(np.divide(editor.viewport.view_size, 2))


def test_an_idle_editor_draws_nothing(editor, qtbot):
    qtbot.wait(700)
    with qtbot.assertNotEmitted(editor.viewport.frameSwapped, wait=400):
        mouse(editor.viewport, "Move", (5, 5), Qt.NoButton)


def test_undocking_and_redocking_gives_the_same_picture(editor, qtbot):
    editor.click(editor.on_screen("Player"))
    editor.viewport.setFixedSize(editor.viewport.size())
    pictures = [sharp_picture(editor.viewport)]
    for floating in (True, False):
        editor.window.commands["float"].trigger()
        qtbot.waitExposed(editor.viewport.window())
        assert editor.window.stage.isFloating() == floating
        pictures.append(sharp_picture(editor.viewport))
        editor.viewport.makeCurrent()
        assert GL.glGetError() == GL.GL_NO_ERROR
    assert pictures[0].std() > 10
    assert all(np.array_equal(picture, pictures[0]) for picture in pictures)


def test_lights_materials_and_shadows_reach_the_picture(editor):
    def centre_of_the_floor(*others):
        floor = mesh("Floor", size=[9, 0.1, 9], material={"color": "#ff8080"}, receiveShadow=True)
        editor.show(scene(floor, node("Eye", "Camera3D", position=[0, 4, 4], rotation=[-45, 0, 0]), *others))
        editor.press("F5")
        picture = pixels(editor.window.game_view.grabFramebuffer())
        return picture[len(picture) // 2, picture.shape[1] // 2].tolist()

    sun = node("Sun", "DirectionalLight3D", position=[0, 9, 0], intensity=2, castShadow=True)
    assert centre_of_the_floor() == [0, 0, 0]
    assert centre_of_the_floor(sun) == pytest.approx([209, 104, 104], abs=6)
    assert centre_of_the_floor(sun, mesh("Roof", position=[0, 3, 0], castShadow=True)) == [0, 0, 0]
    red, green, blue = centre_of_the_floor(node("Lamp", "OmniLight3D", position=[0, 1, 0], color="blue", intensity=3))
    assert (red, green) == (0, 0) and blue > 100


def test_small_things_near_each_corner_are_picked_where_they_are_drawn(editor, space):
    colors = ["#ff0000", "#00ff00", "#0000ff", "#ff00ff"]
    editor.show(space.scene())
    view, (width, height), things = editor.viewport.view, editor.viewport.view_size, []
    for color, corner in zip(
        colors, ((14, 50), (width - 14, 14), (14, height - 14), (width - 14, height - 14)), strict=True
    ):
        point = view.ray(corner).at(10)
        side, place = 5 * view.pixel_size(point), point[: space.dimension].tolist()
        look = {"color": color} if space.dimension == 2 else {"material": {"color": "black", "emissive": color}}
        kind = "ColorRect2D" if space.dimension == 2 else "MeshInstance3D"
        things.append(node(color, kind, position=place, size=[side] * space.dimension, **look))
    camera = editor.workspace.camera
    editor.show(space.scene(*things))
    editor.workspace.camera = camera
    picture = sharp_picture(editor.viewport)
    for color in colors:
        drawn = np.argwhere(np.abs(picture - list(bytes.fromhex(color[1:]))).max(axis=2) < 30)
        editor.click((drawn.mean(axis=0)[::-1] + 0.5) / editor.viewport.devicePixelRatioF())
        assert editor.workspace.selection.primary.name == color
    assert editor.viewport.devicePixelRatioF() == float(os.environ.get("QT_SCALE_FACTOR", 1))


@pytest.mark.parametrize("scale", ["1.25", "1.5", "2"])
def test_picking_at_other_screen_scales(scale):
    test = f"{__file__}::test_small_things_near_each_corner_are_picked_where_they_are_drawn"
    environment = os.environ | {"QT_SCALE_FACTOR": scale}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
