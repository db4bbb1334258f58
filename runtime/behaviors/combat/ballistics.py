"""Aiming a projectile under gravity. The maths follows Projectile's fixed steps, which a parabola misses by metres.

Points have two components in 2D and three in 3D. Gravity is positive, and pulls down in both.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized

Point = Sequence[float] | Array

_DT = 1 / 60
_UP = {2: np.array([0.0, -1.0]), 3: np.array([0.0, 1.0, 0.0])}


def ballistic_aim(
    start: Point, target: Point, speed: float, gravity: float, arc: Literal["low", "high"] = "low"
) -> Array | None:
    """Returns the launch direction that hits the target, or None if the target is out of range."""
    offset = np.subtract(target, start, dtype=float)
    pull = _UP[len(start)] * gravity / 2
    # After t seconds the shot has dropped by pull·(t² + dt·t), so it must be aimed at offset + that drop.
    # The flight time is a root of |offset + drop|² = (speed·t)², a quartic in t.
    aimed_at = np.stack([pull, pull * _DT, offset], axis=1)
    squared = np.sum([np.convolve(part, part) for part in aimed_at], axis=0) - (0, 0, speed**2, 0, 0)
    times = [float(it.real) for it in np.roots(squared) if abs(it.imag) < 1e-9 and it.real > 1e-9]
    if not times:
        return None
    time = min(times) if arc == "low" else max(times)
    return normalized(aimed_at @ (time**2, time, 1))


def max_range_aim(start: Point, target: Point) -> Array:
    """Returns the direction that points toward the target and 45° up."""
    offset = np.subtract(target, start, dtype=float)
    up = _UP[len(start)]
    return normalized(normalized(offset - up * (offset @ up)) + up)


def ballistic_path(
    start: Point,
    direction: Point,
    speed: float,
    gravity: float,
    seconds: float = 10.0,
    stop: Callable[[Array], bool] | None = None,
) -> Array:
    """Returns the position after each step, from the start to the first point at which `stop` is true."""
    times = np.arange(math.ceil(seconds / _DT) + 1)[:, None] * _DT
    flight = normalized(np.array(direction, float)) * speed * times
    points = np.array(start, float) + flight - _UP[len(start)] * gravity / 2 * times * (times + _DT)
    if stop:
        for index in range(1, len(points)):
            if stop(points[index]):
                return points[: index + 1]
    return points
