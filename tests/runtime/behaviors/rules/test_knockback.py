"""Knockback and stagger after a hit."""

import pytest

from diorama.runtime.behaviors.rules.health import Health
from tests.support.gameplay import behavior_node, marker, player, point, record_signals, script
from tests.support.scenes import advance


def victim(space, kind, **props):
    keys = {"script": script("Health", **props)}
    if kind == "player":
        return player(space, **keys)
    if kind == "player with vitals":
        return player(space, behavior_node("Vitals", "Health", **props))
    if kind == "Node":
        return marker(space, "Player", (0, 0.51), **keys)
    return space.body(
        "Player", kind, (0, 0.51), space.box(1, 1), **keys, **({"friction": 0} if "Rigid" in kind else {})
    )


def struck(play, space, kind, *others, **props):
    game = play(space.scene(space.floor(), victim(space, kind, **props), *others))
    advance(game, 15)
    body = game.tree.find("Player")
    return game, body, Health.find_on_node(body), space.where(body)


KINDS = ["Node", "CharacterBody", "RigidBody", "player", "player with vitals"]


@pytest.mark.parametrize("kind", KINDS)
def test_knockback_moves_the_body_by_half_of_speed_times_seconds(play, space, kind):
    game, body, health, start = struck(play, space, kind, knockback=4 * space.metre)
    health.damage(1, point(space, -1, start[1]))
    assert health.knocked
    advance(game, 30)
    assert space.where(body) - start == pytest.approx((0.3, 0), abs=0.02)
    assert not health.knocked


@pytest.mark.parametrize("kind", KINDS)
def test_knock_up_is_a_hop_that_comes_down(play, space, kind):
    game, body, health, start = struck(play, space, kind, knockUp=3 * space.metre)
    health.damage(1, point(space, -1, start[1]))
    heights = [advance(game, 1) or space.where(body)[1] - start[1] for _ in range(60)]
    assert max(heights) == pytest.approx(3**2 / 2 / space.gravity, abs=0.05)
    assert heights[-1] == pytest.approx(0, abs=0.02)


def test_a_hit_with_no_source_or_one_on_the_body_moves_nothing(play, space):
    game, body, health, start = struck(play, space, "CharacterBody", knockback=4 * space.metre, knockUp=space.metre)
    health.damage(1)
    health.damage(1, body.rigid_pose[:3])
    advance(game, 5)
    assert (space.where(body) == start).all()
    assert health.current == 98


def test_knockback_stops_at_a_wall(play, space):
    wall = space.block("Wall", (1, 1), (0.2, 2))
    game, body, health, start = struck(play, space, "CharacterBody", wall, knockback=90 * space.metre)
    health.damage(1, point(space, -1, start[1]))
    advance(game, 15)
    assert space.where(body)[0] == pytest.approx(0.4, abs=0.03)


def test_without_apply_knockback_the_knockback_is_readable_but_moves_nothing(play, space):
    game, body, health, start = struck(play, space, "CharacterBody", knockback=4, knockUp=2, applyKnockback=False)
    health.damage(1, point(space, 1, start[1]))
    advance(game, 3)
    assert -4 < health.kick_velocity[0] < 0
    assert [health.take_lift(), health.take_lift()] == [2, 0]
    assert (space.where(body) == start).all()


@pytest.mark.parametrize("kind", KINDS[-2:])
def test_a_stagger_blocks_movement_and_jump_input_for_a_while(play, space, kind):
    game, body, health, start = struck(play, space, kind, staggerSeconds=0.4)
    heard = record_signals(game, health.node.path, "staggerEnded")
    health.damage(1)
    advance(game, 24, move=(1, 0), jump=True)
    assert space.where(body) == pytest.approx(start, abs=0.005)
    assert not heard
    advance(game, 20)
    assert space.where(body)[0] > 0.5
    assert heard == [("staggerEnded",)]


def test_reviving_clears_the_knockback_and_the_stagger(play, space):
    game, body, health, start = struck(play, space, "player", knockback=9 * space.metre, staggerSeconds=5)
    health.damage(100, point(space, -1, start[1]))
    health.revive()
    advance(game, 10)
    assert not health.staggered
    assert space.where(body) == pytest.approx(start, abs=0.005)
