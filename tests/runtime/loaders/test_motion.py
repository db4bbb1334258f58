"""Bodies and joints move in a loaded level as they do in Diorama's own world. Lengths are in metres."""

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.geometry import rotations
from tests.support.loaders import level_of, loaded
from tests.support.scenes import Space, build, node

THING = "/root/Thing"


def thing(space, *children, at=(0, 0.25), collider=None, **props):
    return space.body("Thing", "RigidBody", at, collider or space.box(0.5, 0.5), *children, **props)


def joint(space, kind, anchor=(0, 0), target_anchor=(0, 0), target="/root/Post", **props):
    if kind == "revolute" and space.dimension == 3:
        props["axis"] = [0, 0, 1]
    anchors = {"anchor": space.vector(*anchor), "targetAnchor": space.vector(*target_anchor)}
    return node("Joint", f"Joint{space.dimension}D", type=kind, target=target, **anchors, **props)


def post(space, *children, kind="StaticBody", **props):
    return space.body("Post", kind, (0, 0), space.ball(0.1), *children, **props)


def spin(space, rate):
    return [0, 0, rate] if space.dimension == 3 else -rate


def drop(space, pick):
    return space.floor(), thing(space, at=(0, pick(1, 3)), mass=pick(1, 20))


def slide(space, pick, floor=0.5, own=0.5):
    return space.floor(friction=floor), thing(space, friction=own, linearVelocity=space.vector(pick(2, 3), 0))


def slide_on_ice(space, pick):
    return slide(space, pick, floor=pick(0.1, 0.3))


def slide_on_rubber(space, pick):
    return slide(space, pick, floor=pick(0.6, 0.8))


def slide_a_slippery_box(space, pick):
    return slide(space, pick, own=pick(0.1, 0.3))


def bounce(space, pick, floor=0.0, own=None):
    own = pick(0.6, 0.8) if own is None else own
    return space.floor(restitution=floor), thing(space, at=(0, 3), collider=space.ball(0.3), restitution=own)


def bounce_on_a_pad(space, pick):
    return bounce(space, pick, floor=pick(0.6, 0.8), own=0)


def bounce_a_ball_on_a_pad(space, pick):
    return bounce(space, pick, floor=pick(0.7, 0.8), own=pick(0.3, 0.6))


def drift(space, pick):
    motion = {"linearVelocity": space.vector(pick(2, 4), 1), "angularVelocity": spin(space, pick(1, 3))}
    return (thing(space, gravityScale=pick(-0.2, 0.2), linearDamping=pick(0.5, 2), angularDamping=1, **motion),)


def spin_about_an_offset_shape(space, pick):
    collider = space.box(0.5, 0.5, offset=space.vector(1, 0.5))
    return (thing(space, collider=collider, gravityScale=0, angularVelocity=spin(space, pick(1, 3))),)


def land_without_turning(space, pick):
    props = {"fixedRotation": True, "rotation": space.turn(pick(10, 30)), "linearDamping": 0.1}
    return space.floor(), thing(space, at=(0, 1), **props)


def fall_through_what_is_not_solid(space, pick):
    area = space.body("Area", "Area", (0, 1), space.box(3, 0.5))
    return space.floor(), area, space.block("Off", (0, 2), (3, 0.5), enabled=False), thing(space, at=(0, pick(3, 4)))


def land_on_a_character(space, pick):
    return space.body("Walker", "CharacterBody", (0, 0), space.box(2, 1)), thing(space, at=(0, pick(1, 2)))


def weld(space, pick):
    return post(space), thing(space, joint(space, "fixed", (-1, 0)), at=(1, 0), mass=pick(1, 20))


def swing_on_a_hinge(space, pick):
    collider = space.box(0.5, 0.5, offset=space.vector(pick(0.2, 0.5), 0))
    return post(space), thing(space, joint(space, "revolute", (-1, 0)), at=(1, 0), collider=collider)


def fall_to_a_limit(space, pick):
    stop = pick(30, 60)
    return post(space), thing(space, joint(space, "revolute", (-1, 0), limits=[-stop, stop]), at=(1, 0))


def hang_from_a_joint_on_the_post(space, pick):
    hinge = joint(space, "revolute", target_anchor=(-1, 0), target=THING, limits=[-pick(20, 30), pick(50, 60)])
    return post(space, hinge), thing(space, at=(1, 0))


def turn_a_motor(space, pick):
    return post(space), thing(space, joint(space, "revolute", motorSpeed=pick(30, 90)), at=(0, 0), mass=pick(1, 20))


