"""The Projectile behaviour, which moves a shot in a line or an arc."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.combat.ballistics import ballistic_path
from runtime.behaviors.measures import Direction, Length, PointArgument
from runtime.behaviors.space import (
    place,
    spatial_of,
    up_of,
    world_direction,
    world_position,
)
from runtime.geometry import outlines
from runtime.geometry.rotations import Array, in_3d, normalized
from runtime.nodes.declared import handler

if TYPE_CHECKING:
    from runtime.game import Game


_GUIDE_SECONDS = 2.0


class Projectile(Behavior):
    """Flies in a line, or with gravity in an arc. Give it a DamageOnContact to hurt, and a Lifetime to end."""

    category = "Combat"

    speed = Length(8.0, "How fast it sets off.", "/s", required=True)
    direction = Direction("Which way, in the world. At zero, the way that it faces as it sets off.")
    gravity = Length(0.0, "Positive pulls it down.", "/s²", minimum=-1e9)

    _heading: Array | None = None
    _carry = np.zeros(3)
    _fall = 0.0

    def apply(self, name: str) -> None:
        if name == "direction":
            self._heading = None

    @handler("aim", PointArgument("direction"), PointArgument("the shooter's velocity"), optional=2)
    def aim(self, direction: Sequence[float] = (), carry: Sequence[float] = ()) -> None:
        """Sets the flight direction, by default the way the node faces now. Rotating it later does not change it."""
        self._heading = normalized(np.array(in_3d(direction), float)) if len(direction) else world_direction(self.node)
        self._carry = np.array(in_3d(carry), float) if len(carry) else np.zeros(3)

    def guide(self) -> Array:
        dimension = self.node.tree.dimension
        start = world_position(self.node)[:dimension]
        heading = self._launch_heading()[:dimension]
        return segments_of(ballistic_path(start, heading, self.speed, self.gravity, _GUIDE_SECONDS))

    def fixed_update(self, game: Game) -> None:
        self._heading = self._launch_heading()
        self._fall += self.gravity * game.dt
        velocity = self._heading * self.speed + self._carry - up_of(self.node) * self._fall
        if body := spatial_of(self.node):
            place(body, world_position(body) + velocity * game.dt)

    def _launch_heading(self) -> Array:
        if self._heading is not None:
            return self._heading
        return normalized(np.array(in_3d(self.direction))) if any(self.direction) else world_direction(self.node)


def segments_of(path: Array) -> Array:
    return outlines.loop(np.pad(path, ((0, 0), (0, 3 - path.shape[1]))))[:-1]
