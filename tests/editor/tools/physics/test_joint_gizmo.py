"""The handles of a joint's anchors, axis and limits."""

import math

import pytest

from tests.support.scenes import node
from tests.support.tool_driver import ToolDriver


def hinged(edit, space, **props):
    axis = {"axis": [0, 0, 1]} if space.dimension == 3 and "type" not in props else {}
    joint = node(
        "Thing",
        f"Joint{space.dimension}D",
        **{"type": "revolute", **axis, **props},
        target="%Post",
        anchor=space.vector(-1, 0),
    )
    return ToolDriver(
        edit(
            space.scene(
                space.block("Post", (-1, 0), (0.2, 0.2)),
                space.body("Door", "RigidBody", (0, 0), space.box(1, 0.2), joint),
            )
        )
    )


def test_dragging_an_anchor_keeps_the_two_together(edit, space):
    hand = hinged(edit, space)
    hand.drag("anchor Y", space.vector(-1, 0), space.vector(-1, 1))
    assert space.read(hand.thing.anchor) == pytest.approx([-1, 1], abs=0.1)
    assert hand.thing.anchor_distance < 1e-9 and hand.history.count() == 1


def test_a_ropes_anchors_move_apart(edit, space):
    hand = hinged(edit, space, type="rope", targetAnchor=space.vector(-2, 0))
    hand.drag("targetAnchor Y", space.vector(-3, 0), space.vector(-3, 1))
    assert (space.read(hand.thing.anchor)[1], space.read(hand.thing.target_anchor)[1]) == pytest.approx((0, 1), abs=0.1)


def test_a_limit_turns_with_the_cursor_and_stops_at_the_other(edit, space):
    hand, way = hinged(edit, space, limits=[-20, 40]), 1 if space.dimension == 3 else -1
    hand.press("max")
    for degrees in (100, 200):
        hand.move_to(space.vector(math.cos(math.radians(degrees)) - 1, way * math.sin(math.radians(degrees))))
    assert (hand.thing.limits, hand.tools.readout) == ((-20, 200), "200°")
    for degrees in (100, 0, -90):
        hand.move_to(space.vector(math.cos(math.radians(degrees)) - 1, way * math.sin(math.radians(degrees))))
    assert hand.thing.limits == (-20, -20)


def test_a_slides_limit_and_axis_have_handles(edit, space):
    hand = hinged(
        edit,
        space,
        type="prismatic",
        axis=[0, 1, 0] if space.dimension == 3 else [0, -1],
        limits=[-space.metre, 2.5 * space.metre],
    )
    hand.drag("min", space.vector(-1, -1), space.vector(-1, -2))
    assert hand.thing.limits[0] == pytest.approx(-2 * space.metre)
    hand.press("axis")
    hand.move_to(space.vector(0, 0.02), snaps=True)
    assert hand.thing.axis[:2] == (1, 0)


def test_a_click_picks_a_joint_by_its_anchor(edit, space):
    hand = hinged(edit, space)
    hand.edited_scene.selection.set([])
    assert hand.click(space.vector(-1, 0)) == ["Thing"]
