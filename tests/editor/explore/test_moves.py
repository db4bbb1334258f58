"""Each thing that levels are made of, with a target behind it that nothing else leads to."""

import pytest

from tests.support.exploring import Level, explore, reached
from tests.support.scenes import node
from tests.support.spaces import SPACE_2D, SPACE_3D

pytestmark = pytest.mark.long


def oscillating(space, x, y, period=4):
    return {"name": "Oscillate", "props": {"amplitude": space.vector(x, y), "period": period}}


def slide(space, name, x, y, seconds=0.5):
    keys = [{"time": 0, "value": space.vector(0, 0)}, {"time": seconds, "value": space.vector(x, y)}]
    track = {"target": "..", "property": "position", "offset": True, "keys": keys}
    return node("Animation", "AnimationPlayer", clips={name: {"length": seconds, "tracks": [track]}})


def test_a_double_jump(space):
    level = Level(space, maxJumps=2).block(-1, 2, 0).block(2, 4, 2.1, -1).block(9, 11, 2.1)
    assert reached(explore(level.coin("High", 3.5, 3.5).coin("Far", 10.5, 2.6).data)) == {"High", "Far"}


def test_a_sprint(space):
    level = Level(space, sprintMultiplier=2).block(-1, 2, 0).block(7.5, 10, 0)
    assert reached(explore(level.coin("Far", 9.5, 0.5).data)) == {"Far"}


def test_a_jump_that_needs_the_coyote_time(space):
    level = Level(space, coyoteSeconds=0.2).block(-1, 2, 0).block(6, 9, 0)
    assert reached(explore(level.coin("Far", 8.5, 0.5).data)) == {"Far"}


def test_a_player_that_cannot_steer_in_the_air(space):
    level = Level(space, airControl=0).block(-1, 2, 0).block(3.5, 4.7, 0).block(6.9, 9, 0)
    assert reached(explore(level.coin("Far", 8.5, 0.5).data)) == {"Far"}


def test_a_coin_over_a_gap_and_then_the_goal(space):
    level = Level(space).block(-1, 2, 0).block(4.4, 8, 0).coin("Coin", 3.2, 2).goal(7, 0.5)
    exploration = explore(level.data)
    assert reached(exploration) == {"Coin", "Goal"}
    assert exploration.win.tape.steps > exploration.targets[0].proof.tape.steps


def test_a_ferry_and_a_lift(space):
    level = Level(space).block(-1, 2, 0).block(14, 16, 0).block(18.5, 21, 5)
    level.block(7, 9, 0, -0.3, script=oscillating(space, 4, 0, 6))
    level.block(16.3, 18.3, 2.5, 2.2, script=oscillating(space, 0, 2.5))
    assert reached(explore(level.coin("Top", 20.5, 5.5).data)) == {"Top"}


def test_from_one_platform_to_another(space):
    level = Level(space).block(-1, 2, 0).block(21, 24, 0)
    level.block(6, 8, 0, -0.3, script=oscillating(space, 3, 0, 5))
    level.block(15, 17, 0, -0.3, script=oscillating(space, -3, 0, 5))
    assert reached(explore(level.coin("Far", 23.5, 0.5).data)) == {"Far"}


def test_a_lift_that_rests_at_each_end(space):
    points = [space.vector(0, 0), space.vector(0, 3)]
    patrol = {"name": "Patrol", "props": {"points": points, "relative": True, "speed": 2 * space.metre, "pauseAt": 4}}
    level = Level(space).block(-1, 2, 0).block(2.1, 4, 0, -0.3, script=patrol).block(4.1, 7, 3, -1)
    assert reached(explore(level.coin("Top", 6.5, 3.5).data)) == {"Top"}


def test_a_lift_that_starts_when_it_is_stood_on(space):
    level = Level(space).block(-1, 2, 0).block(4, 7, 5).area("Plate", (3, 0.3), (0.6, 0.4))
    level.block(2, 4, 0, -0.3, slide(space, "Up", 0, 5, 2), name="Lift")
    level.connect("Plate", "triggerEnter", "Lift/Animation", "play", args=["Up"], once=True)
    assert reached(explore(level.coin("Top", 6.5, 5.5).data)) == {"Plate", "Top"}


def test_a_key_opens_a_door_to_a_lever_that_opens_another(space):
    level = Level(space).block(-4, 12, 0).side_walls(-4, 12, 4, 0).coin("Key", -3, 0.5).coin("Prize", 11, 0.5)
    level.block(3, 3.5, 3, 0, name="First").block(8, 8.5, 3, 0, slide(space, "Open", 0, 3), name="Second")
    lever = {"name": "Interactable", "props": {"range": space.metre}}
    level.nodes.append(node("Lever", f"Node{space.dimension}D", position=space.vector(6, 0.6), script=lever))
    level.connect("Key", "collected", "First", "queueFree")
    level.connect("Lever", "interacted", "Second/Animation", "play", args=["Open"])
    assert reached(explore(level.data)) == {"Key", "Lever", "Prize"}


