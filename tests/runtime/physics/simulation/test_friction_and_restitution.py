"""Friction and restitution between pairs of surfaces."""

import random

import numpy as np
import pytest

from tests.support.bodies import velocity_of
from tests.support.scenes import advance, box, node
from tests.support.spaces import SPACE_3D


def velocity(space, game, name):
    return space.read(game.tree.find(name).linear_velocity)


def grid_floor(**props):
    points = [part for x in range(31) for z in range(5) for part in (x - 2, 0, z - 2)]
    squares = [5 * x + z for x in range(30) for z in range(4)]
    indices = [first + step for first in squares for step in (0, 1, 5, 1, 6, 5)]
    return node("Floor", "StaticBody3D", collider={"shape": "trimesh", "vertices": points, "indices": indices}, **props)


def rebound(play, space, ball, floor):
    game = play(
        space.scene(
            space.floor(restitution=floor), space.body("Ball", "RigidBody", (0, 3), space.ball(0.5), restitution=ball)
        )
    )
    speeds = []
    for _ in range(70):
        game.tick()
        speeds.append(velocity_of(space, game.tree.find("Ball"))[1])
    return max(speeds) / -min(speeds)


@pytest.mark.parametrize(("first", "second"), [(0.9, 0.9), (0.3, 0.8), (1, 0)])
def test_two_balls_separate_with_the_greater_restitution(play, space, first, second):
    def ball(name, x, restitution):
        moving = {"gravityScale": 0, "linearVelocity": space.vector(-x, 0)}
        return space.body(name, "RigidBody", (x, 0), space.ball(0.5), restitution=restitution, **moving)

    game = play(space.scene(ball("A", -2, first), ball("B", 2, second)))
    advance(game, 90)
    assert velocity(space, game, "B")[0] / 2 == pytest.approx(max(first, second), abs=0.03)


@pytest.mark.parametrize("height", [0.5, 1.3, 1.33, 1.36, 2.5, 4, 9, 30])
@pytest.mark.parametrize("with_a_joint", [False, True])
def test_restitution_of_three_quarters_keeps_that_share_of_speed_from_any_height(play, space, height, with_a_joint):
    pin = node("Pin", f"Joint{space.dimension}D", type="revolute", target="%Floor", targetAnchor=space.vector(9, 5.5))
    others = [space.body("Wheel", "RigidBody", (9, 5), space.ball(1), pin)] * with_a_joint
    ball = space.body("Ball", "RigidBody", (0, height + 0.5), space.ball(0.5), restitution=0.75)
    game, speeds = play(space.scene(space.floor(), ball, *others)), [0]
    while speeds[-1] <= 0:
        game.tick()
        speeds.append(velocity(space, game, "Ball")[1])
    assert speeds[-1] / -speeds[-2] == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize("radius", [0.5, 0.05])
@pytest.mark.parametrize("on_ball", [0, 1])
def test_a_perfect_bounce_never_climbs(play, space, radius, on_ball):
    """Its top may differ by the distance of a step or two."""
    game = play(
        space.scene(
            space.floor(restitution=1 - on_ball),
            space.body("Ball", "RigidBody", (0, 3), space.ball(radius), restitution=on_ball),
        )
    )
    heights = [(game.tick(), space.where(game.tree.find("Ball"))[1])[1] for _ in range(1800)]
    assert max(heights[-150:]) > 2 and max(heights) < 3.25


