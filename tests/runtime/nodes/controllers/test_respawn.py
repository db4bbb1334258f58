"""What a Respawn node counts as having fallen."""

import pytest

from diorama.runtime.tree.validation import validate
from tests.support.gameplay import player, record_signals, script
from tests.support.scenes import advance, build, node


@pytest.mark.parametrize(
    ("below", "depth"), [("level", 13), ("height", 5), pytest.param("staticBodies", None, marks=pytest.mark.long)]
)
def test_the_rider_of_a_falling_platform(play, space, below, depth):
    falls = script("Patrol", points=[space.vector(0, -500)], speed=8 * space.metre)
    catch = node("Catch", "Respawn", below=below, height=space.vector(0, -5)[1])
    game = play(space.scene(space.block("Platform", (0, -0.5), (4, 1), script=falls), player(space, catch)))
    respawns, lowest = record_signals(game, "Player/Catch", "respawned"), 0
    while not respawns and game.ticks < 130:
        lowest = space.where(game.find("Player"))[1]
        advance(game, 1)
    assert (-lowest if respawns else None) == (depth and pytest.approx(depth, abs=0.4))


def test_a_height_above_the_start_is_a_problem_and_the_default_is_not(space):
    def codes(**props):
        tree = build(space.scene(player(space, node("Catch", "Respawn", below="height", **props))))
        return [it.problem.code for it in validate(tree)]

    assert "starts-fallen" in codes(height=space.vector(0, 3)[1])
    assert "starts-fallen" not in codes()
