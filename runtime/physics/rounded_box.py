"""A bounding volume whose distances take a few sums, so that most queries of the engine can be ruled out."""

import math
from typing import NamedTuple

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.rotations import Array

RADIUS_MARGIN = 1.02  # a shape's bounding radius is measured on its wireframe, which cuts across curves

_ALIGNED = 1e-7  # of a shape's size


class RoundedBox(NamedTuple):
    """An axis-aligned box, given by its centre and half extents, with a layer of thickness `radius` around it."""

    x: float
    y: float
    z: float
    half_x: float
    half_y: float
    half_z: float
    radius: float
    is_exact: bool  # it is the shape itself, as for a ball, or for a capsule or a box that lies along the axes

    @classmethod
    def around(cls, shape: shapes.Shape, bounds: Array) -> "RoundedBox":
        """`bounds` holds the lowest and highest corners of the shape's bounding box."""
        (left, low, back), (right, high, front) = bounds.tolist()
        sizes = (right - left, high - low, front - back)
        radius, core_size = 0.0, math.nan
        if isinstance(shape, shapes.Capsule | shapes.Capsule2D):
            radius, core_size = shape.radius, shape.height
        elif isinstance(shape, shapes.Box | shapes.Rect):
            core_size = sum(shape.size)
        half_x, half_y, half_z = (max(size / 2 - radius, 0.0) for size in sizes)
        # Turning a shape away from the axes makes the sides of its bounding box longer in sum.
        is_exact = abs(2 * (half_x + half_y + half_z) - core_size) <= _ALIGNED * max(sizes)
        return cls((left + right) / 2, (low + high) / 2, (back + front) / 2, half_x, half_y, half_z, radius, is_exact)
