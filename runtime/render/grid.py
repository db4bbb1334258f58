"""The editor's grid and axes: two sets of lines, a power of ten apart, that follow the view, or a tile map's cells."""

import math
from functools import cache

import numpy as np

from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import Wireframe

AXIS_COLORS = ((0.96, 0.28, 0.36), (0.53, 0.84, 0.10), (0.22, 0.56, 0.98))

_LIGHT_LINES, _DARK_LINES = (0.62, 0.65, 0.70), (0.1, 0.11, 0.16)
_CELLS = 100  # each way from the centre
_MIN_CELL_PIXELS = 8


@cache
def _lines() -> Wireframe:
    """Returns the grid's lines, in the xy plane and 1 unit apart."""
    across = [[[step, -_CELLS, 0], [step, _CELLS, 0]] for step in range(-_CELLS, _CELLS + 1)]
    return Wireframe(np.vstack([across, np.array(across)[..., [1, 0, 2]]]))


@cache
def _axis() -> Wireframe:
    return Wireframe(np.array([[[-1.0, 0, 0], [1, 0, 0]]]))


def grid_instances(view: View, is_on_bright: bool = False) -> tuple[Array, list[tuple[Wireframe, Array, Array]]]:
    """Returns the point around which lines fade out, and each outline with its matrices and colours."""
    centre = view.focal_point
    is_axis_aligned = view.is_orthographic and np.abs(view.forward).max() > 0.9999
    plane = np.flatnonzero(np.abs(view.forward) < 0.5) if is_axis_aligned else np.array([0, 2])
    span = view.pixel_size(centre) * 16 if view.is_orthographic else max(view.focus, abs(view.eye[1])) / 60
    level = math.log10(span)
    finest = 10.0 ** math.ceil(level)
    fine_opacity = math.ceil(level) - level
    fade_radius, strength = (1e30, 0.16) if is_axis_aligned else (span * 150, 0.34)
    matrices, paints = np.zeros((2, 4, 4)), np.zeros((2, 12))
    for index, (cell, alpha) in enumerate(((finest, fine_opacity**0.6), (finest * 10, 1.0))):
        matrices[index, plane, [0, 1]] = cell
        matrices[index, plane, 3] = np.round(centre[plane] / cell) * cell
        paints[index, :5] = (
            *(_DARK_LINES if is_on_bright else _LIGHT_LINES),
            alpha * strength,
            fade_radius if is_axis_aligned else min(fade_radius, cell * _CELLS),
        )
    count = 2 if view.is_2d else 3
    axes, axis_paints = np.zeros((count, 4, 4)), np.zeros((count, 12))
    for axis in range(count):
        axes[axis, axis, 0], axes[axis, axis, 3] = span * 200, centre[axis]
        axis_paints[axis, :5] = (*AXIS_COLORS[axis], 0.8, fade_radius)
    return centre, [(_lines(), matrices, paints), (_axis(), axes, axis_paints)]


def cell_grid_instances(view: View, cells: Array) -> tuple[Wireframe, Array, Array]:
    """Returns the lines of a tile map's cells. From far away, there is one for every 2, 4 or more cells."""
    cell_pixels = np.linalg.norm(cells[:3, :2], axis=0) / view.pixel_size(view.eye)
    least_pixels = max(_MIN_CELL_PIXELS, math.hypot(*view.size) / 2 / (_CELLS - 1))
    strides = 2 ** np.maximum(np.ceil(np.log2(least_pixels / cell_pixels)), 0)
    local = np.diag([*strides, 1, 1])
    local[:2, 3] = np.round(transform_points(np.linalg.inv(cells), view.eye)[:2] / strides) * strides
    opacity = np.interp((cell_pixels * strides).min(), (_MIN_CELL_PIXELS, 48), (0.08, 0.24))
    paints = np.zeros((1, 12))
    paints[0, :5] = (0.5, 0.53, 0.58, opacity, 1e30)
    return _lines(), (cells @ local)[None], paints
