"""The Projectile behaviour, which moves a shot in a line or an arc."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Direction, Length, PointArgument
from diorama.runtime.behaviors.combat.ballistics import ballistic_path
from diorama.runtime.behaviors.world_transform import (
    nearest_spatial,
    translate,
    world_direction,
    world_position,
)
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array, Vec, in_3d, normalized
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext

_GUIDE_SECONDS = 2.0


class Projectile(Behavior):
    """Flies in a line, or with gravity in an arc. Give it a DamageOnContact to hurt, and a Lifetime to end."""

    category = "Combat"

    speed = Length(8.0, "How fast it sets off.", "/s", required=True)
    direction = Direction("Which way, in the world. At zero, the way that it faces as it sets off.")
    gravity = Length(0.0, "Positive pulls it down.", "/s²", minimum=-1e9)

    _flight_direction: Vec | None = None
    _inherited_velocity: Vec = (0.0, 0.0, 0.0)
    _fall_speed = 0.0

    def apply(self, name: str) -> None:
        if name == "direction":
            self._flight_direction = None

    @handler("aim", PointArgument("direction"), PointArgument("the shooter's velocity"), optional=2)
    def aim(self, direction: Sequence[float] = (), carry: Sequence[float] = ()) -> None:
        """Sets the flight direction, by default the way the node faces now. Rotating it later does not change it."""
        self._flight_direction = self._unit_direction(direction)
        self._inherited_velocity = tuple(map(float, in_3d(carry))) if len(carry) else (0.0, 0.0, 0.0)

    def guide(self) -> Array:
        dimension = self.node.tree.dimension
        start = world_position(self.node)[:dimension]
        heading = np.array(self._launch_direction()[:dimension])
        return path_segments(ballistic_path(start, heading, self.speed, self.gravity, _GUIDE_SECONDS))

    def fixed_update(self, game: GameContext) -> None:
        """There may be thousands of shots, so this uses plain floats, which are far quicker than small arrays."""
        x, y, z = self._flight_direction = self._launch_direction()
        speed, dt = self.speed, game.dt
        self._fall_speed += self.gravity * dt
        if body := nearest_spatial(self.node):
            carry_x, carry_y, carry_z = self._inherited_velocity
            fall = body.up[1] * self._fall_speed
            step = ((x * speed + carry_x) * dt, (y * speed + carry_y - fall) * dt, (z * speed + carry_z) * dt)
            translate(body, step)
            game.physics.report_travel(body, step)

    def _launch_direction(self) -> Vec:
        return self._flight_direction or self._unit_direction(self.direction if any(self.direction) else ())

    def _unit_direction(self, direction: Sequence[float]) -> Vec:
        """Returns a direction at length 1, or the way that the node faces if it is empty."""
        unit = normalized(np.array(in_3d(direction), float)) if len(direction) else world_direction(self.node)
        return tuple(unit.tolist())


def path_segments(path: Array) -> Array:
    return wireframes.loop(np.pad(path, ((0, 0), (0, 3 - path.shape[1]))))[:-1]
