"""Quaternions as (x, y, z, w) arrays. Functions take one or many, unless they say otherwise.

2D scenes use the same maths in the xy plane: with y down, a positive turn about z is clockwise.
"""

import itertools
import math
import operator
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vec = tuple[float, ...]

IDENTITY = (0.0, 0.0, 0.0, 1.0)


def _product_table() -> Array:
    table = np.zeros((4, 4, 4))
    for axis in range(3):
        second, third = (axis + 1) % 3, (axis + 2) % 3
        table[3, axis, axis] = table[axis, 3, axis] = table[axis, second, third] = 1
        table[axis, axis, 3] = table[second, axis, third] = -1
    table[3, 3, 3] = 1
    return table


# Both a product and a rotation matrix are bilinear in quaternions, so each is one matrix multiplication.
_CONJUGATE = np.array([-1.0, -1.0, -1.0, 1.0])
_PRODUCT = _product_table()
_TO_MATRIX = np.einsum("ijm,mkn,k->iknj", _PRODUCT, _PRODUCT, _CONJUGATE)[:, :, :3, :3].reshape(16, 9)


def _outer_product(a: Array, b: Array) -> Array:
    outer: Array = a[..., :, None] * b[..., None, :]
    return outer.reshape(*outer.shape[:-2], 16)


def multiply(a: Array, b: Array) -> Array:
    """Returns the rotation `b` followed by `a`."""
    return _outer_product(a, b) @ _PRODUCT.reshape(16, 4)


def inverse(rotation: Array) -> Array:
    return np.multiply(rotation, _CONJUGATE)


def to_matrix(rotation: Array) -> Array:
    flat: Array = _outer_product(rotation, rotation) @ _TO_MATRIX
    return flat.reshape(*rotation.shape[:-1], 3, 3)


def rotate(rotation: Array, vector: Array) -> Array:
    turned: Array = to_matrix(rotation) @ vector[..., None]
    return turned[..., 0]


def slerp(start: Array, end: Array, amount: float | Array) -> Array:
    cosine = np.sum(start * end, axis=-1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1.0)), 1e-6)
    blend = start * np.sin((1 - amount) * angle) + np.where(cosine < 0, -end, end) * np.sin(amount * angle)
    return normalized(blend)


def normalized(vector: Array) -> Array:
    """Returns the vector at length 1. A zero vector stays zero."""
    if vector.ndim == 1:
        return vector / max(math.hypot(*vector.tolist()), 1e-12)
    return vector / np.maximum(np.sqrt(np.sum(vector * vector, axis=-1, keepdims=True)), 1e-12)


def cross(first: Array, second: Array) -> Array:
    """Returns the cross product of two single vectors, for which NumPy's own is ten times slower."""
    (a, b, c), (x, y, z) = first.tolist(), second.tolist()
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def about_axis(axis: Array | Sequence[float], radians: float) -> Array:
    return np.array([*(np.asarray(axis) * math.sin(radians / 2)), math.cos(radians / 2)])


def from_yaw_pitch(yaw: float, pitch: float) -> Array:
    """Returns the rotation of a camera with no roll. Positive pitch looks down."""
    return multiply(about_axis((0, 1, 0), yaw), about_axis((1, 0, 0), -pitch))


def looking_along(direction: Array) -> Array:
    """Returns the rotation of a camera with no roll that looks along `direction`."""
    x, y, z = direction.tolist()
    return from_yaw_pitch(math.atan2(-x, -z), -math.atan2(y, math.hypot(x, z)))


def from_matrix(matrix: Array) -> Array:
    """Returns the quaternion of a single rotation matrix."""
    return np.array(from_euler(to_euler(matrix)))


def from_euler(degrees: Sequence[float]) -> Vec:
    """Returns the quaternion of a single set of Euler angles, in the format's XYZ order: R = Rx·Ry·Rz."""
    x, y, z = (math.radians(angle) / 2 for angle in degrees)
    sx, sy, sz, cx, cy, cz = math.sin(x), math.sin(y), math.sin(z), math.cos(x), math.cos(y), math.cos(z)
    return (
        sx * cy * cz + cx * sy * sz,
        cx * sy * cz - sx * cy * sz,
        cx * cy * sz + sx * sy * cz,
        cx * cy * cz - sx * sy * sz,
    )


def to_euler(matrix: Array, near: Sequence[float] | None = None) -> Vec:
    """Returns a single rotation matrix as XYZ degrees. Of the equivalent answers, `near` picks the closest."""
    y = math.atan2(matrix[0, 2], math.hypot(matrix[0, 0], matrix[0, 1]))
    if abs(matrix[0, 2]) < 1 - 1e-12:
        x, z = math.atan2(-matrix[1, 2], matrix[2, 2]), math.atan2(-matrix[0, 1], matrix[0, 0])
    else:
        x, z = math.atan2(matrix[2, 1], matrix[1, 1]), 0.0
    x, y, z = math.degrees(x), math.degrees(y), math.degrees(z)
    if near is None:
        return x, y, z
    first, second = (
        tuple([angle + 360 * round((wanted - angle) / 360) for angle, wanted in zip(angles, near, strict=True)])
        for angles in ((x, y, z), (x + 180, 180 - y, z + 180))
    )
    return min(first, second, key=lambda angles: sum(map(abs, map(operator.sub, angles, near))))


def transform(position: Array, rotation: Array, scale: Array | None = None) -> Array:
    """Returns 4×4 matrices that scale, rotate and then translate."""
    matrix = np.zeros((*position.shape[:-1], 4, 4))
    matrix[..., :3, :3] = to_matrix(rotation) if scale is None else to_matrix(rotation) * scale[..., None, :]
    matrix[..., :3, 3] = position
    matrix[..., 3, 3] = 1
    return matrix


def transform_points(matrix: Array, points: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def nearest_rotation(linear: Array) -> Array:
    """Returns a 3×3 matrix without its scale and shear. A reflection stays a reflection."""
    left, _, right = np.linalg.svd(linear)
    return left @ right


def stacked(rows: Collection[Sequence[float]], width: int) -> Array:
    """Returns rows of numbers as one array, in half the time that `np.array` takes for thousands."""
    return np.fromiter(itertools.chain.from_iterable(rows), float, width * len(rows)).reshape(-1, width)


def in_3d(vector: Array | Sequence[float], z: float = 0.0) -> Vec:
    return tuple(vector) if len(vector) == 3 else (*vector, z)
