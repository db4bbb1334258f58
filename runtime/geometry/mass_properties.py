"""The mass and inertia of a rigid body."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array


class MassProperties(NamedTuple):
    """The mass and inertia of a dynamic body. Velocities and impulses have three linear parts, then three angular."""

    pose: Array
    mass: float
    moments: Array  # about the body's own axes; 0 where it can't rotate

    @property
    def centre(self) -> Array:
        return self.pose[:3]

    @property
    def inertia(self) -> Array:
        """The 6×6 matrix that turns a velocity into a momentum."""
        return self._world_matrix(self.mass, self.moments)

    @property
    def inverse_inertia(self) -> Array:
        """The 6×6 matrix that turns an impulse into a change of velocity."""
        return self._world_matrix(1 / self.mass, np.divide(1, self.moments, out=np.zeros(3), where=self.moments > 0))

    def jacobian(self, direction: Array, point: Array) -> Array:
        """Returns the linear and angular impulse that a unit impulse along `direction` at `point` gives."""
        return np.concatenate([direction, rotations.cross(point - self.centre, direction)])

    def _world_matrix(self, linear: float, angular: Array) -> Array:
        axes = rotations.to_matrix(self.pose[3:])
        matrix = np.eye(6) * linear
        matrix[3:, 3:] = axes * angular @ axes.T
        return matrix
