"""A player walks round a walled level, which tests the game loop, physics and controller together."""

import random

import numpy as np
import pytest

from tests.support.scenes import Space, advance, box, node, scene, walk_to

STANDING = 0.845


def block(name, x, z, *size):
    return node(name, "StaticBody3D", position=[x, size[1] / 2, z], collider=box(*size))


@pytest.fixture
def arena(play):
    walls = [
        block(f"Wall{x}{z}", x, z, 1 if x else 25, 4, 1 if z else 25) for x, z in ((12, 0), (-12, 0), (0, 12), (0, -12))
    ]
    stairs = [block(f"Stair{n}", -6, -n * 0.8, 3, 0.3 * n, 0.8) for n in range(1, 6)]
    crates = [node(f"Crate{z}", "RigidBody3D", position=[10.5, 0.4, z], collider=box(0.8, 0.8, 0.8)) for z in (-5, 5)]
    controller = node("Controller", "CharacterController3D", jumpVelocity=5.5, view="quarter")
    player = Space(3).body(
        "Player", "RigidBody", (0, 1), Space(3).capsule(0.34, 1), controller, fixedRotation=True, friction=0
    )
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(25, 1, 25))
    return play(
        scene(floor, *walls, *stairs, block("Platform", 6, 0, 4, 1, 4), block("Cover", 0, 6, 4, 2, 1), *crates, player)
    )


def test_the_player_walks_up_the_stairs_without_jumping(arena):
    walk_to(arena, -6, 1)
    assert walk_to(arena, -6, -4) == pytest.approx((-6, 1.5 + STANDING, -4), abs=0.1)


def test_the_player_gets_onto_the_platform_only_with_a_jump(arena):
    assert walk_to(arena, 6, 0, steps=150) == pytest.approx((4 - 0.34, STANDING, 0), abs=0.02)
    advance(arena, 1, jump=True)
    assert walk_to(arena, 6, 0) == pytest.approx((6, 1 + STANDING, 0), abs=0.1)


def test_cover_stops_it_and_hides_it(arena):
    assert walk_to(arena, 0, 9, steps=150)[2] == pytest.approx(5.5 - 0.34, abs=0.02)
    assert arena.physics.cast_ray((0, 1, 11), (0, 0, -1), 20).node.name == "Cover"


def test_3000_steps_against_the_walls_neither_escape_nor_give_a_nan(arena):
    rng, player, places = random.Random(0), arena.tree.find("Player"), []
    for lap in range(10):
        heading = [(1, -0.6), (0.6, 1), (-1, 0.6), (-0.6, -1)][lap % 4]
        for _ in range(30):
            advance(arena, 0, move=heading, sprint=True, jump=rng.random() < 0.3)
            places += [(arena.tick(), player.position)[1] for _ in range(10)]
    assert arena.ticks == 3000 and np.isfinite(arena.tree.poses.matrices).all()
    assert np.abs(places)[:, ::2].max() < 11.5 and np.min(places, axis=0)[1] > STANDING - 0.1
    assert (np.ptp(places, axis=0)[::2] > 22).all()
