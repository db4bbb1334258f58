"""Joints: limits, motors, ropes and springs."""

import math

import numpy as np
import pytest

from diorama.runtime.scene.problems import SceneError
from tests.support.scenes import advance, box, mesh, node, scene
from tests.support.spaces import SPACE_3D


def joint(space, kind, target="%Post", anchor=(0, 0), target_anchor=(0, 0), **props):
    """A hinge turns in the xy plane, and a slide runs upward."""
    axis = {"revolute": [0, 0, 1], "prismatic": [0, 1, 0]} if space.dimension == 3 else {"prismatic": [0, -1]}
    anchors = {"anchor": space.vector(*anchor), "targetAnchor": space.vector(*target_anchor)}
    props = ({"axis": axis[kind]} if kind in axis else {}) | props
    return node("Joint", f"Joint{space.dimension}D", type=kind, target=target, **anchors, **props)


def post(space, at=(0, 0), kind="StaticBody", **props):
    return space.body("Post", kind, at, space.ball(0.1), **props)


def slab(space, at, size, *children, name="Body", **props):
    collider = box(*size, size[1]) if space.dimension == 3 else space.box(*size)
    return space.body(name, "RigidBody", at, collider, *children, **props)


def weightless(space, *children):
    return space.scene(*children, physics={"gravity": [0] * space.dimension})


def watch(game, steps, read):
    return np.array([(game.tick(), read())[1] for _ in range(steps)])


def door(play, space, **props):
    hinge = joint(space, "revolute", anchor=(-0.5, 0), **props)
    game = play(weightless(space, post(space), slab(space, (0.5, 0), (1, 0.1), hinge, mass=20)))
    return game, game.tree.find("Body"), game.tree.find("%Joint")


@pytest.mark.parametrize("newtons", [10, 80])
def test_a_pushed_door_holds_at_110_degrees(play, space, newtons):
    game, body, hinge = door(play, space, limits=[0, 110])
    angles = []
    for _ in range(240):
        across, along = body.world_matrix[:3, 1], body.world_matrix[:3, 0]
        game.physics.apply_impulse(
            body, across * newtons * space.metre / 60, body.rigid_pose[:3] + along * space.metre / 2
        )
        game.tick()
        angles.append(hinge.angle)
    assert angles[-30:] == pytest.approx([110] * 30, abs=0.3)
    assert max(angles) < 115 and hinge.anchor_distance < 0.003 * space.metre


def test_a_slammed_door_does_not_stay_past_its_stop_and_comes_away_again(play, space):
    game, body, hinge = door(play, space, limits=[0, 110])
    body.apply_impulse(np.array([0, 200, 0])[: space.dimension] * space.metre)
    assert np.linalg.norm(body.velocity) == pytest.approx(10 * space.metre)
    angles = watch(game, 30, lambda: hinge.angle)
    assert 109 < angles.max() < 123 and angles[-1] < 110.5
    hinge.motor_speed = -200
    advance(game, 90)
    assert hinge.angle == pytest.approx(0, abs=0.3)


def test_an_impulse_on_a_hinged_body_gives_it_all_of_its_momentum(play, space):
    game, body, _ = door(play, space)
    body.apply_impulse(np.array([0, 20, 0])[: space.dimension] * space.metre)
    advance(game, 10)
    assert np.linalg.norm(body.angular_velocity) == pytest.approx(20 * 0.5 / (20 * (0.25 + 1.01 / 12)), rel=0.02)
    assert game.physics.mass_of(body) == 20


def test_an_off_centre_mill_turns_steadily_and_never_sleeps(play, space):
    game, body, hinge = door(play, space, motorSpeed=40)
    advance(game, 30)
    rates = watch(game, 400, lambda: np.ravel(body.angular_velocity)[-1])
    assert np.degrees(rates) == pytest.approx(40, abs=0.3)
    hinge.motor_speed = 0
    body.angular_damping = 0.5
    advance(game, 60)
    assert np.degrees(np.ravel(body.angular_velocity)[-1]) == pytest.approx(40 * math.exp(-0.5 / 4), rel=0.02)


def lift(play, space, *riders, **props):
    slide = joint(space, "prismatic", target_anchor=(3, 0), limits=[0, 3 * space.metre], **props)
    game = play(space.scene(post(space, (-3, 0)), slab(space, (0, 0), (2, 0.4), slide, mass=100), *riders))
    return game, game.tree.find("%Joint")


