"""The move and rotate tools."""

import numpy as np
import pytest

from diorama.editor.operations import hierarchy
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.tools.transform.rotate import RotateTool
from diorama.editor.tools.transform.scale import ScaleTool
from tests.support.scenes import mesh, node, scene
from tests.support.tool_driver import ToolDriver
from tests.support.tools import visible_box


def test_a_click_with_jitter_changes_nothing(hand):
    hand.press("X")
    hand.move(1, 1)
    hand.tools.release()
    assert (hand.json, hand.history.count(), hand.edited_scene.document.is_modified) == (hand.before, 0, False)
    assert hand.edited_scene.selection.nodes == [hand.thing]


def test_the_grabbed_point_stays_under_the_cursor(hand):
    hand.press("XY")
    grip = hand.view.ray(hand.pixel).intersect_plane(hand.position, np.array([0, 0, 1])) - hand.position
    for offset in ((30, 10), (-120, 75)):
        hand.move(*offset)
        assert hand.view.project(hand.position + grip) == pytest.approx(hand.pixel + offset, abs=0.05)
    hand.tools.release()
    assert hand.history.count() == 1


def test_an_arrow_moves_along_its_world_axis_and_ctrl_snaps(hand, space):
    start, grid = hand.position, 0.5 if space.dimension == 3 else 10
    hand.press("X")
    hand.move(83, 40, snaps=True)
    assert hand.position[1:] == pytest.approx(start[1:], abs=0.02 * grid)
    assert hand.position[0] > start[0] + grid
    assert hand.position[0] / grid == pytest.approx(round(hand.position[0] / grid), abs=0.01)


def test_escape_restores_exact_values_even_if_the_mouse_moves_on(hand):
    hand.press("Y")
    hand.move(0, -60)
    assert hand.json != hand.before
    hand.tools.cancel()
    hand.move(0, -90)
    hand.tools.release()
    assert (hand.json, hand.history.count()) == (hand.before, 0)


def test_a_drag_back_to_its_start_adds_no_undo_step(hand):
    hand.press("X")
    hand.move(50, 0)
    hand.move(0, 0)
    hand.tools.release()
    assert (hand.json, hand.history.count()) == (hand.before, 0)


@pytest.mark.parametrize("tool", [None, RotateTool()])
@pytest.mark.parametrize("interruption", ["undo", "delete"])
def test_undo_or_delete_in_mid_drag_leaves_a_valid_history(hand, tool, interruption):
    hand.tools.tool = tool or hand.tools.tool
    hand.press("Z" if tool else "X")
    hand.move(50, 30)
    if interruption == "undo":
        hand.edited_scene.document.undo()
    else:
        hierarchy.delete(hand.edited_scene, [hand.thing])
    hand.move(90, 0)
    hand.tools.release()
    assert hand.history.count() == (interruption == "delete")
    hand.edited_scene.document.undo()
    assert hand.json == hand.before


def test_the_collider_follows_in_mid_drag(edit, space):
    hand = ToolDriver(edit(space.scene(space.block("Thing", (0, 0), (1, 1)))))
    hand.press("X")
    hand.move(70, 0)
    assert hand.position[0] > 0.5 * space.metre
    assert hand.edited_scene.physics.bounds_of(hand.thing).mean(axis=0) == pytest.approx(hand.position)


@pytest.mark.parametrize(
    ("dimension", "axis", "expected"), [(3, "Y", [0, 120, 0]), (3, "X", [120, 0, 0]), (2, "Z", 120)]
)
def test_a_ring_turns_with_the_cursor_past_90_degrees(edit, dimension, axis, expected):
    hand = ToolDriver(edit(scene(node("Thing", f"Node{dimension}D"), dimension=dimension)))
    hand.tools.tool = RotateTool()
    hand.press(axis)
    normal = np.eye(3)["XYZ".index(axis)]
    grip = hand.view.ray(hand.pixel).intersect_plane(np.zeros(3), normal)
    for radians in np.radians([40, 80, 117]):
        hand.move_to(grip * np.cos(radians) + np.cross(normal, grip) * np.sin(radians), snaps=True)
    hand.tools.release()
    assert hand.thing.sources[0].raw["props"] == {"rotation": expected}


def test_local_space_moves_and_turns_along_the_nodes_own_axes(edit, space):
    hand = ToolDriver(edit(space.scene(visible_box(space, "Thing", (0, 0), (2, 1), rotation=space.turn(30)))))
    hand.edited_scene.options.local_space = True
    own_x = hand.thing.world_matrix[:3, 0]
    hand.drag("X", hand.position, own_x * 1.1 * space.metre, snaps=True)
    assert hand.position == pytest.approx(own_x * (1 if space.dimension == 3 else 110), abs=0.01)
    if space.dimension == 3:
        hand.tools.tool = RotateTool()
        hand.press("X")
        hand.move(30, 40)
        assert hand.thing.world_matrix[:3, 0] == pytest.approx(own_x, abs=1e-3) and hand.thing.rotation[0]


def test_shift_drags_a_copy_as_one_step_and_escape_leaves_none(edit, space):
    hand = ToolDriver(edit(space.scene(visible_box(space, "Thing", (0, 0), (1, 1)))))
    for ends in (hand.tools.cancel, hand.tools.release):
        assert (hand.json, hand.edited_scene.selection.nodes) == (hand.before, [hand.thing])
        hand.press("X", shift_held=True)
        hand.move(90, 0)
        ends()
    copy = hand.edited_scene.selection.primary
    assert (copy.name, copy.position[0] > 0, hand.thing.position[0], hand.history.count()) == ("Thing2", True, 0, 1)


def test_handles_keep_their_size_on_the_screen_and_light_up_under_the_cursor(edit):
    hand, lengths = ToolDriver(edit(scene(mesh("Thing"))), tool=ScaleTool()), []
    for distance, is_parallel in ((3, False), (300, False), (30, True)):
        hand.camera.distance, hand.camera.is_parallel = distance, is_parallel
        view = hand.camera.view((800, 600))
        knob = next(it for it in hand.tools.handles(view) if it.name == "Y").polygon.mean(axis=0)
        hand.tools.move(ViewportPointer(view, knob))
        assert hand.tools.hovered_handle == "Y"
        lengths.append(np.linalg.norm(knob - (400, 300)))
    assert lengths == pytest.approx([lengths[0]] * 3, rel=0.08)


def test_a_command_during_a_duplicating_drag_applies_to_the_copy(edit, space):
    hand = ToolDriver(edit(space.scene(visible_box(space, "Thing", (0, 0), (1, 1)))))
    hand.press("X", shift_held=True)
    hand.move(90, 0)
    hierarchy.rename(hand.edited_scene, hand.edited_scene.selection.primary, "Twin")
    hand.move(120, 0)
    hand.tools.release()
    assert [it.name for it in hand.edited_scene.tree.root.children] == ["Thing", "Twin"]
    hand.history.setIndex(0)
    assert hand.json == hand.before
