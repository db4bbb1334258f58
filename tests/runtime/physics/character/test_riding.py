"""Characters on turntables, lifts and rising one-way platforms."""

import math
import random

import numpy as np
import pytest

from tests.support.characters import KINDS, Character, random_build, seeds, space_of
from tests.support.gameplay import script
from tests.support.scenes import advance, node
from tests.support.spaces import SPACE_2D, SPACE_3D

kinds = pytest.mark.parametrize("kind", KINDS)
kinds_3d = pytest.mark.parametrize("kind", KINDS[:2])
DISC = {"shape": "cylinder", "radius": 6, "height": 0.5}


def place_on(floor, body):
    return (np.linalg.inv(floor.world_matrix) @ body.world_matrix)[[0, 2], 3]


@kinds_3d
@seeds(1, 10)
def test_an_idle_character_stays_put_on_a_turntable(play, kind, seed):
    rng = random.Random(seed)
    spin = script("Oscillate", spinDeg=rng.choice([-1, 1]) * rng.uniform(20, 360))
    disc = SPACE_3D.body("Disc", "StaticBody", (0, -0.25), DISC, script=spin)
    it = Character(play, kind, disc, at=(rng.uniform(0.5, 5), 0), **random_build(rng, kind))
    start = it.x
    it.tick(20)
    place = place_on(it.game.tree.find("Disc"), it.body)
    it.tick(150)
    drift = np.linalg.norm(place_on(it.game.tree.find("Disc"), it.body) - place)
    assert drift < 0.002
    assert np.linalg.norm(place) == pytest.approx(start, abs=0.01)


@kinds_3d
def test_an_idle_character_stays_put_on_a_turntable_with_a_motor(play, kind):
    axle = node("Axle", "Joint3D", type="revolute", target="%Pin", motorSpeed=90, motorStrength=200)
    disc = SPACE_3D.body("Disc", "RigidBody", (0, -0.25), DISC, axle, mass=500)
    it = Character(play, kind, node("Pin", "StaticBody3D", position=[0, -0.25, 0]), disc, at=(3, 0))
    it.tick(30)
    place = place_on(it.game.tree.find("Disc"), it.body)
    it.tick(120)
    drift = np.linalg.norm(place_on(it.game.tree.find("Disc"), it.body) - place)
    assert drift < 0.01


@kinds
@seeds(1, 10)
def test_a_rider_keeps_its_place_on_a_lift_that_starts_stops_and_reverses_at_once(play, kind, seed):
    rng = random.Random(seed)
    speed, sideways = rng.uniform(2, 30), rng.choice([0, rng.uniform(-8, 8)])
    thickness = rng.uniform(0.05, 0.5)
    lift = space_of(kind).block("Lift", (0, -thickness / 2), (4, thickness))
    it = Character(play, kind, lift, **random_build(rng, kind))
    it.tick(20)
    rest, at, errors = it.feet, np.zeros(2), []
    for direction in np.repeat([1, 0, -1, 0, 1, -1, 1, 0], 8):
        at += np.array([sideways, speed]) * direction / 60
        it.place("Lift", at[0], at[1] - thickness / 2)
        it.tick()
        errors.append(math.dist((it.x, it.feet - rest), at))
    error = max(errors)
    assert error < 0.002
    assert it.crushes == []


@kinds
def test_a_rider_keeps_its_place_on_a_lift_with_a_motor(play, kind):
    space = space_of(kind)
    rail = node(
        "Rail",
        f"Joint{space.dimension}D",
        type="prismatic",
        target="%Pin",
        axis=[0, 1, 0] if space.dimension == 3 else [0, -1],
        limits=[0, 3 * space.metre],
        motorStrength=200,
    )
    lift = space.body("Lift", "RigidBody", (0, -0.1), space.box(4, 0.2), rail, mass=200)
    pin = node("Pin", f"StaticBody{space.dimension}D", position=space.vector(0, -0.1))
    it = Character(play, kind, pin, lift)
    it.tick(20)
    gaps, tops = [], []
    for speed in np.repeat([5, -5], 50):
        it.game.tree.find("%Rail").motor_speed = float(speed * space.metre)
        it.tick()
        tops.append(space.where(it.game.tree.find("Lift"))[1] + 0.1)
        gaps.append(it.feet - tops[-1])
    error = np.abs(np.array(gaps) - 0.005).max()
    assert (tops[42], tops[92]) == pytest.approx((3, 0), abs=0.1)
    assert error < 0.01
    assert it.crushes == []


