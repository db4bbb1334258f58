"""Drawing solids with the Block tool, and their handles."""

import numpy as np
import pytest

from diorama.editor.tools.blockout.block import BlockTool
from diorama.editor.transform.resize import Resizer
from tests.support.scenes import change, scene
from tests.support.solids import L_PLAN, Builder, cut, ground, solid
from tests.support.tools import extents

DOWN = (0, -1, 0)


@pytest.fixture
def hand(edit):
    return Builder(edit(scene(ground())))


@pytest.mark.parametrize(
    ("shape", "height", "far"), [("room", 3, 1), ("arch", 3, 1), ("wedge", 2, 1), ("roof", 0.67, 1), ("cylinder", 3, 3)]
)
def test_a_dragged_shape_stands_on_its_footprint(hand, shape, height, far):
    body = hand.draw(shape, (-2, 0, -1), (2, 0, 1)).parent
    wanted = [[-2, 0, -1], [2, height, far]]
    assert np.array(extents(hand, body.path)) == pytest.approx(np.array([wanted] * 2), abs=0.05)
    assert hand.history.count() == 1
    hand.history.undo()
    assert hand.json == hand.before


@pytest.mark.parametrize("end", [(4, 0, 1), (-4, 0, 1), (1, 0, 4), (-1, 0, -4)])
def test_stairs_rise_toward_the_end_of_the_drag(hand, end):
    stairs = hand.draw("stairs", (0, 0, 0), end, ramp=True)
    assert (stairs.size, stairs.collide_as_ramp) == ((1, 2.6, 4), True)
    assert hand.reach(np.multiply(end, 0.97) + np.array([0, 5, 0]), DOWN) == pytest.approx(2.4, abs=0.01)


def test_stairs_reach_a_ledge_or_go_through_the_storey_above(edit):
    lower = solid("Lower", "room", (8, 3, 8), at=(0, 1.5, 0), ceiling=True)
    upper = solid("Upper", "room", (8, 3, 8), at=(0, 4.5, 0))
    hand = Builder(edit(scene(ground(), lower, upper, solid("Ledge", "box", (2, 1.3, 2), at=(20, 0.65, -1)))))
    hand.look(0, 35, (20, 0, 0))
    assert hand.draw("stairs", (19.5, 0, 3), (20.5, 0, 0.02)).size == pytest.approx((1, 1.3, 3))
    hand.look(0, 8, (0, 0.8, -10.5))  # from inside
    assert hand.draw("stairs", (-2, 0.2, -2), (2, 0.2, -3)).size == pytest.approx((1, 3, 4), abs=0.11)
    assert [len(hand.edited_scene.tree.find(f"{it}/Solid").cuts) for it in ("Lower", "Upper")] == [1, 1]
    assert hand.reach((-1.9, 5, -2.5), DOWN) == pytest.approx(4.6, abs=0.01)


def test_a_hidden_storey_is_drawn_through_and_still_gets_its_stairwell(edit):
    upper = solid("Upper", "room", (8, 3, 8), at=(0, 4.5, 0))
    hand = Builder(edit(scene(ground(), solid("Lower", "room", (8, 3, 8), at=(0, 1.5, 0)), upper)))
    change(hand.edited_scene, "Upper", "visible", False)
    hand.look(0, 70)
    assert hand.draw("box", (1, 0.2, 0), (2, 0.2, 1)).world_position[1] == pytest.approx(0.45)
    assert hand.draw("stairs", (-2, 0.2, -2), (2, 0.2, -2)).size == pytest.approx((1, 3, 4))
    assert [it.name for it in hand.edited_scene.tree.find("Upper/Solid").cuts] == ["Stairwell"]


def test_a_storey_is_drawn_roughly_from_corner_to_corner_and_fits_exactly(edit):
    hand = Builder(edit(scene(ground(), solid("Lower", "room", (6.13, 3, 4.27), at=(0, 1.5, 0)))))
    hand.look(0, 50)
    upper = hand.draw("room", (-3.12, 3, -2.2), (3.1, 3, 2.05), ceiling=True)
    assert (upper.size, upper.parent.position, upper.ceiling) == ((6.13, 3, 4.27), (0, 4.5, 0), True)


