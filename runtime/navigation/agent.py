"""The size and abilities of whoever walks, and the three kinds of level that it can walk in."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from diorama.runtime.geometry.rotations import Array


@dataclass(frozen=True)
class Agent:
    """Lengths are in the scene's units. Seen from above in 2D, only the radius counts."""

    radius: float
    height: float
    max_slope: float = 45.0  # in degrees
    step_height: float = 0.0
    is_rounded: bool = True  # a capsule, or else a cylinder (a rectangle in 2D)

    def __post_init__(self) -> None:
        if not (0 < self.radius < math.inf and 0 < self.height < math.inf):
            raise ValueError("an agent's radius and height must be above 0")
        if not (0 <= self.max_slope < 90 and 0 <= self.step_height < math.inf):
            raise ValueError("an agent's slope must be at least 0° and below 90°, and its step height at least 0")

    @property
    def max_gradient(self) -> float:
        """The rise over the run of the steepest floor, with a margin for one that is exactly at the limit."""
        return math.tan(math.radians(self.max_slope)) + 1e-4


class Layout(Enum):
    """Which way is up. Ground coordinates are two along the ground and then the height, whatever the layout."""

    SPACE_3D = "3d"
    SIDE_VIEW = "sideView"
    TOP_DOWN = "topDown"

    def to_ground(self, points: ArrayLike) -> Array:
        """Takes scene points of two or three numbers each."""
        points = np.asarray(points, float)
        return points @ _GROUND_AXES[self][: points.shape[-1]]

    def to_scene(self, points: Array) -> Array:
        """Gives three numbers for each point. In 2D the last is 0."""
        return np.asarray(np.einsum("...j,kj->...k", points, _GROUND_AXES[self]))  # @ would start BLAS's threads


_GROUND_AXES = {
    Layout.SPACE_3D: np.array([[1.0, 0, 0], [0, 0, 1], [0, 1, 0]]),
    Layout.SIDE_VIEW: np.array([[1.0, 0, 0], [0, 0, -1], [0, 0, 0]]),
    Layout.TOP_DOWN: np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 0]]),
}
