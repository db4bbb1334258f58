"""The vehicle controller."""

import math

import numpy as np
import pytest

from tests.support.scenes import advance, box, node, scene

WHEELS = [{"position": [x, -0.1, z], "steer" if z > 0 else "drive": True} for z in (1.4, -1.4) for x in (-0.8, 0.8)]
SAG = 9.81 / (4 * 30)


@pytest.fixture
def car(play):
    def start(*others, slope=(0, 0, 0), chassis=None, **props):
        wheels = [node(f"Wheel{index}", "Node3D", node("Hub", "Node3D")) for index in range(4)]
        drive = node("Drive", "Vehicle3D", wheels=WHEELS, **props)
        body = node(
            "Car",
            "RigidBody3D",
            drive,
            *wheels,
            position=[0, 0.7, 0],
            mass=800,
            collider=box(1.8, 0.6, 4),
            **chassis or {},
        )
        floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(900, 1, 900))
        game = play(scene(node("Site", "Node3D", floor, body, rotation=list(slope)), *others))
        advance(game, 120)
        return game, game.tree.find("%Car"), game.tree.find("%Drive")

    return start


def test_a_car_settles_on_its_springs_and_poses_its_wheels_on_the_road(car):
    game, body, drive = car()
    assert body.position == pytest.approx((0, 0.75 - SAG, 0), abs=0.002)
    assert drive.wheel(2)[:2] == (True, pytest.approx(0.3 - SAG, abs=0.002))
    assert game.tree.find("%Wheel2").world_matrix[:3, 3] == pytest.approx([-0.8, 0.35, -1.4], abs=0.002)


@pytest.mark.parametrize("way", [1, -1])
def test_up_drives_the_car_along_z_by_its_engine_force_and_then_it_coasts(car, way):
    game, body, drive = car()
    advance(game, 120, move=(0, -way))
    assert drive.speed == pytest.approx(way * 2 * 2 * 1500 / 800, rel=0.01)
    advance(game, 60, move=(0, 0))
    coasting = drive.speed
    advance(game, 60)
    assert drive.speed == pytest.approx(coasting, rel=0.002) and abs(body.position[0]) < 0.01
    assert drive.wheel(0).rotation * 0.35 == pytest.approx(body.position[2], rel=0.02)
    assert game.tree.find("%Wheel0/Hub").rotation[0] == pytest.approx(math.degrees(drive.wheel(0).rotation) % 360)


def test_linear_damping_sets_the_top_speed(car):
    game, _, drive = car(chassis={"linearDamping": 0.6})
    advance(game, 600, move=(0, -1))
    assert drive.speed == pytest.approx(1500 * 2 / 800 / 0.6, rel=0.02)


def test_right_steers_the_car_on_the_circle_that_its_wheelbase_gives(car):
    game, body, drive = car(moveAction="")
    body.velocity, drive.steer = (0, 0, 4), 1
    advance(game, 90)
    assert body.position[0] < -1
    assert drive.speed / -body.angular_velocity[1] == pytest.approx(2.8 / math.tan(math.radians(32)), rel=0.2)
    assert game.tree.find("%Wheel0").rotation == pytest.approx((0, -32, 0))
    assert game.tree.find("%Wheel2").rotation == (0, 0, 0)


def test_a_car_stays_on_its_wheels_in_a_fast_turn_and_drifts_more_with_less_side_friction(car):
    def heading_change(**props):
        game, body, drive = car(moveAction="", **props)
        body.velocity, drive.steer = (0, 0, 25), 1
        for _ in range(60):
            game.tick()
            assert body.world_matrix[1, 1] > 0.97
        return abs(math.atan2(body.velocity[0], body.velocity[2]))

    assert heading_change(sideFriction=0.2) < heading_change() / 2


def test_the_brake_stops_the_car_by_its_impulse(car):
    game, body, drive = car(brakeForce=20)
    body.velocity = (0, 0, 12)
    advance(game, 30, brake=True)
    assert drive.speed == pytest.approx(12 - 30 * 4 * 20 / 800, abs=0.1)
    advance(game, 150)
    assert abs(drive.speed) < 0.01


@pytest.mark.parametrize("slope", [(12, 0, 0), (0, 0, 12)])
def test_a_parked_car_ignores_the_stick_and_holds_on_a_slope(car, slope):
    game, body, drive = car(slope=slope, enabled=False)
    start = body.rigid_pose[:3]
    advance(game, 180, move=(1, -1))
    assert np.linalg.norm(body.rigid_pose[:3] - start) < 0.02 and drive.wheel(0).steering == 0


def test_a_car_drives_through_an_area_level(car):
    game, body, _ = car(node("Gate", "Area3D", position=[0, 0, 8], collider=box(9, 0.5, 4)))
    body.velocity = (0, 0, 10)
    assert np.ptp([(game.tick(), body.position[1])[1] for _ in range(90)]) < 0.002