def test_a_side_view_draws_length_and_height(hand):
    hand.camera.align_to_axis(np.array([0.0, 0, 1]))
    hand.view = hand.camera.view(hand.view.size)
    stairs = hand.draw("stairs", (-1, 0.5, 0), (2, 2.5, 0))
    assert (stairs.size, stairs.parent.position) == ((1.2, 2, 3), (0.5, 1.5, 0))
    assert hand.reach((1.9, 5, 0), DOWN) == pytest.approx(2.5)


def test_a_plan_is_clicked_as_walls_and_its_points_are_dragged(hand):
    hand.look(20, 60)
    hand.take(BlockTool, shape="walls")
    for x, z in [(-3, -3), (3, -2.93), (3.06, 0), (0, 0), (0, 3), (-3, 3), (-3, -3)]:
        hand.click((x, 0, z))
    walls = hand.edited_scene.tree.find("Walls/Solid")
    assert (walls.plan.tolist(), walls.size, walls.closed) == (L_PLAN, (6, 3, 6), True)
    hand.drag("point 2", (3, 3, 0), (4, 3, 1))
    assert (walls.plan[2].tolist(), walls.size) == ([4, 1], (7, 3, 6))
    hand.drag("edge 5", (-3, 3, 0), (-4, 3, -1))
    assert walls.plan.tolist() == [*L_PLAN[:2], [4, 1], *L_PLAN[3:], [-4, -1]]


def test_enter_leaves_walls_open_and_a_crossed_slab_is_refused(hand):
    for shape, points in (("walls", [(0, 0), (4, 0)]), ("slab", [(-4, 1), (-1, 4), (-1, 1), (-3, 4)])):
        hand.take(BlockTool, shape=shape)
        for x, z in points:
            hand.click((x, 0, z))
        hand.tools.press_key("Return")
    assert hand.reach((2, 1, 1), (0, 0, -1)) == pytest.approx(0.9)
    assert "do not cross" in hand.tools.readout and hand.history.count() == 1


def test_handles_set_steps_thickness_and_ridge(hand):
    stairs = hand.draw("stairs", (-5, 0, 3), (-4, 0, 0))
    hand.press("steps")
    hand.move(0, 60)
    assert "too steep" in hand.tools.readout
    hand.tools.release()
    assert stairs.steps == 4
    wedge = hand.draw("wedge", (4, 0, 4), (5, 0, 0))
    hand.drag("ridge", (5, 2, 0), (5, 2, 2))
    assert wedge.ridge == 0.5
    room = hand.draw("room", (-3, 0, -2), (3, 0, 2))
    (door,) = hand.cut((0, 0.5, 2))
    hand.take(BlockTool)
    hand.edited_scene.selection.set([room.parent])
    hand.drag("thickness", (-1.5, 3, -1.8), (-1.5, 3, -1.5))
    assert room.thickness == 0.5
    assert door.world_position[1] - door.size[1] / 2 == pytest.approx(0.5)


def test_resizing_a_room_keeps_its_cuts_in_their_walls_and_at_their_size(edit):
    door, window = cut("Door", (1, -0.3, 3), (1, 2)), cut("Window", (3, 0, 1), rotation=[0, 90, 0])
    hand = Builder(edit(scene(ground(), solid("Room", "room", (6, 3, 6), door, window, at=(0, 1.5, 0)))))
    room, door, window = (hand.edited_scene.tree.find(it) for it in ("%Solid", "%Door", "%Window"))
    hand.take(BlockTool)
    hand.edited_scene.selection.set([room.parent])
    hand.drag("+X", (3, 1.5, 0), (5, 1.5, 0))
    hand.drag("+Y", (1, 3, 0), (1, 4, 0))
    assert (room.size, room.scale, room.thickness, door.size) == ((8, 4, 6), (1, 1, 1), 0.2, (1, 2))
    assert [*door.world_position, *window.world_position] == pytest.approx([1, 1.2, 3, 5, 1.5, 1])
    with hand.edited_scene.document.begin("Scale") as transaction:
        Resizer([room.parent], np.eye(3)).apply(transaction, np.full(3, 2.0), np.zeros(3))
    assert (room.thickness, door.size, door.world_position) == (0.4, (2, 4), pytest.approx((2, 2.4, 6)))