@pytest.mark.parametrize("speed", [-6, 6])
def test_a_rider_that_is_a_child_of_its_lift_keeps_its_place(play, speed):
    controller = node("Controller", "CharacterController2D")
    rider = SPACE_2D.body("Rider", "CharacterBody", (0, 0.61), SPACE_2D.box(0.5, 1), controller)
    game = play(SPACE_2D.scene(SPACE_2D.body("Lift", "StaticBody", (0, 0), SPACE_2D.box(4, 0.2), rider)))
    advance(game, 10)
    for step in range(1, 20):
        game.tree.find("Lift").position = tuple(SPACE_2D.vector(step / 30, step * speed / 60))
        game.tick()
        assert SPACE_2D.read(game.tree.find("%Rider").position) == pytest.approx([0, 0.604], abs=0.002)


def drop_on_rising_lift(it, speed, thickness):
    """Returns how far the feet ever were below the top of the lift, and how far above it they end."""
    gaps = []
    for step in range(1, 61):
        it.place("Lift", 0, speed * step / 60 - thickness / 2)
        it.tick()
        gaps.append(it.feet - speed * step / 60)
    return -min(gaps), gaps[-1]


@seeds(3, 40)
def test_a_character_lands_on_a_rising_one_way_platform(play, seed):
    rng = random.Random(seed)
    thickness = rng.uniform(0.02, 0.3)
    lift = SPACE_2D.body("Lift", "StaticBody", (0, -thickness / 2), SPACE_2D.box(3, thickness, oneWay=True))
    it = Character(play, "player_2d", lift, at=(0, rng.uniform(0.1, 4)), **random_build(rng, "player_2d"))
    depth, gap = drop_on_rising_lift(it, rng.uniform(0.5, 15), thickness)
    assert depth < 0 and gap < 0.006
    assert it.body.is_on_floor()


@kinds
@seeds(1, 10)
def test_a_character_lands_on_a_thin_lift_that_rises_fast(play, kind, seed):
    rng = random.Random(seed)
    lift = space_of(kind).block("Lift", (0, -0.025), (3, 0.05))
    it = Character(play, kind, lift, at=(0, rng.uniform(0.5, 4)), **random_build(rng, kind))
    depth, gap = drop_on_rising_lift(it, rng.uniform(2, 40), 0.05)
    assert depth < 0.011 and gap < 0.006


def test_a_rising_one_way_platform_is_still_open_from_below_and_crushes_nobody(play):
    lift = SPACE_2D.body("Lift", "StaticBody", (0, 1), SPACE_2D.box(3, 0.1, oneWay=True))
    it = Character(play, "player_2d", SPACE_2D.floor(), lift, SPACE_2D.block("Roof", (0, 4.1), (9, 0.2)), height=0.8)
    it.tick(5)
    heights = []
    for step in range(1, 200):
        it.place("Lift", 0, 1 + max(step / 300, (step - 50) / 30))
        it.tick(jump=step < 30)
        heights.append(it.feet)
    assert max(heights) == pytest.approx(3.2, abs=0.01)
    assert (heights[-1], it.crushes) == (pytest.approx(0, abs=0.01), [])


@kinds
def test_a_lift_that_catches_up_with_a_jump_does_not_throw_the_rider_when_it_stops(play, kind):
    it = Character(play, kind, space_of(kind).block("Lift", (0, -0.1), (4, 0.2)))
    it.tick(10)
    it.tick(3, jump=True)
    for step in range(1, 25):
        it.place("Lift", 0, min(step, 15) / 5 - 0.1)
        it.tick()
    assert it.feet == pytest.approx(3, abs=0.01)


@kinds
def test_a_rider_keeps_its_place_at_the_wall_of_a_cabin_that_is_made_of_several_bodies(play, kind):
    parts = {"Floor": ((0, -0.1), (2, 0.2)), "Roof": ((0, 1.85), (2, 0.1)), "Wall": ((0.45, 1), (0.1, 2))}
    it = Character(play, kind, *(space_of(kind).block(name, *part) for name, part in parts.items()))
    it.tick(10, move=(1, 0))
    at = np.zeros(2)
    for direction in np.repeat([1, 0, -1, 1], 8):
        at += np.array([4, 12]) * direction / 60
        for name, (place, _) in parts.items():
            it.place(name, *(at + place))
        it.tick(move=(1, 0))
        assert (it.x, it.feet) == pytest.approx(np.add(at, (0.05, 0)), abs=0.01)
    assert it.crushes == []


@kinds
def test_a_wall_scrapes_a_rider_off_a_platform_that_passes_under_it(play, kind):
    space = space_of(kind)
    level = space.block("Belt", (0, -0.1), (40, 0.2)), space.block("Wall", (2, 1.6), (0.05, 3))
    it = Character(play, kind, *level)
    it.tick(10)
    for step in range(1, 40):
        it.place("Belt", min(step, 25) / 3, -0.1)
        it.tick()
    assert (it.x, it.crushes) == (pytest.approx(1.625, abs=0.02), [])
