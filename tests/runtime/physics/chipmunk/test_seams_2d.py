"""Balls and crates move over flush rects and polygons as they do over one rect."""

import itertools

import numpy as np
import pytest
from pymunk import Vec2d

from diorama.runtime.game import Game
from tests.support.scenes import box, build, node, scene

FLOORS = ["rects", "polygons", "one-way", "compound", "chains", "notched polygon"]


def floor_of(kind, random, turn=0.0):
    """Returns the pieces of a floor whose top is at y = 0, from x = -400 to 3,000."""

    def body(name, collider):
        return node(name, "StaticBody2D", rotation=turn, collider=collider)

    def rect(left, right, **keys):
        depth = random.uniform(20, 100)
        return box(right - left, depth, offset=[(left + right) / 2, depth / 2], **keys)

    cuts = (np.linspace(-400, 3000, 33) + np.pad(random.uniform(-45, 45, 31), 1)).tolist()
    spans = list(itertools.pairwise(cuts))
    if kind == "notched polygon":
        underside = [(x, 40 + 30 * (index % 2)) for index, x in enumerate(cuts)]
        vertices = np.ravel([*((x, 0) for x in cuts), *underside[::-1]]).tolist()
        return [body("Floor", {"shape": "polygon", "vertices": vertices})]
    colliders = {
        "one rect": lambda: [rect(-400, 3000)],
        "rects": lambda: [rect(*span) for span in spans],
        "one-way": lambda: [rect(*span, oneWay=True) for span in spans],
        "polygons": lambda: [{"shape": "polygon", "vertices": [a, 0, b, 0, b + 9, 50, a + 9, 50]} for a, b in spans],
        "chains": lambda: [{"shape": "chain", "vertices": [a, 0, (a + b) / 2, 0, b, 0]} for a, b in spans],
        "compound": lambda: [
            {"shape": "compound", "parts": [rect(*it) for it in spans[n : n + 8]]} for n in range(0, 32, 8)
        ],
    }[kind]()
    return [body(f"Tile{index}", collider) for index, collider in enumerate(colliders)]


def mover(shape, size=32, speed=500, turn=0.0, **props):
    collider = box(size, size) if shape == "crate" else {"shape": "circle", "radius": size / 2}
    position, velocity = (list(Vec2d(*it).rotated_degrees(turn)) for it in ((0, -size / 2), (speed, 0)))
    return node(
        "Mover", "RigidBody2D", collider=collider, position=position, rotation=turn, linearVelocity=velocity, **props
    )


def path_of(nodes, turn=0.0, steps=80, during=lambda game, step: None):
    """Returns the mover's position and velocity after each step, along the floor and into it."""
    with Game(build(scene(*nodes, dimension=2))) as game:
        body, rows = game.tree.find("Mover"), []
        for step in range(steps):
            during(game, step)
            game.tick()
            rows.append([Vec2d(*it).rotated_degrees(-turn) for it in (body.position, body.linear_velocity)])
    return np.array(rows)


def assert_same_motion(path, wanted):
    assert np.abs(path - wanted)[:, 0, 1].max() < 0.5
    assert np.abs(path - wanted)[:, 1, 0].max() < 0.03 * np.abs(wanted[:, 1, 0]).max()


@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(it, marks=pytest.mark.long) for it in range(12, 240))])
def test_any_size_speed_and_slope(seed):
    random = np.random.default_rng(seed)
    turn = float(random.choice([0, random.uniform(-5, 25)]))
    size, speed = random.uniform(10, 150), float(random.choice([random.uniform(30, 200), random.uniform(200, 1600)]))
    body = mover(["crate", "ball"][seed // 6 % 2], size, speed, turn, friction=float(random.choice([0, 0.1, 0.5])))
    assert_same_motion(*(path_of([*floor_of(it, random, turn), body], turn) for it in (FLOORS[seed % 6], "one rect")))


def row(count, skip=()):
    tiles = (node(f"Tile{n}", "StaticBody2D", position=[100 * n, 250], collider=box(100, 500)) for n in range(count))
    return [tile for n, tile in enumerate(tiles) if n not in skip]


@pytest.mark.parametrize("shape", ["crate", "ball"])
def test_a_piece_that_is_moved_in_during_play_has_no_seams(shape):
    def fill_the_gap(game, step):
        if step == 15:
            game.tree.find("Spare").position = (300, 250)

    spare = node("Spare", "StaticBody2D", position=[0, 900], collider=box(100, 500))
    body = mover(shape, friction=0.1)
    wanted = path_of([*floor_of("one rect", np.random.default_rng(0)), body])
    assert_same_motion(path_of([*row(9, skip=[3]), spare, body], during=fill_the_gap), wanted)


@pytest.mark.parametrize("remove", [lambda it: it.set("enabled", False), lambda it: it.queue_free()])
def test_a_side_that_is_laid_bare_during_play_stops_a_body(remove):
    def open_a_hole(game, step):
        if step == 3:
            remove(game.tree.find("Tile1"))

    path = path_of([*row(4), mover("ball", 20, 250)], during=open_a_hole)
    assert path[-1, 0, 0] < 150 and path[-1, 0, 1] > 50
