"""A 2D level in a space that belongs to the caller."""

import math
import pickle

import numpy as np
import pymunk
import pytest

import diorama
from tests.support.loaders import level_of, loaded
from tests.support.scenes import box, node
from tests.support.spaces import SPACE_2D as SPACE
from tests.support.tiles import tiles


def level(*children, **header):
    return level_of(SPACE.scene(*children, **header))


def own_box(space, at, velocity=(0, 0), **surface):
    body = pymunk.Body(1, math.inf)
    body.position, body.velocity = at, velocity
    shape = pymunk.Poly.create_box(body, (20, 20))
    for name, value in surface.items():
        setattr(shape, name, value)
    space.add(body, shape)
    return body


def test_a_body_has_its_node_s_origin_and_values():
    collider = box(40, 20, offset=[30, 0])
    props = {"mass": 6, "friction": 0.2, "restitution": 0.4, "linearVelocity": [5, 6], "angularVelocity": 2}
    crate = node("Crate", "RigidBody2D", position=[10, 20], rotation=90, collider=collider, **props)
    with loaded(level(crate, physics={"gravity": [1, 500]})) as world:
        body = world.bodies["/root/Crate"]
        (shape,) = body.shapes
        assert world.space.gravity == (1, 500)
        assert (*body.position, body.angle) == pytest.approx((10, 20, math.pi / 2))
        assert (body.mass, *body.center_of_gravity, body.moment) == pytest.approx((6, 30, 0, 1000))
        assert (shape.friction, shape.elasticity, *body.velocity, body.angular_velocity) == (0.2, 0.4, 5, 6, 2)


def test_the_caller_s_bodies_handlers_and_settings_stay_and_a_level_can_be_added_twice():
    space, touches = pymunk.Space(), []
    space.iterations, space.damping = 7, 0.9
    space.on_collision(None, None, begin=lambda *_: touches.append("any"))
    space.on_collision(1, None, pre_solve=lambda *_: touches.append("own"))
    own = own_box(space, (0, -50), collision_type=1)
    first, second = (diorama.add_to_pymunk(level(SPACE.floor()), space) for _ in range(2))
    for _ in range(60):
        space.step(1 / 60)
    assert set(space.bodies) == {own, first["/root/Floor"], second["/root/Floor"]}
    assert (space.iterations, space.damping, set(touches)) == (7, 0.9, {"any", "own"})
    assert own.position.y == pytest.approx(-10, abs=0.5)


@pytest.mark.parametrize(("floor", "own", "friction"), [(0.5, 0.5, 0.5), (0.1, 0.5, 0.1), (0.5, 0.9, 0.9)])
def test_the_caller_s_shape_slides_by_diorama_s_rule(floor, own, friction):
    with loaded(level(SPACE.floor(friction=floor))) as world:
        body = own_box(world.space, (0, -10), (200, 0), friction=own)
        world.run(180)
        assert body.position.x == pytest.approx(200**2 / (2 * friction * 980), abs=4)


@pytest.mark.parametrize(("floor", "own"), [(0, 0.7), (0.7, 0), (0.7, 0.4)])
def test_the_caller_s_shape_bounces_by_diorama_s_rule(floor, own):
    with loaded(level(SPACE.floor(restitution=floor), physics={"gravity": [0, 0]})) as world:
        body = own_box(world.space, (0, -50), (0, 200), elasticity=own)
        world.run(30)
        assert body.velocity.y == pytest.approx(-140, abs=1)


@pytest.mark.parametrize(
    "platform",
    [
        node("Ledge", "StaticBody2D", position=[48, 4], collider=box(96, 8, oneWay=True)),
        tiles([[1, 1, 1]], oneWayTiles=[0]),
    ],
)
def test_a_body_jumps_through_a_one_way_platform_and_lands_on_it(platform):
    with loaded(level(platform)) as world:
        body = own_box(world.space, (48, 60), (0, -450))
        world.run(120)
        assert body.position.y == pytest.approx(-10, abs=0.5)


def test_a_box_slides_over_the_seams_of_a_tile_map():
    cells = np.array([[1, 1, 2, 2] * 5, [1, 1, 0, 0] * 5])
    with loaded(level(tiles(cells, oneWayTiles=[1]))) as world:
        body = own_box(world.space, (20, -9.5), (300, 0))
        world.run(100)
        assert (*body.velocity, body.position.y) == pytest.approx((300, 0, -10), abs=1)


def test_a_contact_with_tiles_that_the_caller_refuses_stays_refused():
    def refuse(arbiter, space, data):
        arbiter.process_collision = False

    with loaded(level(tiles([[1, 1]]))) as world:
        world.space.on_collision(1, None, begin=refuse)
        ghost = own_box(world.space, (32, -30), collision_type=1)
        world.run(60)
        assert ghost.position.y > 100


def test_an_area_senses_and_follows_its_body_and_a_disabled_body_senses_nothing():
    area = node("Reach", "Area2D", position=[100, 0], collider=box(20, 20))
    crate = SPACE.body("Crate", "RigidBody", (0, 1), SPACE.ball(0.1), area)
    off = SPACE.block("Off", (0, 0.6), (9, 0.1), enabled=False)
    with loaded(level(crate, off, SPACE.block("Wall", (1, 0), (0.5, 0.5)))) as world:
        names, touches = {body: path for path, body in world.bodies.items()}, []
        world.space.on_collision(begin=lambda arbiter, *_: touches.append({names[it] for it in arbiter.bodies}))
        world.run(60)
        assert touches == [{"/root/Crate/Reach", "/root/Wall"}]
        assert world.pose("/root/Crate/Reach")[:2] == pytest.approx(world.pose("/root/Crate")[:2] + np.array([100, 0]))


def test_a_pickled_space_goes_on_as_the_first_does():
    motor = node("Motor", "Joint2D", type="revolute", target="../../Tiles", targetAnchor=[0, -300], motorSpeed=90)
    wheel = SPACE.body("Wheel", "RigidBody", (0, 3), SPACE.ball(0.2), motor)
    crate = SPACE.body("Crate", "RigidBody", (0.3, 0.5), SPACE.box(0.2, 0.2), linearDamping=1)
    with loaded(level(tiles([[1, 1]]), wheel, crate)) as world:
        world.run(5)
        space, bodies = pickle.loads(pickle.dumps((world.space, world.bodies)))
        world.run(60)
        for _ in range(60):
            space.step(1 / 60)
        for path, body in world.bodies.items():
            assert (*bodies[path].position, bodies[path].angle) == pytest.approx((*body.position, body.angle), abs=0.01)


def test_plain_bodies_slide_on_each_other_with_the_default_friction():
    slab = SPACE.body("Slab", "RigidBody", (0, 0.1), SPACE.box(9, 0.2), mass=50)
    crate = SPACE.body("Crate", "RigidBody", (0, 0.3), SPACE.box(0.5, 0.2), linearVelocity=[200, 0])
    with loaded(level(SPACE.floor(), slab, crate)) as world:
        world.run(60)
        assert world.pose("/root/Crate")[0] == pytest.approx(200**2 / (2 * 0.5 * 980), abs=4)
