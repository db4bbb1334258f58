"""The handles that resize and offset a collider."""

import numpy as np
import pytest

from diorama.editor.tools.physics.collider_tool import ColliderTool
from tests.support.scenes import mesh
from tests.support.spaces import SPACE_2D, SPACE_3D
from tests.support.tool_driver import ToolDriver


def shaping(edit, space, collider, *children, **props):
    return ToolDriver(
        edit(space.scene(space.body("Thing", "StaticBody", (0, 0), collider, *children, **props))), tool=ColliderTool()
    )


def extent(hand, space):
    return np.sort([space.read(corner) for corner in hand.edited_scene.physics.bounds_of(hand.thing)], axis=0)


@pytest.mark.parametrize(("both", "low"), [(False, -1), (True, -1.5)])
def test_a_handle_moves_its_side_of_a_turned_box_and_with_shift_both(edit, space, both, low):
    hand = shaping(edit, space, space.box(2, 1), rotation=space.turn(90))
    readout = hand.drag("+X", space.vector(0, 1), space.vector(0, 1.5), shift_held=both)
    assert extent(hand, space) == pytest.approx(np.array([[-0.5, low], [0.5, 1.5]]), abs=1e-6)
    assert readout.startswith(f"Size {(1.5 - low) * space.metre:g}")
    assert hand.history.count() == 1


def test_handles_set_a_capsules_radius_and_height_and_never_turn_it_inside_out(edit, space):
    hand = shaping(edit, space, space.capsule(0.5, 1))
    hand.drag("-X", space.vector(-0.5, 0), space.vector(-0.77, 0), snaps=True)
    assert hand.thing.collider["radius"] == pytest.approx(0.8 * space.metre)
    hand.drag("+Y" if space.dimension == 3 else "-Y", space.vector(0, 1.3), space.vector(0, -2))
    assert extent(hand, space)[:, 1] == pytest.approx([-1.3, 0.3], abs=0.002)


def test_an_arrow_offsets_the_collider_in_its_bodys_axes_and_a_drag_back_leaves_no_trace(edit, space):
    hand = shaping(edit, space, space.ball(3), rotation=space.turn(90))
    hand.press("offset X")
    hand.move(0, -60)
    hand.move(0, 0)
    hand.tools.release()
    assert (hand.json, hand.history.count()) == (hand.before, 0)
    hand.drag("offset X", space.vector(0, 0.5), space.vector(0, 1.5))
    assert space.read(hand.thing.collider["offset"]) == pytest.approx([1, 0], abs=0.03)


def test_resizing_an_auto_collider_resizes_its_mesh(edit):
    hand = shaping(edit, SPACE_3D, {"shape": "auto"}, mesh(scale=[2, 1, 1]))
    hand.drag("+X", (1, 0, 0), (2, 0, 0))
    assert hand.thing.collider["shape"] == "auto"
    assert hand.edited_scene.stage.draw_list.world_bounds()[0, :, 0] == pytest.approx([-1, 2])
    assert extent(hand, SPACE_3D)[:, 0] == pytest.approx([-1, 2])


@pytest.mark.parametrize(("look", "dots"), [("box", 6), ("sphere", 6), ("cylinder", 6), ("capsule", 6), ("gem", 0)])
def test_an_auto_collider_has_handles_on_its_wireframe_whatever_its_mesh(edit, look, dots):
    hand = shaping(edit, SPACE_3D, {"shape": "auto"}, mesh(mesh=look))
    handles = {it.name: it for it in hand.tools.handles(hand.view)}
    assert len(handles) == dots + 3
    assert not dots or handles["+Y"].polygon.mean(axis=0) == pytest.approx(
        hand.pixel_of((0, extent(hand, SPACE_3D)[1, 1], 0)), abs=0.1
    )


def test_each_part_of_a_compound_has_its_own_handles(edit, space):
    parts = [space.box(1, 1), space.box(2, 1, offset=space.vector(3, 0), rotation=space.turn(90))]
    hand = shaping(edit, space, {"shape": "compound", "parts": parts})
    hand.drag("part 1 +X", space.vector(3, 1), space.vector(3, 2))
    assert extent(hand, space) == pytest.approx(np.array([[-0.5, -1], [3.5, 2]]), abs=1e-6)


def test_polygon_corners_are_moved_added_and_removed_but_edges_never_cross(edit):
    hand = shaping(edit, SPACE_2D, {"shape": "polygon", "vertices": [-100, -100, 100, -100, 100, 100, -100, 100]})
    hand.drag("point 1", (100, -100), (150, -120))
    hand.drag("edge 2", (0, 100), (0, 60))
    assert hand.thing.collider["vertices"] == (-100, -100, 150, -120, 100, 100, 0, 60, -100, 100)
    assert hand.drag("point 1", (150, -120), (-200, 50)) == "Edges can't cross"
    assert -100 < hand.thing.collider["vertices"][2] < -80
    hand.history.undo()
    for corner in ((150, -120), (0, 60)):
        hand.click(corner, shift_held=True)
    hand.click((100, 100), shift_held=True)
    assert hand.tools.readout == "The shape needs that point"
    assert (hand.thing.collider["vertices"], hand.history.count()) == ((-100, -100, 100, 100, -100, 100), 4)


def test_a_convex_point_follows_the_cursor(edit):
    hand = shaping(edit, SPACE_3D, {"shape": "convex", "vertices": [2, 0, 0, -2, 0, 0, 0, 0, 2, 0, 2, 0]})
    hand.drag("point 3", (0, 2, 0), (0, 3, 0))
    assert hand.view.project(np.array(hand.thing.collider["vertices"][9:])) == pytest.approx(
        hand.view.project(np.array([0, 3, 0])), abs=1
    )
