"""An imported LDtk project can be played with no edit."""

from contextlib import closing

import pytest

from diorama.runtime.game import Game
from tests.support.ldtk import ground, imported, level, player, project, things, two_levels
from tests.support.scenes import advance


def feet(body):
    x, y = body.world_matrix[:2, 3]
    return x, y + body.collider["size"][1] / 2


def walk_to(game, body, x):
    for _ in range(900):
        if abs(gap := x - feet(body)[0]) < 1:
            break
        advance(game, 1, move=(max(min(gap / 16, 1), -1), 0))
    advance(game, 20, move=(0, 0))


def test_the_player_stands_climbs_a_ladder_and_walks_into_the_next_level(tmp_path):
    with closing(Game(imported(tmp_path, two_levels()).tree("World"))) as game:
        body = game.tree.find("Start/Things/Player")
        walk_to(game, body, 56)
        assert feet(body) == pytest.approx((56, 80), abs=2)
        advance(game, 90, move=(0, -1))
        walk_to(game, body, 72)
        assert feet(body) == pytest.approx((72, 32), abs=2)
        walk_to(game, body, 200)
        assert feet(body) == pytest.approx((200, 80), abs=2)


def test_a_player_far_from_any_floor_is_seen_from_above(tmp_path):
    data = project(level("Start", things(player(24, 32)), ground("###", *["#.#"] * 8, "###")))
    del data["defs"]["layers"][2]["intGridValues"][1:]
    result = imported(tmp_path, data)
    assert "seen from above" in result.report
    with closing(Game(result.tree())) as game:
        body = game.tree.find("Things/Player")
        start = feet(body)
        advance(game, 30)
        assert feet(body) == pytest.approx(start, abs=0.5)
        advance(game, 30, move=(0, 1))
        assert feet(body)[1] > start[1] + 16
