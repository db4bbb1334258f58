"""The raycast wheel model: the suspension and tyre impulses that act on a vehicle's chassis in one step."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.protocols import GameContext

if TYPE_CHECKING:
    from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
    from diorama.runtime.nodes.physics.bodies import RigidBody3D

_ROLL_LEVERAGE = 0.1  # side grip acts near the centre of mass's height; at the road it would roll any car over
_MIN_ROAD_ALIGNMENT = 0.1
_ITERATIONS = 6


class WheelState(NamedTuple):
    """The state of one wheel. Angles are in radians."""

    contact: bool = False
    suspension: float = 0.0
    rotation: float = 0.0
    steering: float = 0.0


class _WheelContact(NamedTuple):
    road: RayHit
    load: float  # the spring's impulse
    forward: Array
    thrust: float  # the engine's impulse


def step_wheels(
    vehicle: Vehicle3D, chassis: RigidBody3D, game: GameContext, throttle: float, steering: float, brake: float
) -> tuple[WheelState, ...]:
    physics = game.physics
    pose = chassis.rigid_pose
    axes = rotations.to_matrix(pose[3:])
    speed = vehicle.speed
    mass = physics.mass_of(chassis)
    states, contacts = [], []
    for index, wheel in enumerate(vehicle.wheels):
        steer_angle = steering if wheel["steer"] else 0.0
        mount = pose[:3] + axes @ wheel["position"]
        road = physics.cast_ray(mount, -axes[:, 1], wheel["rest"] + wheel["radius"], for_body=chassis)
        if road and road.normal @ axes[:, 1] <= _MIN_ROAD_ALIGNMENT:
            road = None
        length = wheel["rest"]
        rolling_speed = speed
        if road:
            length = max(road.distance - wheel["radius"], wheel["rest"] - vehicle.max_travel)
            slip = physics.velocity_at(chassis, road.point) - physics.velocity_at(road.node, road.point)
            ahead = normalized(cross(axes @ (math.cos(steer_angle), 0, -math.sin(steer_angle)), road.normal))
            load = _suspension_acceleration(vehicle, wheel["rest"] - length, -float(slip @ road.normal)) * mass
            thrust = vehicle.engine_force * throttle * game.dt if wheel["drive"] else 0.0
            contacts.append(_WheelContact(road, load * game.dt, ahead, thrust))
            rolling_speed = float(slip @ ahead)
        rolled = vehicle.wheel(index).rotation + rolling_speed * game.dt / wheel["radius"]
        states.append(WheelState(road is not None, length, rolled, steer_angle))
    if contacts:
        _apply_wheel_impulses(vehicle, chassis, game, contacts, vehicle.brake_force * brake)
    return tuple(states)


def _suspension_acceleration(vehicle: Vehicle3D, compression: float, compression_speed: float) -> float:
    """Returns the suspension's push as an acceleration, so that one setting suits a car of any mass."""
    damping = vehicle.suspension_compression if compression_speed > 0 else vehicle.suspension_relaxation
    return max(vehicle.suspension_stiffness * compression + damping * compression_speed, 0.0)


def _apply_wheel_impulses(
    vehicle: Vehicle3D, chassis: RigidBody3D, game: GameContext, contacts: list[_WheelContact], brake: float
) -> None:
    """Solves and applies three impulses for each wheel contact: its load, then forward and sideways friction.

    The friction impulses stop the wheel from slipping, as far as its grip allows.
    """
    physics = game.physics
    mass_properties = physics.mass_properties_of(chassis)
    pushes, slips = [], []
    for road, _, ahead, _ in contacts:
        raised = road.point + road.normal * ((mass_properties.centre - road.point) @ road.normal) * (1 - _ROLL_LEVERAGE)
        for direction, point in ((road.normal, road.point), (ahead, road.point), (cross(road.normal, ahead), raised)):
            pushes.append((direction, point))
            slip = physics.velocity_at(chassis, point) - physics.velocity_at(road.node, point)
            slips.append(direction @ (slip + physics.gravity * chassis.gravity_scale * game.dt))
    jacobian = np.array([mass_properties.jacobian(*push) for push in pushes])
    response = jacobian @ mass_properties.inverse_inertia @ jacobian.T
    impulses = np.array([(contact.load, 0.0, 0.0) for contact in contacts]).ravel()

    def friction_impulse(row: int, limit: float) -> float:
        return min(max(impulses[row] - (slips[row] + response[row] @ impulses) / response[row, row], -limit), limit)

    for _ in range(_ITERATIONS):
        for index, contact in enumerate(contacts):
            along, across = 3 * index + 1, 3 * index + 2
            grip = vehicle.friction * contact.load
            impulses[along] = (
                friction_impulse(along, min(brake, grip)) if brake else min(max(contact.thrust, -grip), grip)
            )
            impulses[across] = friction_impulse(
                across, vehicle.side_friction * math.sqrt(grip**2 - impulses[along] ** 2)
            )
    for row, (direction, point) in enumerate(pushes):
        road = contacts[row // 3].road
        physics.apply_impulse(chassis, direction * impulses[row], point)
        physics.apply_impulse(road.node, -direction * impulses[row], road.point)
