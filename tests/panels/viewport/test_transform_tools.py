"""The transform and building tools, in the real window."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from diorama.panels.viewport.gizmo_overlay import GizmoOverlay
from diorama.panels.widgets.common import ElidedLabel
from diorama.runtime.geometry.rotations import in_3d
from tests.support.editor_driver import drag, dragging, mouse, xdotool
from tests.support.systems import skip_under_wine
from tests.support.window import CTRL, viewport_pixel


def xdrag(editor, start, end, hold=None):
    """Through the X server."""
    points = [editor.viewport.mapToGlobal(QPoint(*map(round, it))).toTuple() for it in np.linspace(start, end, 4)]
    moves = [word for point in points[1:] for word in ("mousemove", *point, "sleep", 0.03)]
    down, up = ((verb, hold) if hold else () for verb in ("keydown", "keyup"))
    with xdotool("mousemove", *points[0], *down, "mousedown", 1, *moves, "mouseup", 1, *up, wait=False) as process:
        editor.qtbot.waitUntil(lambda: process.poll() is not None)
    editor.qtbot.wait(30)


@skip_under_wine("at times releases a Shift that another program holds, before the mouse button goes down")
def test_every_building_tool_works_from_the_real_mouse(editor, space, crates):
    first, second = crates
    front = np.array([0, 0, 0.5 * (space.dimension == 3)])

    def width(body):
        return np.ptp(editor.edited_scene.physics.bounds_of(body)[:, 0]) / space.metre

    editor.press("Q")
    xdrag(editor, viewport_pixel(editor, space.vector(-3.6, 3.4)), viewport_pixel(editor, space.vector(-0.6, 0.7)))
    assert editor.edited_scene.selection.nodes == [first]
    editor.press("M")
    xdrag(editor, *(viewport_pixel(editor, in_3d(space.vector(x, 2.5)) + front) for x in (-1.5, 1.5)))
    assert np.ptp(editor.session.toolbox.current.endpoints, axis=0) == pytest.approx([3 * space.metre, 0, 0])
    editor.press("V")
    xdrag(editor, *(viewport_pixel(editor, in_3d(space.vector(x, 2.5)) + front) for x in (-1.5, 1.5)))
    assert space.where(first) == pytest.approx([1, 2])
    editor.press("R")
    xdrag(editor, editor.handle("even"), editor.handle("even") + np.array([69, -69]))
    assert width(first) == pytest.approx(2, abs=0.05)
    editor.press("W")
    xdrag(editor, editor.handle("X"), editor.handle("X") - np.array([150, 0]), hold="shift")
    copy = editor.edited_scene.selection.primary
    assert (copy.name, space.where(copy)[0] < 0, space.where(first)[0]) == ("A2", True, 1)
    editor.press("E")
    xdrag(editor, editor.handle("Z"), editor.handle("Z") + np.array([40, 40]))
    assert np.any(copy.rotation)
    editor.press("Esc")
    editor.press("B")
    xdrag(editor, viewport_pixel(editor, space.vector(3, 0)), viewport_pixel(editor, space.vector(5, 0)), hold="ctrl")
    assert (width(editor.node("Block")), width(second), editor.history.count()) == pytest.approx((2, 1, 5), abs=0.01)


def test_page_down_drops_and_the_snap_switch_inverts_ctrl(editor, space, crates):
    editor.select("A")
    editor.press("PgDown")
    assert space.where(crates[0]) == pytest.approx([-2, 0.5], abs=0.002)
    step = editor.window.viewport_dock.snap_menu.fields["snap_metres" if space.dimension == 3 else "snap_pixels"]
    step.selectAll()
    QTest.keyClicks(step, str(0.7 * space.metre))
    step.commit()
    editor.press("Y")
    for held, is_on_grid in ((Qt.KeyboardModifier.NoModifier, True), (CTRL, False)):
        drag(editor.viewport, editor.handle("X"), editor.handle("X") + np.array([53, 0]), modifiers=held)
        assert (round(space.where(crates[0])[0] / 0.7, 3) % 1 == 0) == is_on_grid


def test_a_drag_shows_its_read_out_and_the_status_bar_its_tools_hint(editor, crates):
    editor.select("A")
    editor.press("R")
    with dragging(editor.viewport, editor.handle("even"), editor.handle("even") + np.array([69, -69])):
        assert editor.viewport.findChild(GizmoOverlay).labels[-1][1].endswith("× 2.00")
    assert "scale evenly" in editor.window.statusBar().findChild(ElidedLabel).text()


def test_page_down_on_a_locked_node_is_reported_and_keeps_the_selection(editor):
    editor.select("Ground")
    editor.press("Ctrl+L")
    editor.press("PgDown")
    assert editor.edited_scene.selection.primary.name == "Ground" and "locked" in editor.window.log.toPlainText()


def test_escape_cancels_a_rotation(editor):
    editor.click(editor.on_screen("Player"))
    editor.press("E")
    before = json.dumps(editor.data)
    with dragging(editor.viewport, editor.handle("Y"), editor.handle("Y") + np.array([60, 10])):
        assert editor.node("Player").rotation[1] != 0
        editor.press("Esc")
        mouse(editor.viewport, "Move", (10, 10))
    assert (json.dumps(editor.data), editor.history.count(), len(editor.edited_scene.selection.keys)) == (before, 0, 1)
