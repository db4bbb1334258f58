"""Particles, trails and billboards."""

import pytest

from tests.support.rendering import instance_positions
from tests.support.scenes import advance, box, node, scene


def test_particles_rise_and_a_burst_finishes(play, space):
    props = {"burst": 20, "rate": 0, "lifetime": [0.5, 0.5], "speed": [200, 200], "spreadDeg": 0}
    game, heard = play(space.scene(node("It", f"Particles{space.dimension}D", **props))), []
    game.tree.find("It").connect("finished", lambda: heard.append(game.ticks))
    advance(game, 16)
    sparks = instance_positions(game.tree.find("It"))
    assert len(sparks) == 20 and space.read(sparks.mean(axis=0)) == pytest.approx((0, 0.5), abs=0.05)
    advance(game, 30)
    assert len(heard) == 1 and 29 <= heard[0] <= 32


def test_a_trail_follows_its_body_for_its_given_duration(play):
    trail = node("Trail", "Trail3D", seconds=0.5)
    game = play(
        scene(node("It", "RigidBody3D", trail, collider=box(1, 1, 1), gravityScale=0, linearVelocity=[6, 0, 0]))
    )
    advance(game, 120)
    along = instance_positions(game.tree.find("It/Trail"))[:, 0]
    assert (along.min(), along.max()) == pytest.approx((9, 12), abs=0.25)


def test_a_billboard_turns_upright_to_the_camera(play):
    game = play(
        scene(
            node("It", "Billboard3D", mode="y"),
            node("Eye", "Camera3D", position=[9, 5, 0], rotation=[0, 90, 0], current=True),
        )
    )
    advance(game, 1)
    assert game.tree.find("It").world_matrix[:3, 2] == pytest.approx((1, 0, 0), abs=1e-6)
