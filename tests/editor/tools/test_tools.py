import numpy as np
import pytest

from editor import structure
from editor.tools.rotate import RotateTool
from editor.tools.tool import Pointer
from tests.support.hand import Hand
from tests.support.scenes import box, mesh, node, scene, write


@pytest.fixture
def hand(edit, space):
    thing = space.block("Thing", (0.123456789, 1), (1, 1))
    skew = (
        {"rotation": [20, 35, 50], "scale": [2, 0.5, 3]}
        if space.dimension == 3
        else {"rotation": 35, "scale": [2, 0.5]}
    )
    return Hand(edit(space.scene(node("Parent", f"Node{space.dimension}D", thing, **skew))))


def test_a_click_with_jitter_changes_nothing(hand):
    hand.press("X")
    hand.move(1, 1)
    hand.tools.release()
    assert (hand.json, hand.history.count(), hand.workspace.document.is_modified) == (hand.before, 0, False)
    assert hand.workspace.selection.nodes == [hand.thing]


def test_the_grabbed_point_stays_under_the_cursor(hand):
    hand.press("XY")
    grip = hand.view.ray(hand.pixel).meet_plane(hand.position, np.array([0, 0, 1])) - hand.position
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


def test_a_drag_that_comes_back_is_no_step(hand):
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
        hand.workspace.document.undo()
    else:
        structure.delete(hand.workspace, [hand.thing])
    hand.move(90, 0)
    hand.tools.release()
    assert hand.history.count() == (interruption == "delete")
    hand.workspace.document.undo()
    assert hand.json == hand.before


def test_the_collider_follows_in_mid_drag(edit, space):
    hand = Hand(edit(space.scene(space.block("Thing", (0, 0), (1, 1)))))
    hand.press("X")
    hand.move(70, 0)
    assert hand.position[0] > 0.5 * space.metre
    assert hand.workspace.physics.bounds_of(hand.thing).mean(axis=0) == pytest.approx(hand.position)


@pytest.mark.parametrize(
    ("dimension", "axis", "expected"), [(3, "Y", [0, 120, 0]), (3, "X", [120, 0, 0]), (2, "Z", 120)]
)
def test_a_ring_turns_with_the_cursor_past_90_degrees(edit, dimension, axis, expected):
    hand = Hand(edit(scene(node("Thing", f"Node{dimension}D"), dimension=dimension)))
    hand.tools.tool = RotateTool()
    hand.press(axis)
    normal = np.eye(3)["XYZ".index(axis)]
    grip = hand.view.ray(hand.pixel).meet_plane(np.zeros(3), normal)
    for radians in np.radians([40, 80, 117]):
        hand.move_to(grip * np.cos(radians) + np.cross(normal, grip) * np.sin(radians), snaps=True)
    hand.tools.release()
    assert hand.thing.sources[0].raw["props"] == {"rotation": expected}


def test_clicks_select_the_body_then_its_mesh_and_markers_and_wireframes_too(edit):
    crate = node("Crate", "RigidBody3D", mesh(), collider=box(1, 1, 1))
    zone = node("Zone", "Area3D", collider=box(2, 2, 2), position=[-4, 0, 0])
    hand = Hand(edit(scene(crate, zone, node("Lamp", "OmniLight3D", position=[4, 0, 0]))), "/root")
    assert hand.click([0, 3, -5]) == []
    assert [hand.click([0, 0, 0]) for _ in range(3)] == [["Crate"], ["Mesh"], ["Crate"]]
    assert hand.click([4, 0, 0], extends=True) == ["Crate", "Lamp"]
    assert hand.click([-5, 1, 0]) == ["Zone"]


def test_a_click_inside_a_prefab_selects_the_instance(edit, tmp_path):
    write(tmp_path / "part.scene.json", scene(node("Body", "StaticBody3D", mesh(), collider=box(1, 1, 1))))
    hand = Hand(edit(write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": "part.scene.json"}))), "/root")
    assert hand.click([0, 0, 0]) == ["Part"]


def test_in_2d_the_later_rectangle_is_on_top_and_drags_by_its_face(edit):
    hand = Hand(edit(scene(node("Under", "ColorRect2D"), node("Over", "ColorRect2D"), dimension=2)), "/root")
    hand.pixel = hand.view.project(np.array([-20.0, -20, 0]))
    hand.tools.press(Pointer(hand.view, hand.pixel))
    hand.move(40, 25)
    hand.tools.release()
    assert [it.position for it in hand.workspace.tree.root.children] == [(0, 0), (40, 25)]
