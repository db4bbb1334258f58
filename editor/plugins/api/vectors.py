"""Converts between a plug-in's points, which have two numbers in a 2D scene, and the editor's, which have three."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec, in_3d
from diorama.runtime.scene.fields.numbers import MAX_NUMBER


def to_array(vector: Sequence[float], dimension: int) -> Array:
    """Raises ValueError for anything but `dimension` finite numbers."""
    parts = np.array(vector, dtype=float)
    if parts.shape != (dimension,) or not (np.abs(parts) <= MAX_NUMBER).all():
        raise ValueError(f"A point or direction in a {dimension}D scene is {dimension} finite numbers, not {vector!r}.")
    return np.array(in_3d(parts.tolist()))


def to_vec(array: Array, dimension: int) -> Vec:
    return tuple(array[:dimension].tolist())
