"""The tool that joins two bodies with two clicks."""

import pytest

from diorama.editor.checks import check_world
from diorama.editor.tools.physics.joint_tool import JoinTool
from diorama.runtime.nodes.physics.joints import JointType
from tests.support.scenes import advance, box, node
from tests.support.spaces import SPACE_2D, SPACE_3D
from tests.support.tool_driver import ToolDriver


def joining(edit, space, kind, **turn):
    door = space.body("Door", "RigidBody", (1, 0), box(2, 3, 0.2) if space.dimension == 3 else space.box(2, 3))
    wall = node(
        "Thing", f"StaticBody{space.dimension}D", position=space.vector(-2, 0), collider=space.ball(1.5), **turn
    )
    tool = JoinTool()
    tool.type = kind
    return ToolDriver(edit(space.scene(door, wall)), tool=tool)


@pytest.mark.parametrize("kind", [JointType.REVOLUTE, JointType.PRISMATIC, JointType.FIXED])
def test_two_clicks_make_a_joint_whose_anchors_coincide_at_the_first(edit, play, space, kind):
    hand = joining(edit, space, kind)
    depth = [0.1] * (space.dimension == 3)
    assert hand.click([*space.vector(0.03, 0.7)[:2], *depth]) == ["Door"]
    hand.click(space.vector(-2, 0))
    joint = hand.edited_scene.selection.primary
    assert (joint.parent.name, joint.type, joint.target, hand.history.count()) == ("Door", kind, "%Thing", 1)
    assert space.read(joint.world_anchors()[0]) == pytest.approx([0, 0.7], abs=0.01) and joint.anchor_distance < 1e-9
    assert space.dimension == 2 or joint.axis == (0, 1, 0)
    assert check_world(hand.edited_scene.physics) == []
    game = play(hand.edited_scene.document.file.data)
    advance(game, 30)
    assert game.tree.find(joint.path).anchor_distance < 0.01 * space.metre


def test_a_rope_runs_between_the_two_clicks_and_hangs_from_the_body_that_moves(edit):
    hand = joining(edit, SPACE_2D, JointType.ROPE)
    hand.click((-250, 50))
    hand.click((150, -100))
    joint = hand.edited_scene.selection.primary
    assert (joint.parent.name, joint.anchor, joint.target_anchor) == ("Door", (50, -100), (-50, 50))


def test_a_hinge_in_a_face_runs_into_it_unless_the_bodies_can_only_agree_on_another_axis(edit):
    for turn, axis in (({}, (0, 0, 1)), ({"rotation": [40, 0, 0]}, (1, 0, 0))):
        hand = joining(edit, SPACE_3D, JointType.REVOLUTE, **turn)
        hand.click((1.5, 0.7, 0.1))
        hand.click((-2, 0, 0))
        assert hand.edited_scene.selection.primary.axis == axis and check_world(hand.edited_scene.physics) == []


def test_joining_refuses_empty_space_and_two_static_bodies_with_a_reason(edit, space):
    hand = ToolDriver(
        edit(space.scene(space.block("Thing", (0, 0), (1, 1)), space.block("Other", (3, 0), (1, 1)))), tool=JoinTool()
    )
    hand.click(space.vector(0, 3))
    assert hand.tools.readout == "Click a solid body first"
    hand.click(space.vector(0, 0))
    hand.click(space.vector(3, 0))
    assert hand.tools.readout == "One of the two must be a rigid body"
    assert hand.json == hand.before and hand.tools.reset_tool()


@pytest.mark.parametrize("kind", list(JointType)[:5])
def test_a_second_click_on_nothing_joins_a_turned_body_to_the_world(edit, play, space, kind):
    tool = JoinTool()
    tool.type = kind
    hand = ToolDriver(
        edit(space.scene(space.body("Thing", "RigidBody", (0, 0), space.ball(0.5), rotation=space.turn(20)))), tool=tool
    )
    hand.click(space.vector(0, 0), shift_held=True)
    hand.click(space.vector(0, 2))
    assert (check_world(hand.edited_scene.physics), hand.history.count()) == ([], 1)
    game = play(hand.edited_scene.document.file.data)
    advance(game, 90)
    assert space.where(game.tree.find("Thing"))[1] > -0.6
