"""The Vehicle3D node, which turns a rigid body into a car with raycast wheels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, ClassVar

from diorama.runtime.geometry import rotations
from diorama.runtime.nodes.controllers.base import BodyController
from diorama.runtime.nodes.controllers.wheel_model import WheelState, step_wheels
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.physics.bodies import RigidBody3D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf, Record
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.references import ReferenceField

_WHEEL = Record(
    "One wheel.",
    {
        "position": Vector((0.0, 0.0, 0.0), "Where its spring hangs from, on the chassis.", unit="m", required=True),
        "radius": Number(0.35, "Its radius.", unit="m", positive=True),
        "rest": Number(0.3, "The length of its spring with no load.", unit="m", minimum=0),
        "steer": Flag(False, "Whether it turns with the steering."),
        "drive": Flag(False, "Whether the engine turns it."),
    },
)


def _is_scripted(vehicle: Vehicle3D) -> bool:
    return not vehicle.move_action


class Vehicle3D(BodyController):
    """Makes its parent, a RigidBody3D, a car that faces +z. It poses the parent's Wheel0, Wheel1… and their Hub."""

    icon = "mdi6.car"
    dimension = 3
    initial_editor_props: ClassVar = {
        "wheels": [
            {"position": [x, -0.1, z], "steer" if z > 0 else "drive": True} for z in (1.4, -1.4) for x in (-0.8, 0.8)
        ]
    }

    enabled = Flag(True, "When off it is parked, with the brake on.")
    engine_force = Number(1500.0, "For each driven wheel, at full throttle.", unit="N", minimum=0, step=5)
    brake_force = Number(40.0, "The impulse that each wheel's brake holds in a step.", unit="N·s", minimum=0, step=0.25)
    max_steer_deg = Number(32.0, "Full lock.", unit="°", minimum=0, maximum=89, step=0.25)
    friction = Number(2.5, "The tyres' grip.", minimum=0)
    side_friction = Number(1.0, "The share of that grip across a wheel. Less drifts more.", minimum=0, step=0.005)
    suspension_stiffness = Number(30.0, "20 is soft, and 60 is a kart.", minimum=0, step=0.2, group="Suspension")
    suspension_compression = Number(2.3, "Damping as a spring shortens.", minimum=0, group="Suspension")
    suspension_relaxation = Number(3.5, "Damping as it lengthens.", minimum=0, group="Suspension")
    max_travel = Number(0.3, "How far a spring can shorten.", unit="m", minimum=0, group="Suspension")
    move_action = ReferenceField(
        ReferenceKind.ACTION,
        "move",
        "The vector2 that drives and steers. With none, the props below do.",
        group="Controls",
    )
    brake_action = ReferenceField(
        ReferenceKind.ACTION, "brake", "The button that brakes.", when=lambda it: it.move_action, group="Controls"
    )
    throttle = Number(0.0, "Below 0 reverses.", minimum=-1, maximum=1, when=_is_scripted, group="Controls")
    steer = Number(0.0, "1 is full lock to the right.", minimum=-1, maximum=1, when=_is_scripted, group="Controls")
    brake = Number(0.0, "1 is fully on.", minimum=0, maximum=1, when=_is_scripted, group="Controls")
    wheels = ListOf(_WHEEL, "Its wheels.")

    _states: tuple[WheelState, ...] = ()

    @property
    def speed(self) -> float:
        """The vehicle's forward speed, which is negative in reverse."""
        if not isinstance(chassis := self.parent, RigidBody3D):
            return 0.0
        return float(rotations.to_matrix(chassis.rigid_pose[3:])[:, 2] @ chassis.linear_velocity)

    def wheel(self, index: int) -> WheelState:
        return self._states[index] if index < len(self._states) else WheelState(suspension=self.wheels[index]["rest"])

    def readonly_props(self) -> dict[str, Any]:
        return {"speed": self.speed, "wheel": [self.wheel(index)._asdict() for index in range(len(self.wheels))]}

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.parent, RigidBody3D):
            yield Diagnostic("error", "wrong-parent", "A Vehicle3D must be a direct child of a RigidBody3D.")
        if not self.wheels:
            yield Diagnostic("error", "no-wheels", "A Vehicle3D needs at least one wheel in 'wheels'.")

    def fixed_update(self, game: GameContext) -> None:
        chassis = self.parent
        assert isinstance(chassis, RigidBody3D)
        if self.move_action:
            right, down = game.input.optional.vector(self.move_action)
            self.throttle = -down
            self.steer = right
            self.brake = float(game.input.optional.is_pressed(self.brake_action))
        if not self.enabled:
            throttle, steer, brake = 0.0, 0.0, 1.0
        elif self.is_stunned:
            throttle, steer, brake = 0.0, 0.0, 0.0
        else:
            throttle, steer, brake = self.throttle, self.steer, self.brake
        self.clear_knockback()
        if chassis.enabled and game.physics.mass_of(chassis):
            self._states = step_wheels(self, chassis, game, throttle, -math.radians(self.max_steer_deg) * steer, brake)
        self._pose_wheels(chassis)

    def _pose_wheels(self, chassis: RigidBody3D) -> None:
        for index, wheel in enumerate(self.wheels):
            x, y, z = wheel["position"]
            state = self.wheel(index)
            if isinstance(node := self.tree.find(f"Wheel{index}", chassis), Node3D):
                node.position = (x, y - state.suspension, z)
                node.rotation = (0.0, math.degrees(state.steering), 0.0)
                if isinstance(hub := self.tree.find("Hub", node), Node3D):
                    hub.rotation = (math.degrees(state.rotation) % 360, 0.0, 0.0)
