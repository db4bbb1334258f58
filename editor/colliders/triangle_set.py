"""Finds the exact distance from many points to the nearest of many triangles."""

from functools import cached_property
from typing import Any

import numpy as np

from diorama.runtime.geometry.rotations import Array

_POINTS_AT_ONCE = 2048
_MORTON_BITS = 20


def distances_to_triangles(points: Array, triangles: Array) -> Array:
    """Returns the distance from each of (n, 3) points to its own one of (n, 3, 3) triangles."""
    edges = triangles[:, [1, 2, 0]] - triangles
    offsets = points[:, None] - triangles
    along = (_dot(offsets, edges) / np.maximum(_dot(edges, edges), 1e-30)).clip(0, 1)
    rest = offsets - edges * along[..., None]
    normals = np.cross(edges[:, 0], edges[:, 1])
    is_over_face = (_dot(np.cross(edges, offsets), normals[:, None]) > 0).all(axis=1)
    to_face = _dot(offsets[:, 0], normals) ** 2 / np.maximum(_dot(normals, normals), 1e-60)
    return np.sqrt(np.where(is_over_face, to_face, _dot(rest, rest).min(axis=1)))


def _dot(first: Array, second: Array) -> Array:
    return np.einsum("...i,...i->...", first, second)


class TriangleSet:
    """One or more triangles in a bounding volume hierarchy, which all the points of a query descend together."""

    def __init__(self, triangles: Array) -> None:
        self.triangles = triangles

    @cached_property
    def centre_tree(self) -> Any:
        """A k-d tree of the triangles' centres."""
        from scipy.spatial import KDTree  # slow to import

        return KDTree(self.triangles.mean(axis=1), balanced_tree=False, compact_nodes=False)

    def nearest(self, points: Array, limit: Array | float = np.inf, enough: float = 0.0) -> tuple[Array, Array]:
        """Returns each point's distance, and the index of the triangle at that distance.

        A distance above `limit` or below `enough` may be too large, since no nearer triangle is then looked for.
        """
        indices = self.centre_tree.query(points, eps=0.5)[1]
        distances = distances_to_triangles(points, self.triangles[indices])
        reaches = np.minimum(distances, limit)
        unsure = np.flatnonzero(distances > enough)
        for start in range(0, len(unsure), _POINTS_AT_ONCE):
            rows, candidates = self._candidates(points, unsure[start : start + _POINTS_AT_ONCE], reaches)
            found = distances_to_triangles(points[rows], self.triangles[candidates])
            np.minimum.at(distances, rows, found)
            is_nearest = found == distances[rows]
            indices[rows[is_nearest]] = candidates[is_nearest]
        return distances, indices

    def _candidates(self, points: Array, rows: Array, reaches: Array) -> tuple[Array, Array]:
        """Returns the pairs of a point and a triangle whose box is within the point's reach."""
        order, levels = self._hierarchy
        nodes = np.zeros(len(rows), int)
        for lows, highs in levels:
            rows, nodes = rows.repeat(2), (2 * nodes[:, None] + (0, 1)).ravel()
            at = points[rows]
            outside = np.maximum(np.maximum(lows[nodes] - at, at - highs[nodes]), 0)
            is_near = _dot(outside, outside) < reaches[rows] ** 2
            rows, nodes = rows[is_near], nodes[is_near]
        return rows, order[nodes]

    @cached_property
    def _hierarchy(self) -> tuple[Array, list[tuple[Array, Array]]]:
        """The order of the leaves, along a Morton curve, and the boxes of each level from the top."""
        centres = self.triangles.mean(axis=1)
        scale = (2**_MORTON_BITS - 1) / max(float(np.ptp(centres, axis=0).max()), 1e-9)
        cells = ((centres - centres.min(axis=0)) * scale).astype(np.int64)
        codes = sum((cells >> bit & 1) @ (1, 2, 4) << 3 * bit for bit in range(_MORTON_BITS))
        order = np.argsort(codes)
        lows, highs = self.triangles.min(axis=1)[order], self.triangles.max(axis=1)[order]
        levels: list[tuple[Array, Array]] = []
        while len(lows) > 1:
            if len(lows) % 2:  # an empty box is beyond every reach
                lows, highs = np.vstack([lows, [np.inf] * 3]), np.vstack([highs, [-np.inf] * 3])
            levels.insert(0, (lows, highs))
            lows, highs = np.minimum(lows[::2], lows[1::2]), np.maximum(highs[::2], highs[1::2])
        return order, levels
