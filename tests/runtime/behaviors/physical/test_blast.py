"""Explosions."""

import pytest

from tests.support.gameplay import behavior, behavior_node, body_with_health, marker, record_signals, script
from tests.support.scenes import advance


def keg(space, name, x, fuse=99, **blast):
    parts = (
        behavior_node("Vitals", "Health", max=1, freeOnDeath=True, freeParent=True),
        behavior_node("Boom", "Blast", **{"when": "expired,died", "damage": 80} | blast),
    )
    return marker(space, name, (x, 0), *parts, groups=["keg"], script=script("Lifetime", seconds=fuse))


def test_a_keg_in_two_blasts_explodes_once(play, space):
    kegs = [keg(space, "A", -3, 0.1), keg(space, "B", 3, 0.1), keg(space, "Middle", 0)]
    game = play(space.scene(*kegs, body_with_health(space, "Rat", (0, 3.5))))
    heard = record_signals(game, "Middle/Boom", "blasted")
    advance(game, 10)
    assert len(heard) == 1 and behavior(game, "Rat").current == pytest.approx(90)
    assert [it.name for it in game.tree.root.children] == ["Rat"]


@pytest.mark.parametrize(
    ("props", "left"),
    [
        ({}, [60, 60, 100]),
        ({"falloff": "none"}, [20, 20, 100]),
        ({"groups": "crate, keg"}, [100, 60, 100]),
        ({"throughWalls": False}, [100, 60, 100]),
    ],
)
def test_a_blast_fades_picks_its_groups_and_is_stopped_by_walls_but_not_the_floor(play, space, props, left):
    crate = space.block("Crate", (2, 0), (1, 1), groups=["crate"], script=script("Health"))
    around = (
        body_with_health(space, "Rat", (-2, 0)),
        crate,
        body_with_health(space, "Far", (0, 5)),
        space.block("Wall", (-1, 1), (0.2, 4)),
    )
    game = play(space.scene(space.floor(), keg(space, "Keg", 0, **props), *around))
    assert behavior(game, "Keg/Boom").blast() == sum(it < 100 for it in left)
    assert [behavior(game, it).current for it in ("Rat", "Crate", "Far")] == pytest.approx(left)
    assert behavior(game, "Keg/Vitals").current == 1


def test_a_blast_throws_rigid_bodies_away(play, space):
    ball = space.body("Ball", "RigidBody", (-2, 0), space.ball(0.2), mass=7)
    game = play(space.scene(keg(space, "Keg", 0, push=10 * space.metre), ball))
    behavior(game, "Keg/Boom").blast()
    assert space.read(game.tree.find("Ball").linear_velocity) == pytest.approx([-5, 0])
