import math

import numpy as np
import pytest

from runtime.game import Game
from runtime.input.tape import Tape
from tests.support.rules import (
    actions,
    behavior,
    holder,
    listen,
    marker,
    player,
    script,
    tap,
    victim,
    where,
)
from tests.support.scenes import advance, build, mesh, node


def keg(space, name, x, fuse=99, **blast):
    parts = (
        holder("Vitals", "Health", max=1, freeOnDeath=True, freeParent=True),
        holder("Boom", "Blast", **{"when": "expired,died", "damage": 80} | blast),
    )
    return marker(space, name, (x, 0), *parts, groups=["keg"], script=script("Lifetime", seconds=fuse))


def test_a_keg_in_two_blasts_explodes_once(play, space):
    kegs = [keg(space, "A", -3, 0.1), keg(space, "B", 3, 0.1), keg(space, "Middle", 0)]
    game = play(space.scene(*kegs, victim(space, "Rat", (0, 3.5))))
    heard = listen(game, "Middle/Boom", "blasted")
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
        victim(space, "Rat", (-2, 0)),
        crate,
        victim(space, "Far", (0, 5)),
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


def test_a_crate_shatters_into_its_own_colour_the_same_way_for_a_seed_and_is_swept_up(space):
    def burst(seed):
        look = (
            mesh(material={"color": "#a0703a"})
            if space.dimension == 3
            else node("Rect", "ColorRect2D", size=[100, 100], color="#a0703a")
        )
        crate = space.body(
            "Crate",
            "RigidBody",
            (3, 1),
            space.ball(0.5),
            look,
            holder("Bits", "Shatter", pieces=6),
            script=script("Health"),
        )
        with Game(build(space.scene(space.floor(), crate)), Tape(seed)) as game:
            behavior(game, "Crate").kill()
            pieces = game.tree.root.children[-1].children
            assert len(pieces) == 6 and all("#a0703a" in str(it.children[0].values) for it in pieces)
            assert all(math.dist(space.where(it), (3, 1)) < 0.6 and not game.physics.penetrations(it) for it in pieces)
            advance(game, 30)
            places = [it.position for it in pieces]
            advance(game, 125)
            assert [it.name for it in game.tree.root.children] == ["Floor"]
            return places

    assert burst(1) == burst(1) != burst(2)


@pytest.fixture
def porter(play, space):
    def crate(name, x, mass):
        return space.body(name, "RigidBody", (x, 0.25), space.ball(0.25), mass=mass, groups=["carryable"])

    skin = node("Skin", "Node3D", rotation=[0, 90, 0]) if space.dimension == 3 else node("Skin", "Node2D")
    things = (crate("Safe", -0.8, 99), crate("Box", 1.5, 5), space.block("Wall", (9, 2), (0.2, 4)))
    game = play(
        space.scene(
            space.floor(), player(space, skin, holder("Hands", "Carry")), *things, input=actions("grab", "throw")
        )
    )
    tap(game, "grab")
    advance(game, 30)
    return game


def test_a_light_thing_is_carried_ahead_stops_at_a_wall_and_falls_when_dropped(porter, space):
    assert where(porter, space, "Box") - where(porter, space, "Player") == pytest.approx([1.2, 0.5], abs=0.02)
    advance(porter, 115, move=(1, 0))
    advance(porter, 20, move=(0, 0))
    assert 8.5 < where(porter, space, "Box")[0] < 8.7
    tap(porter, "grab")
    advance(porter, 60)
    assert where(porter, space, "Box")[1] < 0.3 and behavior(porter, "%Hands").held is None


def test_a_throw_takes_the_throwers_motion_along(porter, space):
    advance(porter, 30, move=(1, 0))
    advance(porter, 1, throw=True)
    assert space.read(porter.tree.find("Box").linear_velocity)[0] == pytest.approx(13, abs=0.2)


def test_a_thing_that_is_freed_leaves_the_hand_empty(porter):
    porter.tree.find("Box").queue_free()
    advance(porter, 2)
    assert behavior(porter, "%Hands").held is None


def test_a_rider_parks_on_the_steed_drives_it_and_gets_off_beside_it(play, space):
    rider = player(space, marker(space, "Skin", (0, -0.8)))
    horse = player(space, marker(space, "Skin", (0, 0)), holder("Reins", "Mount", rider="/root/Player"), x=2, groups=[])
    horse["name"] = "Horse"
    horse["children"][0].setdefault("props", {})["enabled"] = False
    game = play(space.scene(space.floor(), rider, horse))
    reins, skin, body = behavior(game, "%Reins"), game.tree.find("Player/Skin"), game.tree.find("Player")
    reins.toggle()
    advance(game, 60, move=(1, 0))
    advance(game, 20, move=(0, 0))
    ridden = where(game, space, "Horse")
    assert abs(ridden[0] - 2) > 3 and where(game, space, "Player") == pytest.approx(ridden, abs=0.01)
    assert (skin.parent.name, body.enabled, body.visible) == ("Horse", False, False)
    reins.toggle()
    assert where(game, space, "Player") == pytest.approx(np.add(ridden, (1.8, 0.3)), abs=0.01)
    advance(game, 60, move=(1, 0))
    assert (
        where(game, space, "Horse") == pytest.approx(ridden, abs=0.02)
        and where(game, space, "Player")[0] > ridden[0] + 4
    )
    assert (skin.path, space.read(skin.position)[1], body.visible) == ("/root/Player/Skin", pytest.approx(-0.8), True)