@pytest.mark.parametrize("strength", [20, 100])
@pytest.mark.parametrize("load", [0, 50])
def test_a_lift_sags_by_g_over_motor_strength_and_holds_at_its_stops(play, space, strength, load):
    riders = [slab(space, (0, 0.35), (0.6, 0.3), name="Load", mass=load)] if load else []
    game, slide = lift(play, space, *riders, motorSpeed=1.2 * space.metre, motorStrength=strength)
    travel = watch(game, 480, lambda: slide.travel / space.metre)
    assert travel[120] - travel[60] == pytest.approx(1.2 - space.gravity / strength * (1 + load / 100), abs=0.01)
    assert travel[-1] == pytest.approx(3, abs=0.006)
    slide.motor_speed = -2 * space.metre
    advance(game, 120)
    assert slide.travel / space.metre == pytest.approx(0, abs=0.006)
    assert np.abs(game.tree.find("Body").rotation).max() < 0.1


def test_limits_are_live(play, space):
    game, slide = lift(play, space)
    advance(game, 30)
    slide.limits = (-space.metre, 0)
    advance(game, 90)
    assert slide.travel / space.metre == pytest.approx(-1, abs=0.006)
    slide.limits = ()
    advance(game, 60)
    assert slide.travel / space.metre < -5


@pytest.mark.parametrize("held", [True, False])
def test_a_drawbridge_reads_its_actual_angle_and_needs_holding(play, held):
    raised = math.radians(85)
    hinge = node(
        "Hinge",
        "Joint3D",
        type="revolute",
        target="%Post",
        axis=[1, 0, 0],
        anchor=[0, 0, 3.1],
        limits=[0, 85],
        motorSpeed=25 * held,
    )
    centre = [0, 3.1 * math.sin(raised), -3.1 * math.cos(raised)]
    deck = node("Deck", "RigidBody3D", hinge, position=centre, rotation=[85, 0, 0], mass=300, collider=box(3, 0.2, 6.2))
    game = play(scene(post(SPACE_3D), deck))
    hinge = game.tree.find("%Hinge")
    assert hinge.angle == pytest.approx(85)
    advance(game, 240)
    assert hinge.angle == pytest.approx(85 * held, abs=0.3)
    hinge.motor_speed = -25
    advance(game, 240)
    assert hinge.angle == pytest.approx(0, abs=0.3)


def test_a_joint_under_the_static_body_reads_and_drives_from_that_side(play, space):
    hinge = joint(space, "revolute", target="%Body", target_anchor=(-0.5, 0), limits=[-10, 60], motorSpeed=90)
    game = play(
        weightless(
            space, space.body("Post", "StaticBody", (0, 0), space.ball(0.1), hinge), slab(space, (0.5, 0), (1, 0.1))
        )
    )
    advance(game, 90)
    assert game.tree.find("%Joint").angle == pytest.approx(60, abs=0.3)
    assert np.ravel(game.tree.find("Body").rotation)[-1] == pytest.approx(-60, abs=0.3)


def test_a_weld_keeps_two_turned_bodies_as_they_were_and_holds_five_tonnes(play, space):
    weld = joint(space, "fixed", target_anchor=(2, 0))
    game = play(space.scene(post(space), slab(space, (2, 0), (1, 1), weld, mass=5000, rotation=space.turn(30))))
    advance(game, 120)
    assert space.where(game.tree.find("Body")) == pytest.approx([2, 0], abs=0.005)
    assert game.tree.find("Body").rotation == pytest.approx(space.turn(30), abs=0.1)


@pytest.mark.parametrize("kind", ["fixed", "revolute", "prismatic"])
def test_two_jointed_bodies_fall_like_one_with_their_own_gravity_scale_and_damping(play, space, kind):
    props = {"gravityScale": 0.5, "linearDamping": 1, "linearVelocity": space.vector(4, 0)}
    first = slab(space, (1, 0), (1, 0.5), joint(space, kind, anchor=(-1, 0)), mass=3, **props)
    game = play(space.scene(post(space, kind="RigidBody", **props), first))
    advance(game, 60)
    wanted = [4 * math.exp(-1), -space.gravity / 2 * (1 - math.exp(-1))]
    assert space.read(game.tree.find("Body").velocity) == pytest.approx(wanted, rel=0.02)
    assert game.tree.find("%Joint").anchor_distance < 0.002 * space.metre


