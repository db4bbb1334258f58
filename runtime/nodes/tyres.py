"""What a vehicle's springs and tyres do to its chassis in one step."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.rotations import Array, cross, normalized

if TYPE_CHECKING:
    from runtime.game import Game
    from runtime.nodes.bodies import RigidBody3D
    from runtime.nodes.vehicle import Vehicle3D
    from runtime.physics.queries import RayHit

_ROLL_LEVERAGE = 0.1  # at the road, cornering grip would roll any car over, so it acts near the centre's height
_STEEPEST_ROAD = 0.1
_ITERATIONS = 6


class WheelState(NamedTuple):
    """Angles are in radians."""

    contact: bool = False
    suspension: float = 0.0
    rotation: float = 0.0
    steering: float = 0.0


class _Tread(NamedTuple):
    road: RayHit
    load: float  # the spring's impulse
    ahead: Array
    thrust: float  # the engine's impulse


def drive(
    vehicle: Vehicle3D, chassis: RigidBody3D, game: Game, throttle: float, steering: float, brake: float
) -> tuple[WheelState, ...]:
    physics, pose = game.physics, chassis.rigid_pose
    axes = rotations.to_matrix(pose[3:])
    speed, mass = vehicle.speed, physics.mass_of(chassis)
    states, treads = [], []
    for index, wheel in enumerate(vehicle.wheels):
        turn, mount = steering * wheel["steer"], pose[:3] + axes @ wheel["position"]
        road = physics.cast_ray(mount, -axes[:, 1], wheel["rest"] + wheel["radius"], exclude=chassis)
        length, rolling = wheel["rest"], speed
        if road := road if road and road.normal @ axes[:, 1] > _STEEPEST_ROAD else None:
            length = max(road.distance - wheel["radius"], wheel["rest"] - vehicle.max_travel)
            slip = physics.velocity_at(chassis, road.point) - physics.velocity_at(road.node, road.point)
            ahead = normalized(cross(axes @ (math.cos(turn), 0, -math.sin(turn)), road.normal))
            load = _spring(vehicle, wheel["rest"] - length, -float(slip @ road.normal)) * mass
            treads.append(
                _Tread(road, load * game.dt, ahead, vehicle.engine_force * throttle * wheel["drive"] * game.dt)
            )
            rolling = float(slip @ ahead)
        rolled = vehicle.wheel(index).rotation + rolling * game.dt / wheel["radius"]
        states.append(WheelState(road is not None, length, rolled, turn))
    if treads:
        _grip(vehicle, chassis, game, treads, vehicle.brake_force * brake)
    return tuple(states)


def _spring(vehicle: Vehicle3D, squeeze: float, closing: float) -> float:
    """An acceleration, so that one setting suits a car of any weight."""
    damping = vehicle.suspension_compression if closing > 0 else vehicle.suspension_relaxation
    return max(vehicle.suspension_stiffness * squeeze + damping * closing, 0.0)


def _grip(vehicle: Vehicle3D, chassis: RigidBody3D, game: Game, treads: list[_Tread], brake: float) -> None:
    """Each tread has three impulses: its load, then along and across it. The last two stop its slip, if they can."""
    physics, heft = game.physics, game.physics.heft_of(chassis)
    pushes, slips = [], []
    for road, _, ahead, _ in treads:
        raised = road.point + road.normal * ((heft.centre - road.point) @ road.normal) * (1 - _ROLL_LEVERAGE)
        for direction, point in ((road.normal, road.point), (ahead, road.point), (cross(road.normal, ahead), raised)):
            pushes.append((direction, point))
            slip = physics.velocity_at(chassis, point) - physics.velocity_at(road.node, point)
            slips.append(direction @ (slip + physics.gravity * chassis.gravity_scale * game.dt))
    levers = np.array([heft.lever(*push) for push in pushes])
    response = levers @ heft.mobility @ levers.T
    impulses = np.array([(tread.load, 0.0, 0.0) for tread in treads]).ravel()

    def holding(row: int, most: float) -> float:
        return min(max(impulses[row] - (slips[row] + response[row] @ impulses) / response[row, row], -most), most)

    for _ in range(_ITERATIONS):
        for index, tread in enumerate(treads):
            along, across, grip = 3 * index + 1, 3 * index + 2, vehicle.friction * tread.load
            impulses[along] = holding(along, min(brake, grip)) if brake else min(max(tread.thrust, -grip), grip)
            impulses[across] = holding(across, vehicle.side_friction * math.sqrt(grip**2 - impulses[along] ** 2))
    for row, (direction, point) in enumerate(pushes):
        road = treads[row // 3].road
        physics.push(chassis, direction * impulses[row], point)
        physics.push(road.node, -direction * impulses[row], road.point)
