"""A character is never pressed through a floor, wall or ceiling. It emits `crushed`, once for each crush."""

import random

import numpy as np
import pytest
import trimesh

import diorama
from tests.support.characters import KINDS, Character, random_build, seeds, space_of
from tests.support.gameplay import player, signal_connection
from tests.support.scenes import write
from tests.support.spaces import SPACE_3D

kinds = pytest.mark.parametrize("kind", KINDS)


def strokes(length, speed):
    """Returns how far a press is out at each step of two strokes, with a rest at each end."""
    out = np.minimum(np.arange(1, length / speed * 60 + 1) * speed / 60, length)
    return np.tile(np.concatenate([out, [length] * 5, length - out, [0] * 8]), 2).tolist()


def random_press(seed, kind):
    """Returns a character's build, the thickness of the solids, their speed, and the share of room that is left."""
    rng = random.Random(seed)
    return random_build(rng, kind), rng.uniform(0.03, 0.4), rng.choice([3, 8, 30]) * rng.uniform(0.4, 1), rng.random()


@kinds
@seeds(1, 15)
def test_a_press_leaves_a_character_on_the_floor(play, kind, seed):
    build, thickness, speed, share = random_press(seed, kind)
    space, top = space_of(kind), build["height"] + 0.2 + thickness / 2
    floor = space.block("Floor", (0, -thickness / 2), (20, thickness))
    it = Character(play, kind, floor, space.block("Press", (0, top), (3, thickness)), **build)
    it.tick(5)
    for out in strokes(0.25 + (build["height"] - 0.1) * share, speed):
        it.place("Press", 0, top - out)
        it.tick()
        assert abs(it.feet) < 0.011 and abs(it.x) < 0.01
    assert it.crushes == [("crushed", "Press")] * 2


@kinds
@seeds(1, 15)
def test_a_pusher_leaves_a_character_at_the_wall(play, kind, seed):
    build, thickness, speed, share = random_press(seed, kind)
    space, radius = space_of(kind), build["radius"]
    wall = space.block("Wall", (radius + 0.3 + thickness / 2, 2), (thickness, 4))
    left = -radius - 0.2 - thickness / 2
    it = Character(play, kind, space.floor(), wall, space.block("Press", (left, 2), (thickness, 4)), **build)
    it.tick(5)
    for out in strokes(0.55 + (2 * radius - 0.1) * share, speed):
        it.place("Press", left + out, 2)
        it.tick()
        assert it.x < 0.311 and abs(it.feet) < 0.011
    assert it.x == pytest.approx(0.3, abs=0.011)
    assert it.crushes == [("crushed", "Press")] * 2


@kinds
@seeds(1, 15)
def test_a_lift_leaves_its_rider_under_the_ceiling_and_takes_it_down_again(play, kind, seed):
    build, thickness, speed, share = random_press(seed, kind)
    space = space_of(kind)
    roof = space.block("Roof", (0, build["height"] + 0.3 + thickness / 2), (20, thickness))
    it = Character(play, kind, roof, space.block("Lift", (0, -thickness / 2), (3, thickness)), **build)
    it.tick(5)
    for out in strokes(0.35 + (build["height"] - 0.1) * share, speed):
        it.place("Lift", 0, out - thickness / 2)
        it.tick()
        assert it.feet == pytest.approx(min(out, 0.3), abs=0.012) and abs(it.x) < 0.01
    assert it.crushes == [("crushed", "Lift")] * 2


@kinds
def test_between_two_platforms_a_character_stays_on_the_lower(play, kind):
    space = space_of(kind)
    it = Character(play, kind, space.block("Lift", (0, -0.05), (3, 0.1)), space.block("Press", (0, 2.05), (3, 0.1)))
    it.tick(5)
    for out in strokes(0.6, 4):
        it.place("Lift", 0, out - 0.05)
        it.place("Press", 0, 2.05 - out)
        it.tick()
        assert it.feet == pytest.approx(out, abs=0.012)
    assert it.crushes == [("crushed", "Press")] * 2


