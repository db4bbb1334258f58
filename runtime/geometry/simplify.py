"""Coarse versions of meshes and wireframes, for drawing them from far away."""

from dataclasses import dataclass

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.wireframes import edges_of

_UV_CELLS = 4


@dataclass(frozen=True, eq=False)
class Simplified:
    indices: Array  # triangles or lines, of the same points as before
    kept: Array  # for each triangle, in order, the index of the one that it stands for


def simplified_mesh(points: Array, triangles: Array, cells: int, uvs: Array | None = None) -> Simplified:
    """Merges the points in each cell of a grid into one of them, and drops the triangles that collapse.

    The grid has `cells` along the longest side. Points that are far apart in their `uvs` are not merged.
    """
    merged = _representatives(points, cells, uvs)[triangles]
    first, second, third = merged.T
    kept = np.flatnonzero((first != second) & (second != third) & (third != first))
    return Simplified(merged[kept].astype(np.uint32), kept.astype(np.int32))


def simplified_edges(points: Array, triangles: Array, cells: int) -> Simplified:
    """Merges points in the same way, and returns the lines that are left of a mesh's edges."""
    lines = edges_of(_representatives(points, cells, None)[triangles])
    return Simplified(lines.astype(np.uint32), np.zeros(0, int))


def _representatives(points: Array, cells: int, uvs: Array | None) -> Array:
    """Returns, for each point, the index of the first point in its cell."""
    offsets = points - points.min(axis=0)
    codes = np.minimum(offsets * (cells / max(offsets.max(), 1e-30)), cells - 1).astype(np.int64) @ (cells**2, cells, 1)
    if uvs is not None:
        codes = codes * _UV_CELLS**2 + (uvs * _UV_CELLS).clip(0, _UV_CELLS - 1).astype(np.int64) @ (_UV_CELLS, 1)
    _, first, cluster = np.unique(codes, return_index=True, return_inverse=True)
    return first[cluster]
