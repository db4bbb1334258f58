"""The Projectile behaviour, which moves a shot in a line or an arc."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Direction, Length, PointArgument
from diorama.runtime.behaviors.combat.ballistics import ballistic_path
from diorama.runtime.behaviors.world_transform import (
    nearest_spatial,
    set_world_transform,
    up_vector,
    world_direction,
    world_position,
)
from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array, in_3d, normalized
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

    _flight_direction: Array | None = None
    _inherited_velocity = np.zeros(3)
    _fall_speed = 0.0

    def apply(self, name: str) -> None:
        if name == "direction":
            self._flight_direction = None

    @handler("aim", PointArgument("direction"), PointArgument("the shooter's velocity"), optional=2)
    def aim(self, direction: Sequence[float] = (), carry: Sequence[float] = ()) -> None:
        """Sets the flight direction, by default the way the node faces now. Rotating it later does not change it."""
        self._flight_direction = (
            normalized(np.array(in_3d(direction), float)) if len(direction) else world_direction(self.node)
        )
        self._inherited_velocity = np.array(in_3d(carry), float) if len(carry) else np.zeros(3)

    def guide(self) -> Array:
        dimension = self.node.tree.dimension
        start = world_position(self.node)[:dimension]
        heading = self._launch_direction()[:dimension]
        return path_segments(ballistic_path(start, heading, self.speed, self.gravity, _GUIDE_SECONDS))

    def fixed_update(self, game: GameContext) -> None:
        self._flight_direction = self._launch_direction()
        self._fall_speed += self.gravity * game.dt
        velocity = (
            self._flight_direction * self.speed + self._inherited_velocity - up_vector(self.node) * self._fall_speed
        )
        if body := nearest_spatial(self.node):
            set_world_transform(body, world_position(body) + velocity * game.dt)
            game.physics.report_travel(body, velocity * game.dt)

    def _launch_direction(self) -> Array:
        if self._flight_direction is not None:
            return self._flight_direction
        return normalized(np.array(in_3d(self.direction))) if any(self.direction) else world_direction(self.node)


def path_segments(path: Array) -> Array:
    return wireframes.loop(np.pad(path, ((0, 0), (0, 3 - path.shape[1]))))[:-1]
