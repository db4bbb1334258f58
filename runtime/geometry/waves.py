"""Water waves, which physics and the shader both compute from the same few numbers."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array

_VERTICES_PER_SIDE = 81
_GRAVITY = 9.81
# for each sine wave: its fraction of the height, its wave number's multiplier, and its angle
_COMPONENTS = ((0.75, 1.0, 0.0), (0.25, 1.9, 0.9))


class Waves(NamedTuple):
    height: float
    wavelength: float
    direction: float  # radians from +z toward +x
    seconds: float

    @property
    def components(self) -> Array:
        """A row for each sine wave: its wave number along x and z, its phase, and its height."""
        rows = []
        for fraction, multiplier, angle_offset in _COMPONENTS:
            number = math.tau * multiplier / self.wavelength
            angle = self.direction + angle_offset
            phase = -math.sqrt(_GRAVITY * number) * self.seconds % math.tau
            rows.append((number * math.sin(angle), number * math.cos(angle), phase, self.height * fraction))
        return np.array(rows)

    def height_at(self, points: Array) -> Array:
        trains = self.components
        return np.asarray(np.sin(points[..., ::2] @ trains[:, :2].T + trains[:, 2]) @ trains[:, 3])

    def slope_at(self, points: Array) -> Array:
        """Returns the slope of the surface along x and z."""
        trains = self.components
        return np.asarray(np.cos(points[..., ::2] @ trains[:, :2].T + trains[:, 2]) * trains[:, 3] @ trains[:, :2])


@dataclass(frozen=True, eq=False)
class WaterMesh(Mesh):
    """A horizontal square of side 1, which its shader displaces into waves. Its node keeps `uniforms` up to date."""

    uniforms: dict[str, Any]

    @classmethod
    def blank(cls) -> "WaterMesh":
        return cls(*_square(), {})


@cache
def _square() -> tuple[Array, Array, Array]:
    across = np.linspace(-0.5, 0.5, _VERTICES_PER_SIDE)
    points = np.stack(np.broadcast_arrays(across, 0.0, across[:, None]), axis=-1).reshape(-1, 3)
    return points, np.tile([0.0, 1, 0], (len(points), 1)), meshes.grid_triangles(_VERTICES_PER_SIDE, _VERTICES_PER_SIDE)
