"""An imported LDtk project can be played with no edit."""

from contextlib import closing

import pytest

from diorama.runtime.game import Game
from tests.support.ldtk import Imported, ground, imported, level, player, project, things, two_levels
from tests.support.scenes import advance, corpus_folder


def feet(body):
    x, y = body.world_matrix[:2, 3]
    return x, y + body.collider["size"][1] / 2


def walk_to(game, body, x):
    for _ in range(900):
        if abs(gap := x - feet(body)[0]) < 1:
            break
        advance(game, 1, move=(max(min(gap / 16, 1), -1), 0))
    advance(game, 20, move=(0, 0))


@pytest.mark.long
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


def test_the_player_walks_across_a_ladder_that_comes_up_through_the_floor_and_can_climb_down_it(tmp_path):
    rows = ground("......", "...H..", "###H##", "###H##", "###H##", "######")
    with closing(Game(imported(tmp_path, project(level("Start", things(player(24, 32)), rows))).tree())) as game:
        body = game.tree.find("Things/Player")
        walk_to(game, body, 56)
        assert feet(body) == pytest.approx((56, 32), abs=2)
        assert game.tree.find("Ground").tile_at((56, 40)).tags == game.tree.find("Ground").tile_at((56, 24)).tags
        advance(game, 45, move=(0, 1))
        assert feet(body) == pytest.approx((56, 80), abs=2)


@pytest.mark.long
def test_a_world_has_one_player_though_each_level_has_a_start(tmp_path):
    levels = [
        level(f"L{it}", things(player(24, 16, f"p{it}")), ground("....", "####"), at=(128 * it, 0)) for it in (0, 1)
    ]
    with closing(Game(imported(tmp_path, project(*levels)).tree("World"))) as game:
        first, second = (game.tree.find(f"L{it}/Things/Player") for it in (0, 1))
        advance(game, 10, move=(1, 0))
        assert feet(first)[0] > 30 and feet(second)[0] == 152 and not second.visible
        assert game.tree.camera.parent is first


def test_a_hazard_sends_the_player_back_to_the_start(tmp_path):
    with closing(Game(imported(tmp_path, two_levels()).tree())) as game:
        body, places = game.tree.find("Things/Player"), []
        for _ in range(60):
            advance(game, 1, move=(1, 0))
            places.append(feet(body)[0])
        assert 88 < max(places) < 104 and places[places.index(max(places)) + 1] < 32


@pytest.mark.long
def test_the_player_sinks_slowly_in_water(tmp_path):
    def depth_after_a_while(name):
        data = project(level("Start", things(player(8, 16)), ground(*"^" * 60), size=(16, 960)))
        data["defs"]["layers"][2]["intGridValues"][3]["identifier"] = name
        with closing(Game(imported(tmp_path / name, data).tree())) as game:
            advance(game, 45)
            return feet(game.tree.find("Things/Player"))[1]

    assert 32 < depth_after_a_while("water") < depth_after_a_while("air") / 3


@pytest.mark.long
def test_ldtks_platformer_is_played_by_its_ladders_into_two_other_levels(tmp_path):
    source = corpus_folder() / "ldtk" / "Typical_2D_platformer_example.ldtk"
    with closing(Game(Imported(source, tmp_path).tree("World"))) as game:
        body = game.tree.in_group("player")[0]
        advance(game, 75, move=(1, 0))
        assert feet(body)[0] > 344  # past the shaft
        walk_to(game, body, 328)
        advance(game, 90, move=(0, 1))
        assert feet(body)[1] > 336 + 24  # in the level below
        advance(game, 150, move=(0, -1))
        walk_to(game, body, 408)
        advance(game, 120, move=(0, -1))
        walk_to(game, body, 520)
        assert feet(body) == pytest.approx((520, 160), abs=2)
        advance(game, 30, move=(1, 0), jump=True)
        advance(game, 1, jump=False)
        walk_to(game, body, 680)
        advance(game, 20, move=(1, 0), jump=True)
        advance(game, 1, jump=False)
        walk_to(game, body, 712)
        advance(game, 120, move=(0, -1))
        assert feet(body)[1] < 0  # in the level above
