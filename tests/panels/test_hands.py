"""Each tool and view, through the real window."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QMenu

from panels.dialogs.repeat import RepeatDialog
from panels.tree_model import STATE
from panels.viewport.overlay import GizmoOverlay
from panels.widgets import ElidedLabel
from runtime.geometry.rotations import in_3d
from tests.support.driver import LEFT, drag, dragging, sharp_picture, wire_pixels, xdotool
from tests.support.scenes import box, mesh, node, scene

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def crates(editor, space):
    def crate(name, x):
        look = node(
            "Look", "MeshInstance3D" if space.dimension == 3 else "ColorRect2D", size=[space.metre] * space.dimension
        )
        return space.body(name, "StaticBody", (x, 2), box(*[space.metre] * space.dimension), look)

    editor.show(space.scene(space.block("Floor", (0, -0.5), (12, 1)), crate("A", -2), crate("B", 2)))
    editor.viewport.setFocus()
    return editor.node("A"), editor.node("B")


def pixel(editor, point):
    return editor.viewport.view.project(np.array(in_3d(point), float))


def xdrag(editor, start, end, hold=None):
    """Through the X server."""
    points = [editor.viewport.mapToGlobal(QPoint(*map(round, it))).toTuple() for it in np.linspace(start, end, 4)]
    moves = [word for point in points[1:] for word in ("mousemove", *point, "sleep", 0.03)]
    down, up = ((verb, hold) if hold else () for verb in ("keydown", "keyup"))
    with xdotool("mousemove", *points[0], *down, "mousedown", 1, *moves, "mouseup", 1, *up, wait=False) as process:
        editor.qtbot.waitUntil(lambda: process.poll() is not None)
    editor.qtbot.wait(30)


def test_every_building_tool_works_from_the_real_mouse(editor, space, crates):
    first, second = crates
    front = np.array([0, 0, 0.5 * (space.dimension == 3)])

    def width(body):
        return np.ptp(editor.workspace.physics.bounds_of(body)[:, 0]) / space.metre

    editor.press("Q")
    xdrag(editor, pixel(editor, space.vector(-3.6, 3.4)), pixel(editor, space.vector(-0.6, 0.7)))
    assert editor.workspace.selection.nodes == [first]
    editor.press("M")
    xdrag(editor, *(pixel(editor, in_3d(space.vector(x, 2.5)) + front) for x in (-1.5, 1.5)))
    assert np.ptp(editor.session.toolbox.tool.ends, axis=0) == pytest.approx([3 * space.metre, 0, 0])
    editor.press("V")
    xdrag(editor, *(pixel(editor, in_3d(space.vector(x, 2.5)) + front) for x in (-1.5, 1.5)))
    assert space.where(first) == pytest.approx([1, 2])
    editor.press("R")
    xdrag(editor, editor.handle("even"), editor.handle("even") + np.array([69, -69]))
    assert width(first) == pytest.approx(2, abs=0.05)
    editor.press("W")
    xdrag(editor, editor.handle("X"), editor.handle("X") - np.array([150, 0]), hold="shift")
    copy = editor.workspace.selection.primary
    assert (copy.name, space.where(copy)[0] < 0, space.where(first)[0]) == ("A2", True, 1)
    editor.press("E")
    xdrag(editor, editor.handle("Z"), editor.handle("Z") + np.array([40, 40]))
    assert np.any(copy.rotation)
    editor.press("Esc")
    editor.press("B")
    xdrag(editor, pixel(editor, space.vector(3, 0)), pixel(editor, space.vector(5, 0)), hold="ctrl")
    assert (width(editor.node("Block")), width(second), editor.history.count()) == pytest.approx((2, 1, 5), abs=0.01)


def test_page_down_drops_and_the_snap_switch_inverts_ctrl(editor, space, crates):
    editor.select("A")
    editor.press("PgDown")
    assert space.where(crates[0]) == pytest.approx([-2, 0.5], abs=0.002)
    step = editor.window.stage.snap_menu.fields["snap_metres" if space.dimension == 3 else "snap_pixels"]
    step.selectAll()
    QTest.keyClicks(step, str(0.7 * space.metre))
    step.commit()
    editor.press("Y")
    for held, is_on_grid in ((Qt.KeyboardModifier.NoModifier, True), (CTRL, False)):
        drag(editor.viewport, editor.handle("X"), editor.handle("X") + np.array([53, 0]), modifiers=held)
        assert (round(space.where(crates[0])[0] / 0.7, 3) % 1 == 0) == is_on_grid


def test_several_nodes_are_edited_together_and_mixed_values_say_so(editor, space, crates):
    editor.click(editor.on_screen("A"))
    editor.click(editor.on_screen("B"), modifiers=SHIFT)
    assert (editor.field("position").text(), editor.field("position").placeholderText()) == ("", "mixed")
    editor.enter("position", str(space.vector(0, 5)[1]), index=1)
    editor.row("enabled").findChild(QCheckBox).click()
    assert [(*space.where(it), it.enabled) for it in crates] == [(-2, 5, False), (2, 5, False)]
    editor.choose("collider", "capsule")
    assert ([it.collider["shape"] for it in crates], editor.history.count()) == (["capsule"] * 2, 3)
    editor.run("align lowest x")
    assert [space.where(it)[0] for it in crates] == pytest.approx([-2, -2], abs=0.01)


def test_a_right_click_lists_what_is_under_the_cursor_and_a_right_drag_does_not(editor, crates):
    drag(editor.viewport, (300, 300), (310, 300), Qt.MouseButton.RightButton)
    assert not any(it.isVisible() for it in editor.window.findChildren(QMenu))
    editor.click(editor.on_screen("B"), button=Qt.MouseButton.RightButton)
    assert editor.workspace.selection.nodes == [crates[1]]
    editor.pick_from_menu("B / Look")
    assert editor.workspace.selection.primary.path == "/root/B/Look"


def test_lock_and_hide(editor, crates):
    tree, before = editor.window.tree, json.dumps(editor.data)
    editor.select("A")
    editor.press("Ctrl+L")
    editor.click(editor.on_screen("A"))
    assert crates[0] not in editor.workspace.selection.nodes and json.dumps(editor.data) == before
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualRect(tree.nodes.index_of(crates[0], STATE)).center())
    editor.click(editor.on_screen("A"))
    editor.press("H")
    assert (crates[0].visible, crates[1].visible) == (False, True)


def test_cut_and_paste_go_through_the_systems_clipboard_to_another_scene(editor, space, crates):
    editor.select("A")
    editor.press("Ctrl+X")
    assert (
        editor.node("A") is None and json.loads(QApplication.clipboard().text())["root"]["children"][0]["name"] == "A"
    )
    editor.window.files.new(space.dimension)
    editor.press("Ctrl+V")
    assert space.where(editor.node("A")) == pytest.approx([-2, 2]) and len(editor.session.workspaces) == 2


@pytest.mark.parametrize("accepts", [True, False])
def test_the_repeat_dialog_previews_and_is_one_step_or_none(editor, accepts):
    editor.show(scene(mesh("Tile", size=[2, 1, 1])))
    editor.select("Tile")
    previewed = []

    def answer():
        dialog = editor.popped(RepeatDialog)
        previewed.append(len(editor.workspace.tree.root.children))
        dialog.counts[2].selectAll()
        QTest.keyClicks(dialog.counts[2], "2")
        dialog.done(accepts)

    QTimer.singleShot(0, answer)
    editor.press("Ctrl+R")
    places = [it.position[::2] for it in editor.workspace.tree.root.children]
    assert places == [(x, z) for z in (0, 1) for x in (0, 2, 4)][: 6 if accepts else 1]
    assert (previewed, editor.history.count()) == ([3], accepts)


def test_the_axis_widget_and_keys_give_square_views_that_pick_and_end_with_an_orbit(editor):
    axes = editor.viewport.lookout.axes
    QTest.mouseClick(axes, LEFT, pos=QPoint(*axes.knobs()["Top"].astype(int).tolist()))
    assert editor.viewport.view.is_parallel and editor.viewport.view.forward == pytest.approx([0, -1, 0])
    editor.press("3")
    assert editor.viewport.view.forward == pytest.approx([-1, 0, 0])
    outline = wire_pixels(sharp_picture(editor.viewport), "static")
    assert [*outline.min(axis=0), *outline.max(axis=0)] == pytest.approx(
        [*pixel(editor, (0, 0, 8)), *pixel(editor, (0, -0.5, -8))], abs=2
    )
    editor.click(editor.on_screen("Player"))
    assert editor.workspace.selection.primary.name == "Player"
    drag(axes, (40, 40), (70, 40))
    assert not editor.viewport.view.is_parallel
    editor.press("5")
    drag(axes, (40, 40), (70, 40))
    assert editor.viewport.view.is_parallel


def test_looking_through_the_camera_shows_the_games_view_until_the_view_is_moved(editor):
    camera, own = editor.node("Camera"), editor.viewport.view.camera
    editor.press("0")
    assert editor.viewport.view.camera == pytest.approx(camera.world_matrix)
    editor.press("0")
    editor.press("Ctrl+Alt+M")
    assert camera.world_matrix == pytest.approx(own, abs=1e-3)
    editor.press("0")
    drag(editor.viewport, (300, 300), (330, 300), Qt.MouseButton.MiddleButton)
    assert editor.session.looked_through is None and camera.world_matrix == pytest.approx(own, abs=1e-3)


def test_a_selected_lights_range_and_a_2d_cameras_frame_are_drawn_where_they_reach(editor):
    def reach():
        return np.ptp(
            wire_pixels(sharp_picture(editor.viewport), (1.0, 0.78, 0.42)), axis=0
        ) * editor.viewport.view.pixel_size(np.zeros(3))

    editor.show(scene(node("It", "OmniLight3D", range=1.5)))
    editor.select("It")
    editor.press("1")
    assert reach() == pytest.approx([3, 3], abs=0.03)
    editor.show(scene(node("It", "Camera2D", zoom=8), dimension=2))
    editor.select("It")
    assert reach() == pytest.approx([160, 90], abs=1.5)
    for axis, ruler in enumerate(editor.viewport.lookout.rulers):
        labelled = [(at, float(label)) for at, label in ruler.ticks() if label]
        assert ruler.isVisible() and len(labelled) > 3
        assert [at for at, _ in labelled] == pytest.approx([pixel(editor, (it, it))[axis] for _, it in labelled])


def test_a_drag_shows_its_read_out_and_the_status_bar_its_tools_hint(editor, crates):
    editor.select("A")
    editor.press("R")
    with dragging(editor.viewport, editor.handle("even"), editor.handle("even") + np.array([69, -69])):
        assert editor.viewport.findChild(GizmoOverlay).labels[-1][1].endswith("× 2.00")
    assert "scale evenly" in editor.window.statusBar().findChild(ElidedLabel).text()


@pytest.mark.parametrize(("quality", "is_smooth"), [("low", False), ("high", True)])
def test_the_quality_setting_decides_antialiasing(editor, quality, is_smooth):
    editor.show(scene(mesh(material={"color": "black", "emissive": "#00ff00"}), environment={"background": "black"}))
    editor.press("G")
    editor.run("metre lines")
    editor.run(f"quality {quality}")
    assert (len(np.unique(sharp_picture(editor.viewport)[..., 1])) > 2) == is_smooth


def test_page_down_on_a_locked_node_says_so_and_is_not_left_to_the_tree(editor):
    editor.select("Ground")
    editor.press("Ctrl+L")
    editor.press("PgDown")
    assert editor.workspace.selection.primary.name == "Ground" and "locked" in editor.window.log.toPlainText()
