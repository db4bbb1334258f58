"""Lifetimes and fuses."""

import pytest

from tests.support.gameplay import behavior_node, record_signals
from tests.support.scenes import advance, node, scene


@pytest.mark.parametrize(("free_parent", "left"), [(False, ["Shell"]), (True, [])])
def test_a_lifetime_expires_on_time(play, free_parent, left):
    game = play(scene(node("Shell", "Node3D", behavior_node("Life", "Lifetime", seconds=0.5, freeParent=free_parent))))
    heard = record_signals(game, "Shell/Life", "expired")
    advance(game, 29)
    assert not heard
    advance(game, 1)
    assert (heard, [it.name for it in game.tree.root.walk()][1:]) == ([("expired",)], left)


def test_a_fuse_waits_to_be_lit_and_lighting_it_again_does_not_restart_it(play):
    game = play(scene(behavior_node("Mine", "Lifetime", seconds=0.2, startOnSignal=True)))
    advance(game, 30)
    for _ in range(2):
        game.tree.find("Mine").call_handler("startTimer", ())
        advance(game, 6)
    assert game.tree.find("Mine") is None