def ride_a_lift(space, pick):
    props = {"axis": space.vector(0, 1), "limits": [0, 3 * space.metre], "motorSpeed": pick(1, 2) * space.metre}
    return post(space), thing(space, joint(space, "prismatic", **props), at=(0, 0.5))


def slide_to_a_stop(space, pick):
    slider = joint(space, "prismatic", axis=space.vector(1, -1), limits=[0, pick(0.5, 1) * space.metre])
    return post(space), thing(space, slider, at=(0, 0))


def swing_on_a_rope(space, pick):
    return post(space), thing(space, joint(space, "rope"), at=(pick(1, 2), -2), collider=space.ball(0.2))


def fall_on_a_slack_rope(space, pick):
    rope = joint(space, "rope", (0, 0.25), length=pick(1.5, 2) * space.metre)
    return post(space), thing(space, rope, at=(0, -1), mass=pick(1, 20))


def snap_to_a_distant_anchor(space, pick):
    return post(space), thing(space, joint(space, "revolute", (0, 1)), at=(pick(2, 3), 2))


def turn_on_a_loose_base(space, pick):
    base = space.body("Post", "RigidBody", (0, 0.5), space.box(2, 1), mass=pick(5, 9))
    return space.floor(), base, thing(space, joint(space, "revolute", motorSpeed=60), at=(0, 0.5))


def hang_from_a_character(space, pick):
    return post(space, kind="CharacterBody"), thing(space, joint(space, "revolute", (-1, 0)), at=(1, 0))


def hang_on_a_spring(space, pick):
    return post(space), thing(space, joint(space, "spring", stiffness=pick(20, 80)), at=(0, -1))


def swing_on_a_ball_joint(space, pick):
    return post(space), thing(space, joint(space, "spherical", (-1, 0)), at=(1, 0), linearVelocity=[0, 0, pick(1, 2)])


CASES = [
    drop,
    slide,
    slide_on_ice,
    slide_on_rubber,
    slide_a_slippery_box,
    bounce,
    bounce_on_a_pad,
    bounce_a_ball_on_a_pad,
    drift,
    spin_about_an_offset_shape,
    land_without_turning,
    fall_through_what_is_not_solid,
    land_on_a_character,
    weld,
    swing_on_a_hinge,
    fall_to_a_limit,
    hang_from_a_joint_on_the_post,
    turn_a_motor,
    ride_a_lift,
    slide_to_a_stop,
    swing_on_a_rope,
    fall_on_a_slack_rope,
    snap_to_a_distant_anchor,
    turn_on_a_loose_base,
    hang_from_a_character,
    hang_on_a_spring,
    swing_on_a_ball_joint,
]
BOUNCES = (bounce, bounce_on_a_pad, bounce_a_ball_on_a_pad)
ONLY_IN = {hang_on_a_spring: 2, swing_on_a_ball_joint: 3}
RUNS = [(case, size) for case in CASES for size in (2, 3) if ONLY_IN.get(case, size) == size]


def end_errors(case, dimension, seed):
    """Returns how far the body ends from Diorama's, in metres and in radians, after a second and a half."""
    space = Space(dimension)
    data = space.scene(*case(space, np.random.default_rng(seed).uniform))
    with Game(build(data)) as game, loaded(level_of(data), "zy"[seed % 2]) as world:
        game.tick(90)
        world.run(90)
        ours, theirs = game.find(THING).rigid_pose, world.pose(THING)
    turn = rotations.multiply(rotations.inverse(ours[3:]), theirs[3:])
    return np.linalg.norm(ours[:3] - theirs[:3]) / space.metre, 2 * np.arcsin(min(np.linalg.norm(turn[:3]), 1))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 6))])
@pytest.mark.parametrize(("case", "dimension"), RUNS)
def test_a_body_ends_where_it_does_in_diorama(case, dimension, seed):
    is_bullet_bounce = dimension == 3 and case in BOUNCES  # pushing a multibody out of the floor adds to its bounce
    assert max(end_errors(case, dimension, seed)) < (0.3 if is_bullet_bounce else 0.08)


@pytest.mark.parametrize("seed", range(6))
def test_a_thrown_body_stays_on_its_rope_in_pybullet_at_a_long_time_step(seed):
    space, random = Space(3), np.random.default_rng(seed)
    rope = joint(space, "rope", (0, 0.25), length=2.5, collide=False)
    body = thing(space, rope, at=random.uniform(-1, 1, 2).tolist(), linearVelocity=random.normal(0, 4, 3).tolist())
    with loaded(level_of(space.scene(post(space), body))) as world:
        world.client.setTimeStep(1 / 60)
        world.run(150)
        assert np.linalg.norm(world.pose(THING)[:3]) < 3
