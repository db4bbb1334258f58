"""Making, picking, moving and resizing cuts."""

import numpy as np
import pytest

from diorama.editor.operations.repeat import repeat_in_grid
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.tools.transform.move import MoveTool
from tests.support.scenes import box, change, mesh, node, scene, write
from tests.support.solids import Builder, cut, ground, solid
from tests.support.tools import drag_tool

INWARD, DOWN = (0, 0, -1), (0, -1, 0)


def room(*cuts, name="Room", at=(0, 1.5, 0), **props):
    return solid(name, "room", (6, 3, 6), *cuts, at=at, **props)


def lawn():
    return node("Lawn", "StaticBody3D", mesh(size=[30, 1, 30]), collider={"shape": "auto"}, position=[0, -0.5, 0])


@pytest.mark.parametrize("foot", [(-2, 0.4, 3), (-2, 0.05, 3), (-2, 0, 3.2)], ids=["above", "below", "on the ground"])
def test_a_doorway_dragged_from_near_the_floor_meets_it(edit, foot):
    hand = Builder(edit(scene(lawn(), room())))
    (door,) = hand.cut(foot, (-1, 2.2, 3), "arch")
    assert (door.name, door.shape, door.size) == ("Doorway", "arch", pytest.approx((1, 2), abs=0.06))
    assert hand.reach((-1.5, 0.201, 4), INWARD) == pytest.approx(6.8)
    assert hand.reach((-1.5, 1.2, 2.9), DOWN) == pytest.approx(1)
    hand.history.undo()
    assert hand.json == hand.before


def test_clicks_make_a_doorway_low_down_and_windows_in_line_higher_up(edit):
    hand = Builder(edit(scene(lawn(), room())))
    cuts = [hand.cut(it)[0] for it in ((0.05, 0.7, 3), (-1.9, 1.85, 3), (1.9, 1.75, 3))]
    assert [(it.name, it.world_position[1]) for it in cuts] == [
        ("Doorway", pytest.approx(1.3)),
        ("Window", pytest.approx(1.8)),
        ("Window2", pytest.approx(1.8)),
    ]
    assert cuts[0].position[0] == 0
    assert hand.cut((5, 0, 3)) == [] and hand.history.count() == 3


def test_an_ordinary_turned_block_is_cut_and_its_collider_follows_in_mid_drag(edit):
    look = mesh(size=[6, 3, 0.4], material={"color": "#ff0000"})
    wall = node("Wall", "StaticBody3D", look, collider=box(6, 3, 0.4), position=[0, 1, 0], rotation=[0, 30, 0])
    hand = Builder(edit(scene(lawn(), wall)))
    matrix = hand.edited_scene.tree.find("Wall").world_matrix

    def on_wall(x, y, z=0.2):
        return (matrix @ (x, y - 1, z, 1))[:3]

    hand.cut((9, 0, 0))
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(on_wall(1, 2))))
    hand.move_to(on_wall(2, 0.2))
    assert hand.reach(on_wall(1.5, 0.01, 1), -matrix[:3, 2]) == np.inf
    hand.tools.release()
    block = hand.edited_scene.tree.find("Wall/Mesh")
    assert (block.type_name, block.material["color"], block.cuts[0].size) == ("Solid3D", "#ff0000", (1, 2))
    hand.history.undo()
    assert hand.json == hand.before


def test_one_opening_goes_through_two_rooms_back_to_back_and_moves_as_one(edit):
    crate = solid("Crate", "box", (0.5, 0.5, 0.5), at=(-1.5, 0.45, -3.45))
    hand = Builder(edit(scene(lawn(), room(), room(name="Back", at=(0, 1.5, -6)), crate)))
    assert len(hand.cut((-2, 2.2, -2.8), (-1, 0.3, -2.8))) == 2
    assert hand.reach((-1.5, 1, 0), INWARD) == pytest.approx(8.8)
    drag_tool(hand, (-1.5, 1.5, -2.8), (1.5, 1.6, -2.8))
    assert [hand.reach((x, 0.21, 0), INWARD) for x in (-1.5, 1.5)] == pytest.approx([2.8, 8.8])


def test_a_stairwell_is_cut_in_a_floor(edit):
    hand = Builder(edit(scene(ground(), room(at=(0, 4.5, 0), ceiling=False))))
    hand.look(0, 80)
    (hole,) = hand.cut((-2, 3.2, -2), (1, 3.2, -1))
    assert hole.size == (3, 1) and hand.reach((0, 5, -1.5), DOWN) == pytest.approx(5)


def test_a_cut_is_picked_resized_copied_moved_round_a_corner_and_repeated(edit):
    hand = Builder(edit(scene(lawn(), room(cut("Window", (-2, 0.2, 3))))))
    edited_scene, window = hand.edited_scene, hand.edited_scene.tree.find("%Window")
    hand.look(40, 20)
    hand.take(MoveTool)
    assert hand.click((-2, 1.7, 3)) == ["Window"]
    hand.drag("bottom", (-2, 1.2, 3), (-2, 0.4, 3))
    assert (window.size, window.position) == ((1, 2), (-2, -0.3, 3))
    drag_tool(hand, (-2.3, 1.8, 3), (3, 1.9, 1.3), shift_held=True)
    assert hand.reach((4, 0.21, 1), (-1, 0, 0)) == pytest.approx(6.8)
    with edited_scene.document.begin("Repeat") as transaction:
        repeat_in_grid(edited_scene, transaction, [window], (3, 1, 1), np.array([2, 0, 0]))
    assert [hand.reach((x, 1, 4), INWARD) for x in (-2, -1, 0, 2)] == pytest.approx([6.8, 1, 6.8, 6.8])
    change(edited_scene, "%Window", "visible", False)
    edited_scene.selection.set([])
    assert hand.click((-2, 1.7, 3)) == ["Room"]


def test_a_prop_is_picked_through_a_doorway(edit):
    crate = node("Crate", "RigidBody3D", mesh(), collider={"shape": "auto"}, position=[0, 0.7, 1])
    hand = Builder(edit(scene(room(cut(at=(0, -0.3, 3), size=(2, 2))), crate)))
    hand.look(0, 5)
    assert hand.click((0, 0.7, 1.5)) == ["Crate"]


def test_a_prefabs_wall_is_not_cut_but_its_cuts_are_moved_as_overrides(edit, tmp_path):
    write(tmp_path / "hut.scene.json", scene() | {"root": room(cut(at=(-2, 0, 3)))})
    hand = Builder(edit(write(tmp_path / "level.scene.json", scene({"name": "Hut", "instance": "hut.scene.json"}))))
    hand.cut((1, 1, 3), (2, 2, 3))
    assert hand.json == hand.before
    drag_tool(hand, (-2, 1.5, 3), (1.5, 1.5, 3))
    assert hand.reach((1.5, 1.5, 4), INWARD) == pytest.approx(6.8)