def chain(space, kind, hook, load=200, towards=(1, 0)):
    links, previous, reach = [], "%Post", 0
    for index in range(7):
        half = 0.25 if index < 6 else 0.5
        own, other = np.multiply(towards, -half).tolist(), np.multiply(towards, reach).tolist()
        tie = joint(space, kind, previous, own, other) if kind != "rope" else joint(space, kind, previous)
        collider, at = space.ball(0.5 if index == 6 else 0.1), np.multiply(towards, 0.5 * index + half).tolist()
        links.append(space.body(f"Link{index}", "RigidBody", at, collider, tie, mass=load if index == 6 else 1))
        previous, reach = f"%Link{index}", 0.25
    return space.scene(hook, *links)


@pytest.mark.parametrize("kind", ["ball", "revolute", "rope"])
def test_a_six_link_chain_holds_a_wrecking_ball(play, space, kind):
    kind = {"ball": "spherical" if space.dimension == 3 else "revolute"}.get(kind, kind)
    game = play(chain(space, kind, post(space, enabled=False)))
    places = watch(game, 300, lambda: space.where(game.tree.find("Link6")))
    assert np.linalg.norm(places, axis=1).max() < 3.5 * 1.04
    assert places[:, 0].min() < -2.5 and places[:, 1].max() < 0.1


def test_a_crane_hook_tows_its_chain_and_goes_only_where_it_is_sent(play, space):
    hook = space.body("Post", "CharacterBody", (0, 0), space.box(0.6, 0.6))
    game = play(chain(space, "spherical" if space.dimension == 3 else "revolute", hook, 20, towards=(0, -1)))
    body = game.tree.find("Post")
    for _ in range(120):
        body.velocity = space.vector(2, 0)
        body.move_and_slide()
        game.tick()
        assert game.tree.find("Link0/Joint").anchor_distance < 0.05 * space.metre
    assert space.where(body) == pytest.approx([4, 0], abs=0.01)


@pytest.mark.parametrize("kind", ["revolute", "prismatic", "fixed", "rope"])
def test_a_moving_static_body_takes_what_is_jointed_to_it(play, space, kind):
    tie = joint(
        space, kind, anchor=(0, 1) if kind != "rope" else (0, 0), **({"limits": [0, 0]} if kind == "prismatic" else {})
    )
    game = play(space.scene(post(space), slab(space, (0, -1), (0.5, 0.5), tie, mass=10, linearDamping=3)))
    for step in range(1, 301):
        game.tree.find("Post").position = tuple(space.vector(min(step, 90) / 30, min(step, 90) / 90))
        game.tick()
    assert space.where(game.tree.find("Body")) == pytest.approx([3, 0], abs=0.03)


@pytest.mark.parametrize("mass", [1, 80])
def test_a_rope_measures_its_length_swings_within_4_percent_and_reels_in(play, space, mass):
    game = play(
        space.scene(
            post(space), space.body("Body", "RigidBody", (3, 0), space.ball(0.2), joint(space, "rope"), mass=mass)
        )
    )
    rope, body = game.tree.find("%Joint"), game.tree.find("Body")
    assert rope.length == pytest.approx(3 * space.metre)
    places = watch(game, 130, lambda: space.where(body))
    assert np.linalg.norm(places, axis=1).max() < 3 * 1.04 and places[:, 0].min() < -2.9
    body.linear_damping = 3
    for _ in range(30):
        rope.length -= 4 * space.metre / 60
        game.tick()
    advance(game, 300)
    assert space.where(body) == pytest.approx([0, -1], abs=0.02)


def test_a_slack_rope_does_nothing_and_its_bodies_still_collide(play, space):
    rope = joint(space, "rope", "%Floor", length=9 * space.metre)
    game = play(space.scene(space.floor(), slab(space, (0, 3), (1, 1), rope)))
    advance(game, 30)
    assert space.read(game.tree.find("Body").velocity)[1] == pytest.approx(-space.gravity / 2)
    advance(game, 60)
    assert space.where(game.tree.find("Body"))[1] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("stiffness", [20, 500, 1e5, 1e8])
def test_a_spring_sags_by_its_load_over_its_stiffness(play, space, stiffness):
    spring = joint(space, "spring", stiffness=stiffness, damping=8, length=space.metre)
    game = play(space.scene(post(space), slab(space, (0, -1), (0.2, 0.2), spring, mass=2)))
    advance(game, 300)
    assert -space.where(game.tree.find("Body"))[1] == pytest.approx(1 + 2 * space.gravity / stiffness, abs=0.005)


