"""How a platform, or any other floor, moves in one step."""

import math
from typing import NamedTuple

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body


class PlatformMotion(NamedTuple):
    """A turn about `centre`, and then a shift."""

    centre: Array
    shift: Array
    turn: Array  # a rotation matrix

    @classmethod
    def between(cls, start: Array, end: Array) -> "PlatformMotion":
        turn = rotations.multiply(end[3:], rotations.inverse(start[3:]))
        return cls(start[:3], end[:3] - start[:3], rotations.to_matrix(turn))

    @classmethod
    def from_velocity(cls, centre: Array, linear: Array, angular: Array, dt: float) -> "PlatformMotion":
        turn = rotations.about_axis(rotations.normalized(angular), math.hypot(*angular.tolist()) * dt)
        return cls(centre, linear * dt, rotations.to_matrix(turn))

    def apply(self, point: Array) -> Array:
        """Returns where a point that is fixed to the platform ends."""
        return self.centre + self.shift + self.turn @ (point - self.centre)

    def shift_at(self, point: Array) -> Array:
        return self.apply(point) - point


class MovedPlatforms(NamedTuple):
    """The static bodies that move in a step. One that is teleported has a motion of zero."""

    motions: dict[Body, PlatformMotion]
    reach: float  # no point of any of them travels further
