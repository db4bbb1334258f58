"""Two viewports on one scene, each with its own camera and hover."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from diorama.panels.docks.dock import Dock
from diorama.panels.viewport.gizmo_overlay import GizmoOverlay
from diorama.panels.viewport.viewport import Viewport
from diorama.runtime.geometry.meshes import box_corners
from tests.support.editor_driver import drag, dragging, grab_unsmoothed, mouse, wireframe_pixels
from tests.support.scenes import Space
from tests.support.tools import visible_box

MIDDLE, NO_BUTTON = Qt.MouseButton.MiddleButton, Qt.MouseButton.NoButton


class RecordingViewport(Viewport):
    painted_height = None  # of the node A, in the latest frame

    def frame(self):
        frame = super().frame()
        if node := frame.physics.tree.find("A"):
            self.painted_height = node.position[1]
        return frame


@pytest.fixture
def viewports(editor):
    """Yields the window's viewport and a second one, which has been orbited to look from another side."""
    space = Space(3)
    editor.show(
        space.scene(visible_box(space, "A", (-2, 0), (1, 1)), visible_box(space, "B", (2, 0), (1, 1), "RigidBody"))
    )
    second = RecordingViewport(editor.session)
    second.setMinimumSize(420, 420)
    editor.window.registries.docks.add(Dock("second", "Second Viewport", second))
    editor.qtbot.waitUntil(second.isValid)
    editor.qtbot.wait(50)  # until the docks have their new sizes
    drag(second, (300, 200), (40, 200), MIDDLE)
    for viewport in (editor.viewport, second):
        viewport.camera.frame_selection()
        viewport.camera.free.distance *= 2
    yield editor.viewport, second
    second.release()


def pixel_of(viewport, node):
    return viewport.view.project(node.world_matrix[:3, 3])


def arrow_tip(viewport, name):
    return next(it for it in viewport.tool_input.handles(viewport.view) if it.name == name).polygon.mean(axis=0)


def extent(pixels):
    return [*pixels.min(axis=0), *pixels.max(axis=0)]


def test_each_viewport_orbits_hovers_picks_and_drags_by_its_own_camera(editor, viewports):
    first, second = viewports
    assert first.view.forward @ second.view.forward < 0.2
    for one, other, name, kind in ((first, second, "A", "static"), (second, first, "B", "dynamic")):
        node, own_view, other_view = editor.node(name), one.view.matrix, other.view.matrix
        drag(one, (200, 200), (190, 205), MIDDLE)
        assert not np.allclose(one.view.matrix, own_view)

        for event in ("ButtonPress", "ButtonRelease"):
            mouse(one, event, pixel_of(one, node))
        assert editor.edited_scene.selection.nodes == [node]

        tip = arrow_tip(one, "Y")
        mouse(one, "Move", tip, NO_BUTTON)
        assert (one.tool_input.hovered_handle, other.tool_input.hovered_handle) == ("Y", "")

        start = node.world_matrix[:3, 3]
        grabbed = one.view.ray(tip).intersect_plane(start, one.view.forward * (1, 0, 1))
        with dragging(one, tip, one.view.project(grabbed + np.array([0, 1.5, 0]))):
            assert one.findChild(GizmoOverlay).labels and not other.findChild(GizmoOverlay).labels
        assert node.world_matrix[:3, 3] == pytest.approx(start + np.array([0, 1.5, 0]), abs=0.01)
        one.leaveEvent(None)

        assert np.array_equal(other.view.matrix, other_view)
        editor.edited_scene.selection.set([])
        corners = box_corners(editor.edited_scene.physics.bounds_of(node))
        for viewport in viewports:
            drawn = wireframe_pixels(grab_unsmoothed(viewport), kind)
            assert extent(drawn) == pytest.approx(extent(viewport.view.project(corners)), abs=3)
    assert editor.history.count() == 2


def test_an_edit_in_progress_repaints_the_other_viewport(editor, viewports, qtbot):
    first, second = viewports
    editor.select("A")
    qtbot.wait(600)  # until the selection's frames have been painted
    tip = arrow_tip(first, "Y")
    with dragging(first, tip, tip - (0, 40)):
        qtbot.waitUntil(lambda: second.painted_height == editor.node("A").position[1] > 0)


@pytest.mark.parametrize("key", ["V", "M", "J", "P"])
def test_what_a_tool_shows_under_the_mouse_stays_in_that_viewport(editor, viewports, key):
    first, second = viewports
    editor.press(key)
    mouse(second, "Move", second.view.project(np.array([2.4, 0.5, 0.4])), NO_BUTTON)
    assert second.tool_input.overlay_items(second.view) and not first.tool_input.overlay_items(first.view)


def test_each_viewport_keeps_its_view_of_each_tab_and_looks_through_a_camera_alone(editor, viewports):
    first, second = viewports
    views, scene = [it.camera.free.eye for it in viewports], editor.edited_scene
    editor.add("Camera3D")
    editor.press("Ctrl+Shift+N")
    assert first.view.is_2d and second.view.is_2d
    editor.session.scenes.switch_to(scene)
    editor.press("0")
    assert first.view.camera == pytest.approx(editor.node("Camera3D").world_matrix)
    assert np.allclose([first.camera.free.eye, second.view.eye], views)