@kinds
def test_a_crushed_character_can_walk_out(play, kind):
    space = space_of(kind)
    it = Character(play, kind, space.floor(), space.block("Press", (0, 3), (2, 2)))
    for step in range(15):
        it.place("Press", 0, 3 - step / 10)
        it.tick()
    it.tick(40, move=(1, 0))
    assert it.x > 2 and abs(it.feet) < 0.011
    it.tick(40, move=(-1, 0))
    assert it.x > 1.3
    assert len(it.crushes) == 1


@kinds
def test_a_character_with_room_is_pushed_and_not_crushed(play, kind):
    space = space_of(kind)
    it = Character(play, kind, space.floor(), space.block("Pusher", (-1, 1), (0.05, 2)))
    for step in range(1, 9):
        it.place("Pusher", step * 0.4 - 1, 1)
        it.tick()
    assert (it.x, it.crushes) == (pytest.approx(2.58, abs=0.02), [])


@kinds
def test_a_slanted_press_squeezes_a_character_out(play, kind):
    space = space_of(kind)
    it = Character(play, kind, space.floor(), space.block("Wedge", (0, 2.2), (6, 0.1), rotation=space.turn(40)))
    for step in range(1, 25):
        it.place("Wedge", 0, 2.2 - step / 20)
        it.tick()
        assert abs(it.feet) < 0.011
    assert it.x > 0.9 and it.crushes == []


@kinds
def test_a_press_that_is_teleported_onto_a_character_crushes_it(play, kind):
    space = space_of(kind)
    it = Character(play, kind, space.block("Floor", (0, -0.02), (20, 0.04)), space.block("Press", (0, 9), (4, 2)))
    it.tick(5)
    it.place("Press", 0, 2.2)
    it.tick(20)
    assert abs(it.feet) < 0.011 and it.crushes == [("crushed", "Press")]


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_hollow_press_that_swallows_a_character_does_not_take_it_along(play, kind):
    cube = trimesh.creation.box((3, 3, 3))
    hollow = {"shape": "trimesh", "vertices": cube.vertices.ravel().tolist(), "indices": cube.faces.ravel().tolist()}
    it = Character(play, kind, SPACE_3D.floor(), SPACE_3D.body("Press", "StaticBody", (0, 3.5), hollow))
    for out in strokes(2.1, 12):
        it.place("Press", 0, 3.5 - out)
        it.tick()
        assert abs(it.feet) < 0.011
    assert it.crushes == [("crushed", "Press")] * 2


@pytest.mark.parametrize("mass", [5, 5000])
def test_a_falling_weight_does_not_press_the_3d_player_through_the_floor(play, mass):
    weight = SPACE_3D.body("Weight", "RigidBody", (0, 4), SPACE_3D.box(2, 1), mass=mass, fixedRotation=True)
    it = Character(play, "player_3d", SPACE_3D.block("Floor", (0, -0.02), (20, 0.04)), weight)
    for _ in range(90):
        it.tick()
        assert it.feet > -0.011
    assert it.crushes == [("crushed", "Weight")] * (mass > 100)


def test_a_connection_can_use_the_signal_which_is_an_extension(space, tmp_path):
    press = space.block("Press", (0, 2.5), (3, 1), script={"name": "Patrol"})
    press["script"]["props"] = {"speed": 3 * space.metre, "points": [space.vector(0, 2.5), space.vector(0, 1)]}
    level = space.floor(), press, player(space)
    connection = signal_connection("Player", "crushed", "Floor", "disable")
    path = write(tmp_path / "press.scene.json", space.scene(*level, connections=[connection]))
    report = diorama.run(path, 30)
    assert [it["from"] for it in report["signals"] if it["signal"] == "crushed"] == ["/root/Player"]
    assert report["nodes"]["/root/Floor"]["props"]["enabled"] is False
    assert not [it for it in diorama.check(path) if "crushed" in it.message]
    assert [it.code for it in diorama.check(path, target="incanto") if "crushed" in it.message] == ["diorama-extension"]
