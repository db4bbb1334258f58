"""The parameters of a solid and of a cut, as hashable values, and the flat outlines that follow from them."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec

SOLID_SHAPES = ("box", "wedge", "stairs", "arch", "cylinder", "room", "slab", "walls")
CUT_SHAPES = ("rectangle", "arch", "round")

_HALF_TURN_SEGMENTS = 12
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


class SolidSpec(NamedTuple):
    """A solid without its cuts. It fills a box of `size` around the origin, except that `points` may lie off centre."""

    shape: str
    size: Vec
    thickness: float = 0.0  # of its walls, or 0 if it is not hollow
    has_floor: bool = False
    has_ceiling: bool = False
    steps: int = 0  # stairs with none are their ramp
    ramp_landing: float = 0.0  # the level stretch at the top of that ramp
    ridge: float = 0.0
    sides: int = 0
    points: tuple[Vec, ...] = ()  # x and z
    is_closed: bool = True

    @property
    def footprint(self) -> Array:
        """The outline from above, as x and z."""
        if self.points:
            return np.array(self.points)
        width, _, depth = self.size
        return ellipse(width, depth, self.sides) if self.sides else _SQUARE * (width, depth)

    @property
    def inner_levels(self) -> tuple[float, float]:
        """The heights of the top of its floor and the underside of its ceiling, or else of its bottom and top."""
        half = self.size[1] / 2
        slab = min(self.thickness, 0.9 * half)
        return -half + slab * self.has_floor, half - slab * self.has_ceiling

    @property
    def is_convex(self) -> bool:
        return not (self.thickness or self.steps or self.points)


class CutSpec(NamedTuple):
    """An opening in the xy plane of its own space, which is cut along z."""

    shape: str
    size: Vec
    depth: float  # behind its plane, or 0 for right through the nearest wall
    matrix: tuple[Vec, ...]  # from its space to the solid's


def ellipse(width: float, height: float, sides: int) -> Array:
    """Returns a polygon that exactly fills a rectangle around the origin."""
    angles = np.arange(sides) * (2 * np.pi / sides)
    points = np.column_stack([np.sin(angles), -np.cos(angles)]).round(12)
    return ((points - points.min(axis=0)) / np.ptp(points, axis=0) - 0.5) * (width, height)


def opening_outline(shape: str, width: float, height: float) -> Array:
    """Returns the convex outline of a cut, anticlockwise. An arch's top is a half circle if there is room for one."""
    if shape == "round":
        return ellipse(width, height, 2 * _HALF_TURN_SEGMENTS)
    if shape == "rectangle":
        return _SQUARE * (width, height)
    rise = min(width / 2, height)
    angles = np.linspace(0, np.pi, _HALF_TURN_SEGMENTS + 1)
    top = np.column_stack([np.cos(angles), np.sin(angles) - 1]).round(12) * (width / 2, rise) + (0, height / 2)
    return np.vstack([_SQUARE[:2] * (width, height), top]) if rise < height else top