@pytest.mark.parametrize(
    ("kind", "props", "touch"),
    [
        ("prismatic", {}, False),
        ("prismatic", {"collide": True}, True),
        ("spring", {}, True),
        ("spring", {"collide": False}, False),
    ],
)
def test_collide_has_a_default_for_each_type_and_governs_only_the_pair(play, space, kind, props, touch):
    tie = joint(space, kind, "%Shelf", **props, **({"stiffness": 0, "damping": 0} if kind == "spring" else {}))
    game = play(space.scene(space.floor(), space.block("Shelf", (0, 2), (3, 0.2)), slab(space, (0, 3), (1, 1), tie)))
    advance(game, 90)
    assert space.where(game.tree.find("Body"))[1] == pytest.approx(2.6 if touch else 0.5, abs=0.02)


def test_a_joint_is_made_and_freed_while_the_game_runs(play, space):
    game = play(space.scene(space.floor(), space.block("Post", (0, 9), (1, 1)), slab(space, (0, 8), (0.5, 0.5))))
    body = game.tree.find("Body")
    advance(game, 20)
    for kind in ("rope", "fixed", "revolute"):
        height = space.where(body)[1]
        made = game.spawn(joint(space, kind, target_anchor=(0, height - 9 if kind != "rope" else 0)), body)
        advance(game, 40)
        assert space.where(body)[1] == pytest.approx(height, abs=0.02)
        made.queue_free()
        advance(game, 15)
        assert space.where(body)[1] < height - 0.2
    body.position = tuple(space.vector(0, 11))
    advance(game, 240)
    assert space.where(body)[1] == pytest.approx(9.75, abs=0.02) and game.physics.is_asleep(body)
    with pytest.raises(SceneError, match="own body"):
        game.spawn(joint(space, "rope", ".."), body)
    assert body.children == []


@pytest.mark.parametrize("gone", ["Post", "Body"])
def test_freeing_either_body_frees_the_joint(play, space, gone):
    lower = slab(space, (0, -2), (0.5, 0.5), joint(space, "revolute", "%Body", (0, 1)), name="Lower")
    game = play(
        space.scene(post(space), slab(space, (0, -1), (0.5, 0.5), joint(space, "revolute", anchor=(0, 1))), lower)
    )
    advance(game, 200)
    game.tree.find(gone).queue_free()
    advance(game, 61)
    assert space.read(game.tree.find("Lower").velocity)[1] == pytest.approx(-space.gravity, rel=0.01)


def test_a_joint_survives_a_new_collider_and_mass_and_a_teleport_of_both_bodies(play, space):
    game, body, hinge = door(play, space, motorSpeed=30)
    advance(game, 60)
    body.collider, body.mass = body.collider | {"offset": tuple(space.vector(0.2, 0))}, 5
    for moved in (body, game.tree.find("Post")):
        moved.position = tuple(np.add(moved.position, space.vector(40, 7)))
    advance(game, 60)
    assert hinge.anchor_distance < 0.003 * space.metre and hinge.angle == pytest.approx(58, abs=3)


def test_a_target_with_no_collider_is_a_point_to_hang_from(play, space):
    game = play(
        space.scene(space.body("Post", "StaticBody", (0, 0), {}), slab(space, (0, -2), (1, 1), joint(space, "rope")))
    )
    advance(game, 60)
    assert space.where(game.tree.find("Body")) == pytest.approx([0, -2], abs=0.02)


def test_a_hinge_on_a_body_that_cannot_turn_holds_it_still(play, space):
    hinge = joint(space, "revolute", anchor=(-1, 0), limits=[-90, 90], motorSpeed=20)
    game = play(space.scene(post(space), slab(space, (1, 0), (1, 1), hinge, fixedRotation=True)))
    advance(game, 60)
    assert space.where(game.tree.find("Body")) == pytest.approx([1, 0], abs=0.02)


def test_a_buggy_of_four_hinges_runs_straight_at_the_speed_of_its_motors(play):
    def wheel(x, z):
        axle = {"axis": [1, 0, 0], "targetAnchor": [x, -0.2, z], "motorSpeed": math.degrees(6 / 0.4) * (z < 0)}
        tyre = mesh(mesh="cylinder", size=[0.4, 0.3, 0.4], rotation=[0, 0, 90])
        hinge = node("Axle", "Joint3D", type="revolute", target="%Chassis", **axle)
        return node(
            f"Wheel{x}{z}",
            "RigidBody3D",
            tyre,
            hinge,
            position=[x, 0.4, z],
            mass=20,
            friction=1,
            collider={"shape": "auto"},
        )

    chassis = node("Chassis", "RigidBody3D", position=[0, 0.6, 0], mass=200, collider=box(1.4, 0.4, 2.6))
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(200, 1, 200))
    game = play(scene(floor, chassis, *(wheel(x, z) for x in (-1, 1) for z in (-1, 1))))
    advance(game, 300)
    assert game.tree.find("Chassis").velocity == pytest.approx((0, 0, 6), abs=0.15)
    assert game.tree.find("Chassis").position[:2] == pytest.approx((0, 0.6), abs=0.25)


