"""Sets a Godot node's transform, in 2D or 3D."""

import math
from collections.abc import Sequence

import numpy as np

from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import Literal, constructed, vector
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_IDENTITY = constructed("Transform3D", (1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0))
_ZERO, _ONE = vector((0, 0)), vector((1, 1))
_NO_ROTATION, _NO_SCALE = [0, 0, 0, 1], [1, 1, 1]
_MIN_SCALE = 1e-4  # Godot reports an error wherever it inverts a flat transform


def set_pose(node: GodotNode, pose: Json) -> None:
    """Sets the transform from a `position`, a `rotation` and perhaps a `scale`. It avoids NumPy, for speed."""
    position = pose["position"]
    if pose["rotation"] == _NO_ROTATION and pose.get("scale", _NO_SCALE) == _NO_SCALE:  # as most nodes are
        x, y, z = position
        node.set("transform", Literal(f"Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {x:.7g}, {y:.7g}, {z:.7g})"), _IDENTITY)
        return
    scale = without_zeros(pose.get("scale", (1.0,) * len(position)))
    if len(position) == 2:
        _set_2d(node, position, pose["rotation"], scale, 0.0)
        return
    x, y, z, w = pose["rotation"]
    double = 2 / (x * x + y * y + z * z + w * w)
    basis = (
        (1 - double * (y * y + z * z), double * (x * y - z * w), double * (x * z + y * w)),
        (double * (x * y + z * w), 1 - double * (x * x + z * z), double * (y * z - x * w)),
        (double * (x * z - y * w), double * (y * z + x * w), 1 - double * (x * x + y * y)),
    )
    parts = [round(it * factor, 7) for row in basis for it, factor in zip(row, scale, strict=True)]
    node.set("transform", constructed("Transform3D", parts + position), _IDENTITY)


def without_zeros(scale: Sequence[float]) -> list[float]:
    return [it if abs(it) > _MIN_SCALE else _MIN_SCALE for it in scale]


def set_matrix(node: GodotNode, matrix: Array, dimension: int) -> None:
    matrix = np.round(matrix, 7)
    if np.linalg.det(matrix[:3, :3]) == 0:
        matrix = matrix + np.diag([_MIN_SCALE] * 3 + [0])
    if dimension == 3:
        node.set("transform", constructed("Transform3D", [*matrix[:3, :3].ravel(), *matrix[:3, 3]]), _IDENTITY)
        return
    (xx, yx), (xy, yy) = matrix[:2, :2].tolist()
    handedness = math.copysign(1, xx * yy - xy * yx)
    rotation = math.atan2(xy, xx)
    skew = math.remainder(math.atan2(-yx * handedness, yy * handedness) - rotation, math.tau)
    _set_2d(node, matrix[:2, 3].tolist(), rotation, [math.hypot(xx, xy), handedness * math.hypot(yx, yy)], skew)


def scaling(factors: list[float]) -> Array | None:
    """Returns the 4×4 matrix of two or three factors, or None if they change nothing."""
    return None if all(it == 1 for it in factors) else np.diag([*factors, 1.0, 1.0][:4])


def _set_2d(node: GodotNode, position: list[float], rotation: float, scale: list[float], skew: float) -> None:
    node.set("position", vector(position), _ZERO)
    node.set("rotation", round(rotation, 6), 0.0)
    node.set("scale", vector([round(it, 6) for it in scale]), _ONE)
    node.set("skew", round(skew, 5), 0.0)
