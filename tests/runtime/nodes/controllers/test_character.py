"""The 2D and 3D character controllers, and their cameras."""

import math

import numpy as np
import pytest

from diorama.runtime.host.input.mouse_look import wants_pointer_lock
from diorama.runtime.input.events import LookEvent
from tests.support.scenes import advance, box, mesh, node
from tests.support.spaces import SPACE_2D, SPACE_3D


def player(space, at=(0, 1), **props):
    controller = node("Controller", f"CharacterController{space.dimension}D", **props)
    if space.dimension == 2:
        return space.body("Player", "CharacterBody", at, space.capsule(0.34, 1), controller)
    return space.body(
        "Player", "RigidBody", at, space.capsule(0.34, 1), controller, mesh("Skin"), fixedRotation=True, friction=0
    )


@pytest.fixture
def stand(play):
    def start(space, *level, **props):
        camera = node("Camera", f"Camera{space.dimension}D")
        game = play(space.scene(*(level or [space.floor()]), player(space, **props), camera))
        advance(game, 30)
        return game, game.tree.find("Player")

    return start


def heights(game, space, steps, **actions):
    advance(game, 0, **actions)
    return [(game.tick(), space.where(game.tree.find("Player"))[1] - 0.84)[1] for _ in range(steps)]


def test_the_player_stands_still_on_the_ground(stand, space):
    game, _ = stand(space)
    assert heights(game, space, 30) == pytest.approx([0.005] * 30, abs=0.002)


@pytest.mark.parametrize(("actions", "speed"), [({}, 3), ({"sprint": True}, 6)])
def test_the_player_reaches_its_speed_and_stops(stand, space, actions, speed):
    game, body = stand(space, maxSpeed=3 * space.metre, sprintMultiplier=2)
    advance(game, 20, move=(1, 0), **actions)
    start = space.where(body)[0]
    advance(game, 60)
    assert space.where(body)[0] - start == pytest.approx(speed, rel=0.01)
    advance(game, 20, move=(0, 0))
    stopped = space.where(body)
    advance(game, 20)
    assert space.where(body) == pytest.approx(stopped, abs=1e-4)


def test_a_held_jump_is_one_jump_that_falls_faster_than_it_rises(stand, space):
    game, _ = stand(space, jumpVelocity=5 * space.metre)
    path = heights(game, space, 120, jump=True)
    apex, landing = np.argmax(path), max(step for step, height in enumerate(path) if height > 0.02)
    assert path[apex] == pytest.approx(25 / 2 / space.gravity, abs=0.05)
    assert apex / (landing - apex) == pytest.approx(2.5**0.5, rel=0.1)


@pytest.mark.parametrize(
    ("props", "low", "high"), [({}, 0.7, 0.85), ({"maxJumps": 2}, 1.3, 1.6), ({"jumpCutMultiplier": 0}, 0.1, 0.4)]
)
def test_double_jump_and_jump_cut(stand, space, props, low, high):
    game, _ = stand(space, jumpVelocity=4 * space.metre, **props)
    path = (
        heights(game, space, 5, jump=True) + heights(game, space, 10, jump=False) + heights(game, space, 40, jump=True)
    )
    assert low < max(path[:15] if "jumpCutMultiplier" in props else path) < high


@pytest.mark.parametrize("seconds", [0, 0.2])
def test_coyote_time(stand, space, seconds):
    game, _ = stand(space, space.block("Ledge", (0, -0.5), (2, 1)), coyoteSeconds=seconds)
    states = []
    game.tree.find("%Controller").connect("movementStateChanged", states.append)
    advance(game, 0, move=(1, 0))
    while "airborne" not in states:
        game.tick()
    advance(game, 4)
    assert (max(heights(game, space, 30, jump=True)) > 0.2) == bool(seconds)


@pytest.mark.parametrize("seconds", [0, 0.2])
def test_jump_buffer(stand, space, seconds):
    game, body = stand(space, at=(0, 5), jumpBufferSeconds=seconds)
    while space.where(body)[1] > 1.6:
        game.tick()
    assert (heights(game, space, 25, jump=True)[-1] > 0.3) == bool(seconds)