@pytest.mark.parametrize("kind", ["fixed", "revolute", "prismatic", "rope"])
def test_anchors_that_are_apart_snap_together_without_flinging_the_body(play, space, kind):
    tie = joint(space, kind, length=space.metre)
    game = play(weightless(space, post(space), space.body("Body", "RigidBody", (4, 0), space.ball(0.3), tie)))
    advance(game, 30)
    assert space.where(game.tree.find("Body")) == pytest.approx([int(kind == "rope"), 0], abs=0.005)


@pytest.mark.parametrize("kind", ["fixed", "prismatic"])
def test_a_small_body_is_held_steady_by_an_anchor_far_outside_it(play, space, kind):
    tie = joint(space, kind, anchor=(-6, 0), limits=[0, 0])
    game = play(space.scene(post(space), space.body("Body", "RigidBody", (6, 0), space.ball(0.1), tie)))
    assert np.abs(watch(game, 120, lambda: space.where(game.tree.find("Body"))) - (6, 0)).max() < 0.01


@pytest.mark.parametrize("kind", ["rope", "spring"])
def test_a_very_short_rope_or_spring_does_not_speed_up_a_fast_body(play, space, kind):
    tie = joint(space, kind, length=0.01 * space.metre, stiffness=1e5)
    game = play(
        space.scene(post(space, enabled=False), slab(space, (0, 0), (1, 1), tie, linearVelocity=space.vector(20, 5)))
    )
    assert watch(game, 120, lambda: np.linalg.norm(game.tree.find("Body").velocity) / space.metre).max() < 21


def test_two_ball_joints_along_an_axis_make_a_hinge(play):
    balls = [
        node(f"J{z}", "Joint3D", type="spherical", target="%Post", anchor=[-1, 0, z], targetAnchor=[0, 0, z])
        for z in (-1, 1)
    ]
    game = play(scene(post(SPACE_3D), slab(SPACE_3D, (1, 0), (2, 0.2), *balls, linearVelocity=[0, 0, 3])))
    places = watch(game, 90, lambda: game.tree.find("Body").position)
    assert places[:, 0].min() < -0.9 and np.abs(places[5:, 2]).max() < 0.02


def test_four_ropes_share_a_platform_and_its_load(play, space):
    ropes = [joint(space, "rope", anchor=(x, 0), target_anchor=(x, 0)) | {"name": f"R{x}"} for x in (-1, -0.9, 0.9, 1)]
    for rope, z in zip(ropes, (-1, 1, -1, 1), strict=True) if space.dimension == 3 else ():
        rope["props"]["anchor"][2] = rope["props"]["targetAnchor"][2] = z
    load = slab(space, (0.3, -2.6), (0.6, 0.6), name="Load", mass=10)
    game = play(
        space.scene(post(space), space.body("Deck", "RigidBody", (0, -3), space.box(2.4, 0.2), *ropes, mass=10), load)
    )
    advance(game, 180)
    assert space.where(game.tree.find("Load")) == pytest.approx([0.3, -2.6], abs=0.05)


@pytest.mark.parametrize("kind", ["ball", "revolute", "rope"])
def test_a_pendulum_keeps_its_length_and_most_of_its_swing_for_ten_seconds(play, space, kind):
    kind = {"ball": "spherical" if space.dimension == 3 else "revolute"}.get(kind, kind)
    tie = joint(space, kind, anchor=(0, 0) if kind == "rope" else (-2, 0))
    game = play(space.scene(post(space), space.body("Body", "RigidBody", (2, 0), space.ball(0.2), tie)))
    places = watch(game, 600, lambda: space.where(game.tree.find("Body")))
    assert np.linalg.norm(places, axis=1) == pytest.approx(2, abs=0.02)
    assert -0.2 < places[-180:, 1].max() <= places[:, 1].max() < 0.01


def test_a_spring_with_no_damping_goes_on_bouncing(play, space):
    spring = joint(space, "spring", stiffness=50, damping=0)
    game = play(space.scene(post(space), slab(space, (0, -1), (0.2, 0.2), spring)))
    heights = watch(game, 300, lambda: space.where(game.tree.find("Body"))[1])
    assert np.ptp(heights[-60:]) == pytest.approx(2 * space.gravity / 50, rel=0.05)
