"""Ray casts, sphere casts and body queries."""

import numpy as np
import pytest

from tests.support.scenes import advance, node, scene


@pytest.fixture
def world(edit, space):
    return edit(
        space.scene(
            space.body("Shooter", "CharacterBody", (0, 0), space.ball(0.5)),
            space.body("Zone", "Area", (2, 0), space.ball(0.5)),
            space.block("Off", (3, 0), (0.5, 4), enabled=False),
            space.body("Crate", "RigidBody", (5, 0), space.box(1, 1), mass=3),
            space.block("Upper", (9, 1.05), (2, 2)),
            space.block("Lower", (9, -1.05), (2, 2)),
            space.block("Wall", (20.5, 0), (1, 9)),
        )
    ).physics


def cast(world, space, radius=0, length=50, direction=(7, 0), origin=(0, 0), exclude="Shooter", **options):
    along = (space.vector(*origin), space.vector(*direction), radius * space.metre, length * space.metre)
    hit = world.cast_sphere(*along, world.tree.find(exclude), **options)
    return hit and (hit.node.name, pytest.approx(hit.distance / space.metre, abs=1e-3))


def test_a_ray_gives_point_normal_and_plain_distance_past_areas_and_disabled_bodies(world, space):
    hit = world.cast_ray(space.vector(0, 0), space.vector(7, 0), 50 * space.metre, world.tree.find("Shooter"))
    assert (hit.node.name, hit.distance / space.metre) == ("Crate", pytest.approx(4.5))
    assert [*space.read(hit.point), *hit.normal] == pytest.approx([4.5, 0, -1, 0, 0], abs=1e-6)


@pytest.mark.parametrize("radius", [0, 0.2])
def test_a_ray_hits_at_zero_from_inside_and_misses_with_no_direction_or_length(world, space, radius):
    assert cast(world, space, radius, exclude="") == ("Shooter", 0)
    assert cast(world, space, radius, direction=(0, 0)) is None
    assert cast(world, space, radius, length=4) is None


def test_a_sphere_cast_does_not_pass_through_a_gap_that_a_ray_does(world, space):
    assert cast(world, space, static_only=True) == ("Wall", 20)
    assert cast(world, space, 0.13, static_only=True)[1] == 8 - 0.12
    assert cast(world, space, 0.3) == ("Crate", 4.2)


def test_a_sphere_cast_hits_what_its_centre_line_misses(world, space):
    assert cast(world, space, 0.5, origin=(0, 0.8), exclude="Shooter") == ("Crate", 4.5 - 0.4)


def test_a_sphere_cast_lands_on_a_far_trimesh(edit):
    ramp = {"shape": "trimesh", "vertices": [0, 0, -90, 0, 0, 90, 200, 20, 0], "indices": [0, 1, 2]}
    hit = edit(scene(node("Ramp", "StaticBody3D", collider=ramp))).physics.cast_sphere([-5, 11, 0], [1, 0, 0], 1, 500)
    assert hit.distance == pytest.approx(5 + 110 - np.sqrt(101), abs=0.02)


def test_velocity_and_mass_come_from_the_solver(play, space):
    walker = space.body("Walker", "CharacterBody", (9, 9), space.ball(0.5), velocity=space.vector(3, 0))
    game = play(space.scene(space.floor(), walker, space.body("Ball", "RigidBody", (0, 50), space.ball(0.5), mass=4)))
    for _ in range(2):
        game.tree.find("Walker").move_and_slide()
        advance(game, 1)
    bodies = [game.tree.find(name) for name in ("Ball", "Walker", "Floor")]
    assert [game.physics.mass_of(body) for body in bodies] == [4, 0, 0]
    velocities = np.array([space.read(game.physics.velocity_of(body)[0]) for body in bodies])
    assert velocities == pytest.approx(np.array([[0, -space.gravity / 30], [3, 0], [0, 0]]))


def test_a_ray_finds_a_surface_that_lies_exactly_on_an_excluded_one(edit, space):
    world = edit(space.scene(*(space.block(name, (5, 0), (2, 2)) for name in "AB"))).physics
    assert [cast(world, space, exclude=name) for name in "AB"] == [("B", 4), ("A", 4)]
