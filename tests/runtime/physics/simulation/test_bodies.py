"""Rigid and static bodies in a running game."""

import math
import sys

import numpy as np
import pytest

from tests.support.bodies import floating, velocity_of
from tests.support.scenes import Space, advance, node, scene


def test_a_body_falls_and_rests_on_the_floor(play, space):
    game = play(
        space.scene(space.floor(), space.body("Pill", "RigidBody", (0, 3), space.capsule(0.34, 1), fixedRotation=True))
    )
    pill = game.tree.find("Pill")
    advance(game, 30)
    assert velocity_of(space, pill) == pytest.approx([0, -space.gravity / 2])
    advance(game, 90)
    assert space.where(pill) == pytest.approx([0, 0.84], abs=0.005)


def test_gravity_scale_and_damping(play, space):
    rising = space.body("Rising", "RigidBody", (0, 0), space.ball(0.5), gravityScale=-0.5)
    moving = {"linearVelocity": space.vector(10, 0), "angularVelocity": space.turn(4), "gravityScale": 0}
    dragged = space.body("Dragged", "RigidBody", (9, 0), space.ball(0.5), linearDamping=0.5, angularDamping=2, **moving)
    game = play(space.scene(rising, dragged))
    advance(game, 60)
    assert velocity_of(space, game.tree.find("Rising"))[1] == pytest.approx(space.gravity / 2)
    assert velocity_of(space, game.tree.find("Dragged"))[0] == pytest.approx(10 * math.exp(-0.5))
    assert np.linalg.norm(game.tree.find("Dragged").angular_velocity) == pytest.approx(4 * math.exp(-2))


def test_a_falling_body_keeps_a_local_pose_under_a_turned_parent(play, space):
    ball = space.body("Ball", "RigidBody", (2, 0), space.ball(0.5) | {"offset": space.vector(0.3, 0)})
    game = play(space.scene(node("Arm", f"Node{space.dimension}D", ball, rotation=space.turn(90))))
    advance(game, 30)
    x, y = space.where(game.tree.find("%Ball"))
    assert (x, y) == pytest.approx((0, 2 - space.gravity / 8), abs=0.05)
    assert space.read(game.tree.find("%Ball").position) == pytest.approx([y, 0], abs=1e-6)


def test_a_moved_static_body_carries_a_crate(play, space):
    game = play(space.scene(space.floor(), space.body("Crate", "RigidBody", (0, 0.5), space.box(1, 1))))
    for step in range(1, 181):
        game.tree.find("Floor").position = tuple(space.vector(step / 60, -0.5))
        game.tick()
    assert space.where(game.tree.find("Crate"))[0] == pytest.approx(3, rel=0.05)


def test_respawn_returns_its_parent_at_rest_but_not_from_a_deep_floor(play, space):
    def faller(name, x):
        return space.body(name, "RigidBody", (x, 1), space.ball(0.5), node("Catch", "Respawn"))

    game = play(space.scene(space.block("Pit", (0, -30), (4, 8)), faller("Lands", 0), faller("Misses", 9)))
    misses, seen = game.tree.find("Misses"), []
    game.tree.find("Misses/Catch").connect(
        "respawned", lambda: seen.append([*space.where(misses), *velocity_of(space, misses)])
    )
    advance(game, 240)
    assert seen == [pytest.approx([9, 1, 0, 0])]
    assert space.where(game.tree.find("Lands"))[1] == pytest.approx(-25.5, abs=0.02)


def test_fixed_rotation_holds_from_the_first_step(play, space):
    crate = space.body(
        "Crate", "RigidBody", (0.9, 0.99), space.box(1, 1), fixedRotation=True, linearVelocity=space.vector(0, -5)
    )
    game = play(space.scene(space.block("Post", (0, 0), (1, 1)), crate))
    advance(game, 5)
    assert np.abs(game.tree.find("Crate").rotation).max() < 1e-9