@pytest.mark.parametrize(("height", "climbs"), [(0.3, True), (0.5, False)])
def test_the_hover_spring_climbs_a_step_without_being_launched(stand, height, climbs):
    game, _ = stand(SPACE_3D, SPACE_3D.floor(), SPACE_3D.block("Ledge", (7, height / 2), (10, height)))
    path = heights(game, SPACE_3D, 90, move=(1, 0))
    assert path[-1] == pytest.approx(height * climbs, abs=0.01)
    assert max(path) < height * climbs + 0.02


@pytest.mark.parametrize(("degrees", "climbs"), [(40, True), (60, False)])
def test_the_hover_spring_climbs_only_walkable_slopes(stand, degrees, climbs):
    game, _ = stand(SPACE_3D, SPACE_3D.floor(), SPACE_3D.block("Slope", (3, 0), (30, 0.2), rotation=[0, 0, degrees]))
    highest = max(heights(game, SPACE_3D, 180, move=(1, 0)))
    assert highest > 5 if climbs else highest < 0.6


@pytest.mark.parametrize(("carry", "kept"), [(True, 1), (False, 0)])
def test_platform_carry(stand, carry, kept):
    game, body = stand(SPACE_3D, platformCarry=carry)
    for step in range(1, 181):
        game.tree.find("Floor").position = (step / 15, step / 60 - 0.5, 0)
        game.tick()
    assert SPACE_3D.where(body) / (12, 3.845) == pytest.approx([kept, 1], abs=0.05)


def test_the_player_pushes_a_crate(stand):
    game, _ = stand(SPACE_3D, SPACE_3D.floor(), SPACE_3D.body("Crate", "RigidBody", (2, 0.5), SPACE_3D.box(1, 1)))
    advance(game, 90, move=(1, 0))
    assert SPACE_3D.where(game.tree.find("Crate"))[0] > 4


@pytest.mark.parametrize(
    ("view", "boom", "pitch", "turns"),
    [("free", 6, 14, True), ("firstPerson", 0, 0, True), ("quarter", 6, 35.264, False), ("side", 6, 0, False)],
)
def test_each_view_places_the_camera(stand, view, boom, pitch, turns):
    game, body = stand(SPACE_3D, view=view, camDistance=6, eyeHeight=1, camLerp=0)
    camera, tilt = game.camera.world_matrix, math.radians(pitch)
    backward = np.array([0, math.sin(tilt), math.cos(tilt)])
    assert camera[:3, 2] == pytest.approx(backward)
    assert camera[:3, 3] - body.rigid_pose[:3] == pytest.approx(np.array([0, 1, 0]) + boom * backward)
    assert (wants_pointer_lock(game), game.tree.find("%Skin").visible) == (turns, view != "firstPerson")


@pytest.mark.parametrize(("view", "heading"), [("free", [1, 0]), ("quarter", [0, -1]), ("side", [0, 0])])
def test_forward_follows_the_mouse_only_in_views_that_turn(stand, view, heading):
    game, body = stand(SPACE_3D, view=view)
    game.input.send(LookEvent((math.pi / 2 / 0.0028, 0)))
    advance(game, 25, move=(0, -1))
    assert np.array(body.linear_velocity)[[0, 2]] / 4 == pytest.approx(heading, abs=0.01)
    if any(heading):
        assert game.tree.find("%Skin").world_matrix[[0, 2], 2] == pytest.approx(heading, abs=0.02)


def test_pitch_is_limited_and_the_camera_stays_out_of_the_floor(stand):
    game, _ = stand(SPACE_3D, pitchMin=-0.8)
    game.input.send(LookEvent((0, -5000)))
    advance(game, 2)
    assert game.tree.find("%Controller").pitch == -0.8
    assert 0 < game.camera.world_matrix[1, 3] < 0.4


