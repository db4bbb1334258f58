"""Behaviours that chase a target or wander."""

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.input.tape import Tape
from tests.support.gameplay import (
    behavior,
    behavior_node,
    kinematic_ball,
    marker,
    position_of,
    record_signals,
    script,
    teleport,
)
from tests.support.scenes import advance, build


def hound(space, x=-5, name="Hound", y=0.5, body=None, **chase):
    ai = behavior_node(
        "AI", "Chase", target="%Prey", speed=2 * space.metre, stopRange=space.metre, ground=True, **chase
    )
    parts = (ai, marker(space, "Skin", (0, 0)))
    health = script("Health", staggerSeconds=0.5)
    return space.body(name, "CharacterBody", (x, y), space.ball(0.5), *parts, script=health, **(body or {}))


@pytest.mark.parametrize("collides", [True, False])
def test_a_chaser_falls_climbs_a_kerb_faces_its_way_and_stops_short(play, space, collides):
    chaser = hound(space, 5, y=2, body={"collideWithCharacters": collides}, facePath="../Skin")
    game = play(
        space.scene(space.floor(), space.block("Kerb", (2.5, 0.1), (1, 0.2)), marker(space, "Prey", (0, 3)), chaser)
    )
    advance(game, 200)
    assert position_of(game, space, "Hound") == pytest.approx([1, 0.5], abs=0.01)
    assert game.tree.find("Hound/Skin").world_matrix[0, 2 * (space.dimension == 3)] == pytest.approx(-1)


def test_chasers_moved_in_a_batch_end_where_each_would_alone_and_pass_no_wall(play, space):
    def ends(collides, starts):
        hounds = [hound(space, x, f"H{x}", body={"collideWithCharacters": collides}) for x in starts]
        game = play(
            space.scene(space.floor(), space.block("Wall", (-2, 1), (0.05, 2)), marker(space, "Prey", (0, 0)), *hounds)
        )
        advance(game, 150)
        return [position_of(game, space, f"H{x}") for x in starts]

    starts = (-9, -4, -3, 3, 9)
    assert np.allclose(crowd := ends(False, starts), [ends(True, [x])[0] for x in starts], atol=0.003)
    assert crowd[1][0] == pytest.approx(-2.53, abs=0.01)


def test_a_chaser_waits_without_sight_or_out_of_range(play, space):
    for props in ({"requireSight": True}, {"loseRange": 3 * space.metre}):
        wall = space.block("Wall", (-2, 1), (0.2, 4))
        game = play(space.scene(space.floor(), wall, marker(space, "Prey", (0, 0.5)), hound(space, **props)))
        advance(game, 30)
        assert (position_of(game, space, "Hound")[0], behavior(game, "Hound/AI").chasing) == (pytest.approx(-5), None)
        teleport(game, space, "Prey", -7.5, 0.5)
        advance(game, 30)
        assert position_of(game, space, "Hound")[0] == pytest.approx(-6, abs=0.01)


@pytest.mark.parametrize("mover", ["Chase", "Patrol", "PathFollow", "MoveTo", "Wander", "ZombieAI", "Oscillate"])
def test_a_stagger_stops_every_movement_behaviour(play, space, mover):
    far = space.vector(9, 0)
    props = {"target": "%Goal", "points": [far], "path": "%Rail", "to": far, "amplitude": far, "duration": 9}
    brute = kinematic_ball(
        space, "Brute", (0, 0), behavior_node("AI", mover, **props), script=script("Health", staggerSeconds=0.5)
    )
    game = play(
        space.scene(
            brute, marker(space, "Rail", (0, 0), marker(space, "Goal", (9, 0))), physics={"gravity": space.vector(0, 0)}
        )
    )
    advance(game, 3)
    behavior(game, "Brute").damage(1)
    held = game.tree.find("Brute").position
    advance(game, 29)
    assert game.tree.find("Brute").position == held
    advance(game, 5)
    assert game.tree.find("Brute").position != held


def test_wandering_stays_in_its_circle_and_follows_the_seed(space):
    def path(seed):
        data = space.scene(
            marker(space, "Hen", (3, 0), script=script("Wander", radius=2 * space.metre, pauseSeconds=0))
        )
        with Game(build(data), Tape(seed)) as game:
            return [game.tick() or game.tree.find("Hen").position for _ in range(400)]

    assert path(1) == path(1) != path(2)
    assert 1 < np.linalg.norm(np.subtract(path(1), space.vector(3, 0)), axis=1).max() / space.metre <= 2


def test_a_zombie_charges_when_near_and_gives_up_only_when_far(play, space):
    zombie = marker(space, "Zombie", (0, 0), script=script("ZombieAI", speed=0, chaseSpeed=0))
    game = play(space.scene(zombie, marker(space, "Hero", (8, 0), groups=["player"])))
    heard, states = record_signals(game, "Zombie", "aggro", "calmed"), []
    for x in (8, 5, 8, 11):
        teleport(game, space, "Hero", x, 0)
        game.tick()
        states.append(len(heard))
    assert (states, heard) == ([0, 1, 1, 2], [("aggro", "Hero"), ("calmed",)])
