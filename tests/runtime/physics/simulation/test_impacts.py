"""Fast bodies that meet other moving bodies, and absurd speeds."""

import itertools

import numpy as np
import pytest

from diorama.runtime.game import Game
from tests.support.bodies import shot, velocity_of
from tests.support.encounters import SPEEDS, encounter
from tests.support.gameplay import record_signals
from tests.support.scenes import advance, box, build, node


def flying(space, name, at, velocity, collider, **props):
    return space.body(name, "RigidBody", at, collider, gravityScale=0, linearVelocity=space.vector(*velocity), **props)


def collide(space, case, is_box=False):
    """Returns whether the bodies changed each other's velocity, or None if their signals say otherwise."""
    shapes = [space.ball(it) for it in case.radii]
    if is_box:  # it encloses the ball
        shapes[0] = box(*[2 * case.radii[0] * space.metre] * space.dimension)
    bodies = [
        flying(space, *it) for it in zip("AB", case.starts.tolist(), case.velocities.tolist(), shapes, strict=True)
    ]
    with Game(build(space.scene(*bodies))) as game:
        heard = record_signals(game, "A", "triggerEnter")
        advance(game, case.steps)
        velocities = np.array([velocity_of(space, game.tree.find(name)) for name in "AB"])
    assert velocities.sum(axis=0) == pytest.approx(case.velocities.sum(axis=0), abs=0.05)
    has_collided = not np.allclose(velocities, case.velocities, rtol=0, atol=1e-3)
    return has_collided if has_collided == bool(heard) else None


def wrong_outcomes(space, seeds, speed):
    hits = [(seed, is_box) for seed in seeds for is_box in (False, True)]
    missed = [it for it in hits if not collide(space, encounter(it[0], speed, meets=True), it[1])]
    return missed + [seed for seed in seeds if collide(space, encounter(seed, speed, meets=False)) is not False]


@pytest.mark.parametrize("speed", [10, 300])
def test_bodies_that_meet_collide_and_near_misses_do_not(space, speed):
    assert wrong_outcomes(space, range(4), speed) == []


@pytest.mark.long
@pytest.mark.parametrize("speed", SPEEDS)
def test_many_encounters_of_bodies(space, speed):
    assert wrong_outcomes(space, range(40), speed) == []


@pytest.mark.parametrize("speed", [10, 47, 300])
def test_equal_balls_bounce_apart_from_where_they_meet(play, space, speed):
    balls = [
        flying(space, name, (-7.3 * sense, 0), (speed * sense, 0), space.ball(0.1), restitution=0.5)
        for name, sense in (("A", 1), ("B", -1))
    ]
    game = play(space.scene(*balls))
    first = game.tree.find("A")
    furthest = max((game.tick(), space.where(first)[0])[1] for _ in range(50))
    assert furthest == pytest.approx(-0.1, abs=0.06)
    assert velocity_of(space, first)[0] == pytest.approx(-0.5 * speed, rel=0.05)


def test_a_light_shot_does_not_hold_up_a_fast_heavy_body(play, space):
    truck = flying(space, "Truck", (0, 0), (40, 0), space.ball(0.5), mass=2000)
    game = play(space.scene(truck, flying(space, "Shot", (3, 20), (0, -300), space.ball(0.05), mass=0.01)))
    heard = record_signals(game, "Truck", "triggerEnter")
    advance(game, 15)
    assert len(heard) == 1
    assert space.where(game.tree.find("Truck"))[0] == pytest.approx(10, abs=0.01)


def test_bodies_that_meet_in_flight_still_stop_at_a_wall(play, space):
    balls = [flying(space, f"B{n}", (-n, 0), (200 + 50 * n, 0), space.ball(0.1)) for n in range(3)]
    game = play(space.scene(space.block("Wall", (4.3, 0), (0.02, 9)), *balls))
    advance(game, 60)
    places = [4.39] + [space.where(game.tree.find(f"B{n}"))[0] for n in range(3)]
    assert all(ahead - behind > 0.18 for ahead, behind in itertools.pairwise(places))


def test_two_volleys_meet_head_on(play, space):
    balls = [
        flying(space, f"{name}{n}", (-(6 + n % 3) * sense, n), (170 * sense, 0), space.ball(0.05))
        for name, sense in (("A", 1), ("B", -1))
        for n in range(30)
    ]
    game = play(space.scene(*balls))
    advance(game, 6)
    assert [space.where(game.tree.find(f"A{n}"))[0] for n in range(30)] == pytest.approx([-0.05] * 30, abs=0.02)


