"""The handles of a 2D camera's limits, and fitting them to the level."""

import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.camera_limits import fit_camera_limits
from tests.support.art import layer, square
from tests.support.scenes import box, node, scene
from tests.support.tool_driver import ToolDriver

FLOOR = node("Floor", "ColorRect2D", size=[666, 40], position=[0, 200])


def camera_hand(edit, *others, **props):
    return ToolDriver(edit(scene(node("Thing", "Camera2D", zoom=4, **props), FLOOR, *others, dimension=2)))


@pytest.mark.parametrize(
    ("distance", "snaps", "expected"), [(43, False, 293), (43, True, 290), (78, False, 333), (-900, False, -199)]
)
def test_an_edge_is_dragged_snapped_and_kept_from_passing_the_other(edit, distance, snaps, expected):
    hand = camera_hand(edit, limitX=[-200, 250])
    assert hand.drag("limit right", (0, 0), (distance, 30), snaps=snaps) == f"Right {expected} px"
    assert (hand.thing.limit_x, hand.thing.limit_y, hand.history.count()) == ((-200, expected), (), 1)


def test_a_corner_moves_two_limits_and_shift_click_removes_a_pair(edit):
    hand = camera_hand(edit, limitX=[-200, 250], limitY=[-150, 150])
    hand.drag("limit top left", (0, 0), (-20, 15))
    assert (hand.thing.limit_x, hand.thing.limit_y) == ((-220, 250), (-135, 150))
    hand.press("limit bottom", shift_held=True)
    hand.tools.release()
    assert (hand.thing.limit_x, hand.thing.limit_y) == ((-220, 250), ())


def test_dragging_a_dot_on_the_frame_adds_limits_whose_other_side_cuts_nothing_off(edit):
    hand = camera_hand(edit)
    hand.drag("limit left", (0, 0), (-50, 0))
    assert hand.thing.limit_x == (-210, 333)


def test_fitting_leaves_out_backgrounds_and_zones_that_draw_nothing(edit):
    pit = node("Pit", "Area2D", position=[0, 900], collider=box(5000, 10))
    hand = camera_hand(edit, square("Coin", position=[0, -95]), layer(square("Sky", 4000), scrollScale=[0, 0]), pit)
    fit_camera_limits(hand.edited_scene, [])
    assert (hand.thing.limit_x, hand.thing.limit_y) == ((-333, 333), (-100, 220))
    with pytest.raises(EditError, match="draws nothing"):
        fit_camera_limits(edit(scene(node("Camera", "Camera2D"), dimension=2)), [])


@pytest.mark.parametrize(("gravity", "top"), [(980, -500), (0, 180)])
def test_a_level_lower_than_the_window_gets_sky_above_it_unless_it_is_seen_from_above(edit, gravity, top):
    edited_scene = edit(scene(node("Camera", "Camera2D"), FLOOR, dimension=2, physics={"gravity": [0, gravity]}))
    fit_camera_limits(edited_scene, [])
    assert edited_scene.tree.camera.limit_y == (top, 220)
