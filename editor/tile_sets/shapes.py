"""Collision shapes for tiles: ready-made ones, and those traced from a picture. Points are pixels from the top left."""

from typing import NamedTuple

import numpy as np

from diorama.editor.colliders.silhouette import Silhouette
from diorama.editor.colliders.tracing import TraceOptions, trace
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array


class ShapePreset(NamedTuple):
    name: str
    points: tuple[tuple[float, float], ...]  # as fractions of the tile

    def shape(self, size: tuple[int, int]) -> Array:
        return np.multiply(self.points, size)


def _mirrored(name: str, preset: ShapePreset, x: bool = False, y: bool = False) -> ShapePreset:
    return ShapePreset(name, tuple((1 - u if x else u, 1 - v if y else v) for u, v in preset.points))


FULL = ShapePreset("Whole tile", ((0, 0), (1, 0), (1, 1), (0, 1)))
_TOP_HALF = ShapePreset("Top half", ((0, 0), (1, 0), (1, 0.5), (0, 0.5)))
_LEFT_HALF = ShapePreset("Left half", ((0, 0), (0.5, 0), (0.5, 1), (0, 1)))
_SLOPE = ShapePreset("Slope up, 45°", ((0, 1), (1, 0), (1, 1)))
_LOW = ShapePreset("Shallow slope up, lower tile", ((0, 1), (1, 0.5), (1, 1)))
_HIGH = ShapePreset("Shallow slope up, upper tile", ((0, 0.5), (1, 0), (1, 1), (0, 1)))
_FLOORS = (
    _SLOPE,
    _mirrored("Slope down, 45°", _SLOPE, x=True),
    _LOW,
    _HIGH,
    _mirrored("Shallow slope down, upper tile", _HIGH, x=True),
    _mirrored("Shallow slope down, lower tile", _LOW, x=True),
)

PRESET_ROWS = (
    (
        FULL,
        _TOP_HALF,
        _mirrored("Bottom half", _TOP_HALF, y=True),
        _LEFT_HALF,
        _mirrored("Right half", _LEFT_HALF, x=True),
        ShapePreset("Top quarter", ((0, 0), (1, 0), (1, 0.25), (0, 0.25))),
    ),
    _FLOORS,
    tuple(_mirrored(f"{it.name}, upside down", it, y=True) for it in _FLOORS),
)


def is_whole_tile(shapes: list[Array], size: tuple[int, int]) -> bool:
    return (
        len(shapes) == 1 and abs(polygons.signed_area(shapes[0])) == size[0] * size[1] and _is_inside(shapes[0], size)
    )


def default_tolerance(size: tuple[int, int]) -> float:
    """Returns a tolerance that smooths the steps of a pixel-art slope, and tufts of grass."""
    return max(1.5, round(min(size) / 5) / 2)


def trace_tile(picture: Array, tolerance: float) -> list[Array]:
    """Returns the outlines of the opaque parts of an RGBA picture.

    Points near the tile's sides move onto them, and along them to the nearest quarter that is as near. So the shapes
    of neighbouring tiles meet at the same points, and merge.
    """
    size = np.array(picture.shape[1::-1])
    outlines = trace(Silhouette(picture[..., 3], np.eye(4)), TraceOptions(tolerance))
    return [_snapped(outline, size, tolerance) for outline in outlines]


def _snapped(outline: Array, size: Array, tolerance: float) -> Array:
    # A small tile keeps its middle, or a thin shape would collapse.
    reach = np.minimum(tolerance + 0.5, size / 8)
    points = np.where(outline <= reach, 0, np.where(outline >= size - reach, size, outline))
    is_on_side = ((points == 0) | (points == size))[:, ::-1]
    for parts in (4, 2):
        marks = np.round(outline / size * parts) * size / parts
        points = np.where(is_on_side & (np.abs(outline - marks) <= reach / (parts // 2)), marks, points)
    points = _without_needless_points(points, size, tolerance)
    return points if len(points) > 2 and polygons.is_simple(points) else outline


def _without_needless_points(points: Array, size: Array, tolerance: float) -> Array:
    """Drops points that lie in line with their neighbours. Those inside the tile may be off it by the tolerance."""
    while len(points) > 3:
        before, after = np.roll(points, 1, axis=0), np.roll(points, -1, axis=0)
        spans = np.maximum(np.linalg.norm(after - before, axis=1), 1e-9)
        offsets = np.abs(polygons.cross(after - before, points - before)) / spans
        is_on_side = ((points == 0) | (points == size)).any(axis=1)
        excess = offsets - np.where(is_on_side, 1e-6, tolerance)
        if excess.min() > 0:
            break
        points = np.delete(points, excess.argmin(), axis=0)
    return points


def _is_inside(points: Array, size: tuple[int, int]) -> bool:
    return bool(((points >= 0) & (points <= size)).all())