@pytest.mark.parametrize("speed", [15, 55])
def test_a_fast_thin_platform_hits_a_ball_at_rest(play, space, speed):
    game = play(space.scene(space.block("Bat", (-2.3, 0), (0.04, 1)), shot(space, space.ball(0.04), 0)))
    for step in range(1, 15):
        game.tree.find("Bat").position = space.vector(-2.3 + speed * step / 60, 0)
        game.tick()
    assert space.where(game.tree.find("Shot"))[0] > space.where(game.tree.find("Bat"))[0]


@pytest.mark.parametrize("speed", [20, 300])
@pytest.mark.parametrize("running", [0, 8, 40])
def test_a_rigid_shot_hits_a_character_that_runs_across_its_path(play, space, speed, running):
    runner = space.body("Runner", "CharacterBody", (speed * 0.075, -running * 0.075), space.ball(0.2))
    game = play(space.scene(runner, shot(space, space.ball(0.05), speed)))
    game.tick()
    heard = record_signals(game, "Shot", "triggerEnter")
    game.tree.find("Runner").position = space.vector(speed * 0.075, running * (1 / 60 - 0.075))
    for _ in range(8):
        game.tree.find("Runner").velocity = space.vector(0, running)
        game.tree.find("Runner").move_and_slide()
        game.tick()
    assert heard


def test_a_bounce_is_signalled_in_a_world_with_substeps(play, space):
    rope = node("Rope", f"Joint{space.dimension}D", type="rope", target="%Link")
    chain = [
        space.body("Link", "RigidBody", (0, -5), space.ball(0.1)),
        space.body("Load", "RigidBody", (1, -5), space.ball(0.1), rope),
    ]
    for distance in (5.0, 5.25, 5.5, 5.75):
        wall = space.block("Wall", (distance, 0), (0.1, 2))
        game = play(space.scene(wall, *chain, shot(space, space.ball(0.1), 60, restitution=0.9)))
        heard = record_signals(game, "Shot", "triggerEnter", "triggerExit")
        advance(game, 10)
        assert len(heard) == 2


ABSURD = {
    "velocity": lambda body, space, amount: body.set("linearVelocity", [amount] + [0] * (space.dimension - 1)),
    "impulse": lambda body, space, amount: body.apply_impulse([amount / 2] + [0] * (space.dimension - 1)),
    "spin": lambda body, space, amount: body.set("angularVelocity", [amount] * 3 if space.dimension == 3 else amount),
    "gravity": lambda body, space, amount: body.set("gravityScale", amount),
    "blow": lambda body, space, amount: body.tree.physics.apply_impulse(
        body, np.array([amount, 0, 0]), body.rigid_pose[:3] + 0.1
    ),
}


@pytest.mark.parametrize("amount", [1e5, 1e9])
@pytest.mark.parametrize("cause", ABSURD)
def test_an_absurd_speed_leaves_the_body_and_the_world_working(play, space, cause, amount):
    crates = [space.body(name, "RigidBody", (0, y), space.box(1, 1)) for name, y in (("Wild", 2), ("Calm", 6))]
    game = play(space.scene(space.floor(), space.body("Zone", "Area", (9, 2), space.ball(1)), *crates))
    wild = game.tree.find("Wild")
    ABSURD[cause](wild, space, amount)
    advance(game, 3)
    assert np.isfinite(wild.rigid_pose).all()
    wild.gravity_scale, wild.position, wild.velocity = 1, space.vector(20, 6), space.vector(0, 0)
    wild.set("angularVelocity", [0, 0, 0] if space.dimension == 3 else 0)
    advance(game, 30)
    assert space.where(wild) == pytest.approx([20, 4.77], abs=0.1)
    assert space.where(game.tree.find("Calm"))[1] == pytest.approx(4.5, abs=0.1)


def test_a_body_that_starts_absurdly_fast_flies_at_the_top_speed_and_stops_at_a_wall(play, space):
    game = play(space.scene(space.block("Wall", (50, 0), (0.1, 9)), shot(space, space.ball(0.5), 1e9 / space.metre)))
    game.tick()
    assert velocity_of(space, game.tree.find("Shot"))[0] == pytest.approx(2000)
    advance(game, 5)
    assert space.where(game.tree.find("Shot"))[0] == pytest.approx(49.45, abs=0.03)
