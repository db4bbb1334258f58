"""Line of sight and suspicion."""

import pytest

from tests.support.gameplay import behavior, behavior_node, kinematic_ball, record_signals, teleport
from tests.support.scenes import advance


def guard(space, **sight):
    facing = [0, 90, 0] if space.dimension == 3 else 0
    return kinematic_ball(space, "Guard", (0, 1), behavior_node("Eyes", "Sight", **sight), rotation=facing)


@pytest.mark.parametrize(
    ("hero", "props", "is_seen"),
    [((3, 1), {}, True), ((-3, 1), {}, False), ((-3, 1), {"coneDeg": 360}, True), ((-13, 1), {"coneDeg": 360}, False)]
    + [((8, 1), {"los": los}, not los) for los in (True, False)],
)
def test_sight_has_a_cone_and_a_range_and_only_static_bodies_block_it(play, space, hero, props, is_seen):
    others = (kinematic_ball(space, "Other", (1.5, 1.4)), space.block("Wall", (5, 1), (0.2, 4)))
    game = play(space.scene(guard(space, **props), *others, kinematic_ball(space, "Hero", hero, groups=["player"])))
    game.tick()
    assert (behavior(game, "Guard/Eyes").target is not None) == is_seen


def test_suspicion_fills_and_drains_in_the_same_time_with_one_signal_each(play, space):
    game = play(space.scene(guard(space, fillSeconds=1), kinematic_ball(space, "Hero", (3, 1), groups=["player"])))
    heard, counts = record_signals(game, "Guard/Eyes", "spotted", "lost"), []
    for x, steps in ((3, 59), (3, 30), (-3, 59), (-3, 30)):
        teleport(game, space, "Hero", x, 1)
        advance(game, steps)
        counts.append(len(heard))
    assert (counts, heard) == ([0, 1, 1, 2], [("spotted", "Hero"), ("lost", "Hero")])
