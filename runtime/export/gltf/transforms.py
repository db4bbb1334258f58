"""Turns a level's poses into the `translation`, `rotation` and `scale` of glTF nodes.

A 2D level is laid in the xy plane, in metres and with y up.
"""

import math
import operator
from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import DECIMALS, numbers
from diorama.runtime.scene.json_text import Json

PIXELS_PER_METRE = 100
TRS_DEFAULTS = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}

_FROM_PIXELS = np.diag([1 / PIXELS_PER_METRE, -1 / PIXELS_PER_METRE, 1 / PIXELS_PER_METRE, 1])
_MAX_SHEAR = 1e-4  # the cosine between two axes; a level's rounded numbers give less


def in_metres(vector: Sequence[float]) -> list[float]:
    """Returns a level's 2D or 3D point or velocity in glTF's space."""
    if len(vector) == 3:
        return list(vector)
    return [round(vector[0] / PIXELS_PER_METRE, 8), round(0.0 - vector[1] / PIXELS_PER_METRE, 8), 0.0]


def points_in_metres(pixels: Array) -> Array:
    """Returns (n, 2) points as (n, 3) points in glTF's space."""
    return np.asarray(pixels) @ _FROM_PIXELS[:2, :3]


def matrix_in_metres(matrix: Array, dimension: int) -> Array:
    return matrix if dimension == 3 else _FROM_PIXELS @ matrix @ np.linalg.inv(_FROM_PIXELS)


def trs(translation: list[float], rotation: list[float], scale: list[float]) -> Json:
    """Returns a node's transform keys, without those that are at their default."""
    keys = {"translation": translation, "rotation": rotation, "scale": scale}
    return {key: value for key, value in keys.items() if value != TRS_DEFAULTS[key]}


def trs_of_pose(pose: Json) -> Json:
    """Returns the transform of anything in a level that has a `position`, a `rotation` and perhaps a `scale`."""
    rotation = pose["rotation"]
    if not isinstance(rotation, list):
        rotation = [0.0, 0.0, round(-math.sin(rotation / 2), 7) + 0.0, round(math.cos(rotation / 2), 7)]
    return trs(in_metres(pose["position"]), rotation, list(rotations.in_3d(pose.get("scale", (1, 1, 1)), 1.0)))


def matrix_of_trs(node: Json) -> Array:
    translation, rotation, scale = (np.array(node.get(key, default), float) for key, default in TRS_DEFAULTS.items())
    return rotations.transform(translation, rotations.normalized(rotation), scale)


def decompose(matrix: Array) -> list[Json]:
    """Returns the transforms of nested nodes, from the outermost, that together make a 4×4 matrix.

    That is one node, or two if the matrix has shear, which a glTF node can't hold.
    """
    x, y, z, translation = matrix[:3].T.tolist()
    scale = [math.hypot(*axis) for axis in (x, y, z)]
    if not min(scale) or max(_cosine(x, y), _cosine(y, z), _cosine(z, x)) > _MAX_SHEAR:
        return _decompose_shear(matrix)
    if np.linalg.det(matrix) < 0:
        scale[0] = -scale[0]
    return [trs(_rounded(translation), _quaternion(matrix[:3, :3] / scale), _rounded(scale))]


def _decompose_shear(matrix: Array) -> list[Json]:
    """Any matrix is a rotation, then a scale, and then another rotation."""
    is_flat = np.allclose([matrix[2, :3], matrix[:3, 2]], (0, 0, 1))  # in 2D, z must stay the depth
    size = 2 if is_flat else 3
    outer, scale, inner = np.eye(3), np.ones(3), np.eye(3)
    outer[:size, :size], scale[:size], inner[:size, :size] = np.linalg.svd(matrix[:size, :size])
    outer_signs, inner_signs = (np.array([np.sign(np.linalg.det(it)), 1, 1]) for it in (outer, inner))
    return [
        trs(numbers(matrix[:3, 3]), _quaternion(outer * outer_signs), numbers(scale * outer_signs * inner_signs)),
        trs([0, 0, 0], _quaternion(inner * inner_signs[:, None]), [1, 1, 1]),
    ]


def _cosine(first: list[float], second: list[float]) -> float:
    return abs(sum(map(operator.mul, first, second))) / math.hypot(*first) / math.hypot(*second)


def _quaternion(axes: Array) -> list[float]:
    return _rounded(rotations.from_matrix(axes).tolist())


def _rounded(values: list[float]) -> list[float]:
    """Rounds as `numbers` does, which is slow for a few values."""
    return [round(value, DECIMALS) + 0.0 for value in values]
