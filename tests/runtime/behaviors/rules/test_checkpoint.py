"""Checkpoints."""

import pytest

from tests.support.gameplay import area, behavior, player, position_of, teleport
from tests.support.scenes import advance, node


def test_a_fallen_player_respawns_at_the_last_checkpoint(play, space):
    flags = [area(space, name, (x, 1), 0.5, "Checkpoint") for name, x in (("A", 2), ("B", 4))]
    game = play(space.scene(space.floor(), player(space, node("Catch", "Respawn")), *flags))
    advance(game, 100, move=(1, 0))
    teleport(game, space, "Player", 0, -30)
    advance(game, 1, move=(0, 0))
    assert position_of(game, space, "Player") == pytest.approx([4, 1])
    assert [behavior(game, it).is_active for it in "AB"] == [False, True]