def test_top_down_walks_every_way_with_no_gravity(stand):
    game, body = stand(SPACE_2D, SPACE_2D.block("Wall", (0, 3.5), (20, 1)), mode="topDown", maxSpeed=200)
    assert SPACE_2D.where(body) == pytest.approx([0, 1])
    advance(game, 120, move=(0.6, -0.8))
    assert SPACE_2D.where(body) == pytest.approx([2.4, 2.16], abs=0.1)


def test_a_trampoline_bounces_no_higher_than_the_fall(stand):
    game, _ = stand(SPACE_3D, SPACE_3D.floor(restitution=0.9), at=(0, 5.84))
    assert max(heights(game, SPACE_3D, 400)[30:]) == pytest.approx(5 * 0.9**2, rel=0.1)


def test_turning_the_skin_of_an_auto_player_neither_rebuilds_nor_tilts_it(play):
    rig = player(SPACE_3D)
    rig["props"]["collider"] = {"shape": "auto"}
    rig["children"][1] = mesh("Skin", mesh="capsule", size=[0.34, 1, 0.34])
    game = play(SPACE_3D.scene(SPACE_3D.floor(), SPACE_3D.block("Ledge", (5, 0.3), (8, 0.6)), rig))
    body = game.tree.find("Player")
    collider = game.physics.colliders.by_node[body]
    advance(game, 60, move=(1, 0.2))
    assert game.physics.colliders.by_node[body] is collider
    assert body.rotation == pytest.approx((0, 0, 0), abs=1e-6)


@pytest.mark.parametrize(("gap", "shortens"), [(0.1, True), (0.5, False)])
def test_the_camera_boom_stops_short_of_a_corner_that_it_would_graze(stand, gap, shortens):
    house = node("House", "StaticBody3D", position=[1 + gap, 2, 3], collider={"shape": "box", "size": [2, 4, 2]})
    game, _ = stand(SPACE_3D, SPACE_3D.floor(), house)
    assert (game.camera.world_matrix[2, 3] < 2) == shortens


def test_a_turning_floor_carries_the_3d_player_round(stand):
    game, body = stand(SPACE_3D, SPACE_3D.body("Floor", "StaticBody", (0, -0.5), box(12, 1, 12)), at=(3, 1))
    for step in range(1, 181):
        game.tree.find("Floor").rotation = (0, step / 2, 0)
        game.tick()
    assert body.position == pytest.approx((0, 0.845, -3), abs=0.15)


def test_a_dash_is_level_covers_its_distance_and_comes_once_in_the_air(stand):
    game, body = stand(SPACE_2D, dashSpeed=900, dashSeconds=0.2, dashCooldown=0, jumpVelocity=900)

    def dash():
        start = SPACE_2D.where(body)
        advance(game, 12, dash=True)
        advance(game, 0, dash=False)
        return SPACE_2D.where(body) - start

    advance(game, 1, move=(-1, 0))
    advance(game, 10, move=(0, 0), jump=True)
    assert dash() == pytest.approx([-1.8, 0], abs=1e-6)
    game.tick()
    assert abs(dash()[0]) < 0.5
    advance(game, 90)
    assert dash()[0] == pytest.approx(-1.8)


@pytest.mark.parametrize(("props", "dashes"), [({}, 0), ({"dashSpeed": 600, "dashCooldown": 0.35}, 2)])
def test_a_dash_needs_a_speed_and_waits_for_its_cooldown(stand, props, dashes):
    game, body = stand(SPACE_2D, **props)
    fast_steps = 0
    for step in range(60):
        advance(game, 1, dash=step % 2 == 0)
        fast_steps += body.velocity[0] > 500
    assert fast_steps == 9 * dashes


def test_ice_does_not_slide_the_3d_player(stand):
    game, body = stand(SPACE_3D, SPACE_3D.floor(friction=0))
    advance(game, 30, move=(1, 0))
    assert body.velocity[0] == pytest.approx(4)
    advance(game, 10, move=(0, 0))
    assert body.velocity[0] == pytest.approx(0, abs=1e-6)