def test_a_door_that_closes_again(space):
    level = (
        Level(space).block(-8, 8, 0).side_walls(-8, 8, 4, 0).area("Switch", (1.5, 0.5)).block(4, 4.5, 3, 0, name="Door")
    )
    level.connect("Switch", "triggerEnter", "Door", "disable").connect(
        "Switch", "triggerEnter", "Door", "enable", delay=2
    )
    assert reached(explore(level.coin("Near", -2, 0.5).coin("Behind", 7, 0.5).data)) == {"Switch", "Near", "Behind"}


def test_deadly_spikes_and_an_enemy_are_jumped_over(space):
    level = Level(space, respawns=False, health=1).block(-1, 16, 0).goal(15, 0.5)
    hurts = {"name": "DamageOnContact", "props": {"amount": 1}}
    level.area("Spikes", (4, 0.15), (1.2, 0.3), script=hurts).area("Enemy", (10, 0.25), (0.5, 0.5), script=hurts)
    level.nodes[-1]["children"] = [node("Pace", "ExtraBehavior", script=oscillating(space, 2, 0, 8))]
    exploration = explore(level.data)
    assert [it.path for it in exploration.targets] == ["/root/Goal"]
    assert exploration.win


def test_a_branch_with_no_way_back_gets_a_run_of_its_own(space):
    level = Level(space, respawns=False, at=(0, 4)).block(-1, 1, 4, -1).block(-6, 6, 0)
    exploration = explore(level.side_walls(-6, 6, 3, 0).coin("Left", -5, 0.5).coin("Right", 5, 0.5).data)
    assert reached(exploration) == {"Left", "Right"}


@pytest.mark.parametrize(("restitution", "start"), [(1.3, 0), (0.95, 4)])
def test_a_trampoline(restitution, start):
    level = Level(SPACE_3D, at=(0, start)).block(-1, 1.5, start).block(2, 5, 0, restitution=restitution)
    assert reached(explore(level.block(5.5, 9, 3.8, -1).coin("Top", 8.5, 4.3).data)) == {"Top"}


def test_a_spring_that_throws_the_player():
    level = Level(SPACE_3D).block(-1, 5, 0).block(5, 8, 4, -1).area("Spring", (3, 0.1), (1, 0.2))
    level.connect("Spring", "triggerEnter", "Player", "applyImpulse", args=[[0, 10, 0]])
    assert reached(explore(level.coin("Top", 7.5, 4.5).data)) == {"Spring", "Top"}


def test_a_dash():
    level = Level(SPACE_2D, dashSpeed=1500).block(-1, 2, 0).block(6.8, 9, 0)
    assert reached(explore(level.coin("Far", 8.5, 0.5).data)) == {"Far"}


def test_up_a_ladder_across_to_another_and_down_through_a_platform():
    level = Level(SPACE_2D, climbSpeed=300, dropThrough="downAndJump").block(-1, 3, 0)
    level.area("First", (2, 2.5), (0.6, 5), groups=["ladder"]).area("Second", (4.6, 6.5), (0.6, 5), groups=["ladder"])
    level.block(4.9, 5.2, 9, 5).block(5.2, 8, 9, 8.8, one_way=True).block(8, 8.3, 9, 5).block(5.2, 8, 6, 5)
    assert reached(explore(level.coin("Inside", 6.5, 6.5).data)) == {"Inside"}


def test_a_ladder_on_a_wall_that_is_narrower_than_the_player():
    level = Level(SPACE_2D, climbSpeed=300).block(-1, 3, 0).block(3, 6, 4, -1)
    level.area("Ladder", (2.75, 2), (0.5, 4), groups=["ladder"])
    assert reached(explore(level.coin("Top", 5.5, 4.5).data)) == {"Top"}


def test_wall_jumps_up_a_shaft():
    level = Level(SPACE_2D, wallJumpPush=400).block(-1, 6, 0).block(2, 2.5, 6, 1.4).block(4.3, 8, 5, 0)
    assert reached(explore(level.coin("Top", 7.5, 5.5).data)) == {"Top"}


def test_round_a_wall_seen_from_above():
    level = Level(SPACE_2D, respawns=False, mode="topDown").block(2, 2.5, 3, -3).block(2.5, 6, 3, 2.5)
    assert reached(explore(level.coin("Behind", 4, 1).coin("Outside", 15, 9).data)) == {"Behind", "Outside"}


def test_a_3d_player_seen_from_the_side():
    level = Level(SPACE_3D, view="side").block(-1, 2, 0).block(4, 7, 0.8)
    assert reached(explore(level.coin("Far", 6.5, 1.3).data)) == {"Far"}


def test_a_turned_camera():
    level = Level(SPACE_3D, yaw=1.0).block(-1, 2, 0).block(4, 7, 0.8)
    assert reached(explore(level.coin("Far", 6.5, 1.3).data)) == {"Far"}
