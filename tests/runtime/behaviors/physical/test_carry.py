"""Carrying and throwing bodies."""

import pytest

from tests.support.gameplay import actions, behavior, behavior_node, player, position_of, tap
from tests.support.scenes import advance, node


@pytest.fixture
def porter(play, space):
    def crate(name, x, mass):
        return space.body(name, "RigidBody", (x, 0.25), space.ball(0.25), mass=mass, groups=["carryable"])

    skin = node("Skin", "Node3D", rotation=[0, 90, 0]) if space.dimension == 3 else node("Skin", "Node2D")
    things = (crate("Safe", -0.8, 99), crate("Box", 1.5, 5), space.block("Wall", (9, 2), (0.2, 4)))
    game = play(
        space.scene(
            space.floor(), player(space, skin, behavior_node("Hands", "Carry")), *things, input=actions("grab", "throw")
        )
    )
    tap(game, "grab")
    advance(game, 30)
    return game


def test_a_light_thing_is_carried_ahead_stops_at_a_wall_and_falls_when_dropped(porter, space):
    assert position_of(porter, space, "Box") - position_of(porter, space, "Player") == pytest.approx(
        [1.2, 0.5], abs=0.02
    )
    advance(porter, 115, move=(1, 0))
    advance(porter, 20, move=(0, 0))
    assert 8.5 < position_of(porter, space, "Box")[0] < 8.7
    tap(porter, "grab")
    advance(porter, 60)
    assert position_of(porter, space, "Box")[1] < 0.3 and behavior(porter, "%Hands").held is None


def test_a_throw_takes_the_throwers_motion_along(porter, space):
    advance(porter, 30, move=(1, 0))
    advance(porter, 1, throw=True)
    assert space.read(porter.tree.find("Box").linear_velocity)[0] == pytest.approx(13, abs=0.2)


def test_freeing_a_carried_body_releases_it(porter):
    porter.tree.find("Box").queue_free()
    advance(porter, 2)
    assert behavior(porter, "%Hands").held is None