def test_each_prop_is_live_on_the_next_step(play, space):
    game = play(space.scene(floating(space, linearVelocity=space.vector(4, 0), angularVelocity=space.turn(3))))
    ball = game.tree.find("Ball")
    advance(game, 5)
    ball.gravity_scale, ball.linear_damping, ball.angular_damping, ball.mass = 2, 6, 12, 7
    game.tick()
    assert velocity_of(space, ball) == pytest.approx([4 * math.exp(-0.1), -space.gravity / 30], rel=0.1)
    assert velocity_of(space, ball)[0] == pytest.approx(4 * math.exp(-0.1))
    assert np.linalg.norm(ball.angular_velocity) == pytest.approx(3 * math.exp(-0.2))
    assert game.physics.mass_of(ball) == 7
    ball.fixed_rotation, turned = True, ball.rotation
    ball.angular_velocity = space.turn(5)
    game.tick()
    assert ball.rotation == pytest.approx(turned) and not np.any(ball.angular_velocity)
    ball.fixed_rotation, ball.angular_damping = False, 0
    ball.angular_velocity = space.turn(5)
    game.tick()
    assert ball.angular_velocity == pytest.approx(space.turn(5))


def test_an_impulse_composes_with_a_velocity_written_in_the_same_tick(play, space):
    game = play(space.scene(floating(space, mass=2)))
    ball = game.tree.find("Ball")
    ball.velocity = space.vector(2, 0)
    ball.apply_impulse(space.vector(0, 6))
    assert velocity_of(space, ball) == pytest.approx([2, 3])
    advance(game, 60)
    assert space.where(ball) == pytest.approx([2, 3])


def test_a_teleport_and_a_replaced_collider_keep_the_motion(play, space):
    game = play(space.scene(floating(space, linearVelocity=space.vector(1, 0))))
    ball = game.tree.find("Ball")
    game.tick()
    ball.position = tuple(space.vector(50, 9))
    ball.collider = space.box(3, 1)
    advance(game, 60)
    assert space.where(ball) == pytest.approx([51, 9])
    assert np.ptp(game.physics.bounds_of(ball)[:, 0]) / space.metre == pytest.approx(3, abs=0.01)


def test_a_positive_spin_about_y_turns_z_toward_x_and_a_heading_past_90_reads_as_euler_xyz(play):
    game = play(scene(floating(Space(3), angularVelocity=[0, math.radians(120), 0])))
    advance(game, 60)
    assert np.abs(game.tree.find("Ball").rotation) == pytest.approx([180, 60, 180], abs=0.01)
    assert game.tree.find("Ball").world_matrix[0, 2] == pytest.approx(math.sin(math.radians(120)), abs=1e-3)


def test_a_turning_static_body_sweeps_a_ball_aside(play, space):
    game = play(space.scene(space.block("Blade", (0, 0), (6, 0.2)), floating(space, at=(2, 1))))
    for step in range(1, 31):
        game.tree.find("Blade").rotation = space.turn(2 * step)
        game.tick()
    assert velocity_of(space, game.tree.find("Ball"))[1] > 2


def test_a_rolling_ball_stops_only_with_angular_damping(play, space):
    def ball(name, x, damping):
        props = {"friction": 0.6, "restitution": 0.3, "angularDamping": damping, "linearVelocity": space.vector(4, 0)}
        return space.body(name, "RigidBody", (x, 0.2), space.ball(0.2), **props)

    game = play(space.scene(space.floor(), ball("Free", 20, 0), ball("Golf", 0, 2)))
    advance(game, 60)
    rolling = velocity_of(space, game.tree.find("Free"))[0]
    advance(game, 360)
    assert velocity_of(space, game.tree.find("Free"))[0] == pytest.approx(rolling, rel=0.005) and rolling > 2.5
    assert velocity_of(space, game.tree.find("Golf"))[0] < 0.08


def test_static_bodies_cost_no_python_in_a_step(play, space):
    def calls(count):
        blocks = [space.block(f"B{n}", (3 * n, 20), (1, 1), friction=0.9) for n in range(count)]
        ball = space.body("Ball", "RigidBody", (0, 1), space.ball(0.5), friction=0.7)
        game, lines = play(space.scene(space.floor(friction=0.9), ball, *blocks)), []
        advance(game, 40)

        def trace(*event):
            lines.append(event)
            return trace

        sys.settrace(trace)
        game.tick()
        sys.settrace(None)
        return len(lines)

    assert calls(300) < calls(3) + 100


def test_a_ball_dropped_exactly_on_a_seam_stays_there(play, space):
    tiles = [space.block(f"Tile{x}", (x, -0.5), (2, 1)) for x in (-1, 1)]
    game = play(space.scene(*tiles, space.body("Ball", "RigidBody", (0, 2), space.ball(0.5))))
    advance(game, 90)
    assert space.where(game.tree.find("Ball")) == pytest.approx([0, 0.5], abs=0.03)