def test_restitution_above_one_adds_energy(play, space):
    game = play(space.scene(space.floor(restitution=1.5), space.body("Ball", "RigidBody", (0, 2.5), space.ball(0.5))))
    heights = [(game.tick(), space.where(game.tree.find("Ball"))[1])[1] for _ in range(120)]
    assert max(heights) - 0.5 == pytest.approx(2 * 1.5**2, rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_a_pit_of_bouncy_balls_gains_no_energy(play, space, seed):
    rng = random.Random(seed)
    walls = [space.block(f"Wall{x}", (x, 20), (1, 40), restitution=0.6) for x in (-2.5, 2.5)]
    balls = [
        space.body(
            f"B{n}",
            "RigidBody",
            (rng.uniform(-1.4, 1.4), 1 + n),
            space.ball(0.45),
            restitution=rng.choice([0, 0.5, 0.9]),
        )
        for n in range(14)
    ]
    game = play(space.scene(space.floor(restitution=0.8), *walls, *balls))
    bodies = [game.tree.find(ball["name"]) for ball in balls]

    def energy():
        return sum(space.where(it)[1] * space.gravity + np.sum(space.read(it.velocity) ** 2) / 2 for it in bodies)

    start = energy()
    assert max((game.tick(), energy())[1] for _ in range(240)) < 1.02 * start


def test_in_a_stack_each_pair_has_its_own_friction(play, space):
    def slab(name, y, width, friction):
        return space.body(name, "RigidBody", (0, y), space.box(width, 0.2), friction=friction, fixedRotation=True)

    game = play(space.scene(space.floor(), slab("Top", 0.3, 1, 0.1), slab("Base", 0.1, 30, 0.3)))
    advance(game, 20)
    game.tree.find("Top").velocity = game.tree.find("Base").velocity = space.vector(8, 0)
    advance(game, 30)
    slowed = [(8 - velocity(space, game, name)[0]) / (space.gravity / 2) for name in ("Top", "Base")]
    assert slowed == pytest.approx([0.1, 2 * 0.3 - 0.1], abs=0.03)


@pytest.mark.parametrize("collider", [SPACE_3D.ball(0.5), box(1, 1, 1)], ids=["ball", "box"])
def test_a_body_slides_over_the_edges_inside_a_trimesh(play, collider):
    game = play(
        SPACE_3D.scene(
            grid_floor(friction=0), SPACE_3D.body("Puck", "RigidBody", (0, 0.5), collider, linearVelocity=[5, 0, 0])
        )
    )
    advance(game, 200)
    assert game.tree.find("Puck").velocity == pytest.approx((5, 0, 0), abs=0.1)


@pytest.mark.parametrize("height", [1.3, 1.36, 2.5, 4])
@pytest.mark.parametrize("floor", ["trimesh", "moved"])
def test_restitution_holds_on_a_trimesh_and_on_a_floor_that_has_moved(play, floor, height):
    ball = SPACE_3D.body("Ball", "RigidBody", (0.3, height + 0.5), SPACE_3D.ball(0.5), restitution=0.75)
    game, speeds = play(SPACE_3D.scene(grid_floor() if floor == "trimesh" else SPACE_3D.floor(), ball)), [0]
    if floor == "moved":
        game.tree.find("Floor").position = (0.01, -0.5, 0)
    while speeds[-1] <= 0:
        game.tick()
        speeds.append(game.tree.find("Ball").velocity[1])
    assert speeds[-1] / -speeds[-2] == pytest.approx(0.75, abs=0.03)


def test_bullet_uses_the_lesser_value_when_it_cannot_honour_both_surface_pairs(play):
    """The rule would give the crate 1 on the floor, and 0.9 against its plain lid."""
    crate = SPACE_3D.body(
        "Crate", "RigidBody", (0, 0.1), SPACE_3D.box(30, 0.2), friction=0.9, fixedRotation=True, mass=1000
    )
    lid = SPACE_3D.body("Lid", "RigidBody", (0, 0.3), SPACE_3D.box(1, 0.2), fixedRotation=True)
    game = play(SPACE_3D.scene(SPACE_3D.floor(friction=1), crate, lid))
    advance(game, 20)
    game.tree.find("Lid").velocity = (8, 0, 0)
    advance(game, 30)
    assert (8 - game.tree.find("Lid").velocity[0]) / (9.81 / 2) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(("ball", "floor", "kept"), [(0, 0, 0), (0.75, 0, 0.75), (0, 0.8, 0.8), (0.5, 0.8, 0.8)])
def test_an_authored_restitution_wins_the_pair(play, space, ball, floor, kept):
    assert rebound(play, space, ball, floor) == pytest.approx(kept, abs=0.04)


@pytest.mark.parametrize(
    ("crate", "floor", "friction"),
    [
        (0.5, 0.5, 0.5),
        (0, 0.5, 0),
        (0.5, 0.1, 0.1),
        (0.8, 0.5, 0.8),
        (0.9, 0, 0.9),
        (0.1, 0.8, 0.8),
        (0.3, 0.2, 0.2),
        (0.7, 1, 1),
    ],
)
def test_an_authored_friction_wins_the_pair_and_max_outranks_min(play, space, crate, floor, friction):
    puck = space.body("Puck", "RigidBody", (0, 0.1), space.box(2, 0.2), friction=crate, fixedRotation=True)
    game = play(space.scene(space.floor(friction=floor), puck))
    advance(game, 20)
    game.tree.find("Puck").linear_velocity = tuple(space.vector(8, 0))
    advance(game, 30)
    assert (8 - velocity_of(space, game.tree.find("Puck"))[0]) / (space.gravity / 2) == pytest.approx(
        friction, abs=0.03
    )
