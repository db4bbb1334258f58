"""Tells whether points are inside a triangle mesh, which may be concave, have holes, or be wound carelessly.

It uses the generalized winding number: the share of all directions in which a point sees the mesh from behind. That
is 1 inside a closed mesh and 0 outside, and changes smoothly across a hole.
"""

import math
from functools import lru_cache

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec

_CLUSTER_TRIANGLES = 64
_NEAR_RADII = 3.0  # from further away, a cluster of triangles looks like one small, flat patch
_INSIDE_WINDING = 0.501  # a flat sheet comes arbitrarily close to a half
_REMEMBERED_POINTS = 4096


class MeshVolume:
    def __init__(self, points: Array, triangles: Array) -> None:
        from scipy.spatial import KDTree  # slow to import, and few scenes need it

        points, welded = np.unique(points, axis=0, return_inverse=True)
        corners = points[_wound_alike(_distinct(welded.ravel()[triangles]))]
        self._low, self._high = points.min(axis=0), points.max(axis=0)
        corners = corners[KDTree(corners.mean(axis=1)).indices]  # which puts neighbours together
        filler = np.broadcast_to(corners[-1:, :1], (-len(corners) % _CLUSTER_TRIANGLES * bool(len(corners)), 3, 3))
        self._clusters = np.concatenate([corners, filler]).reshape(-1, _CLUSTER_TRIANGLES, 3, 3)
        first, second, third = np.moveaxis(self._clusters, 2, 0)
        self._areas = np.cross(second - first, third - first).sum(axis=1) / 2
        self._centres = self._clusters.mean(axis=(1, 2))
        self._radii = np.linalg.norm(self._clusters - self._centres[:, None, None], axis=3).max(axis=(1, 2), initial=0)
        self._is_inside = lru_cache(_REMEMBERED_POINTS)(self._is_enclosed)  # most of what is in a level stands still

    def contains(self, points: Array) -> Array:
        inside = ((self._low < points) & (points < self._high)).all(axis=1)
        inside[inside] = [self._is_inside(tuple(point)) for point in points[inside].tolist()]
        return np.asarray(inside)

    def _is_enclosed(self, point: Vec) -> bool:
        offsets = self._centres - point
        distances = np.linalg.norm(offsets, axis=1)
        is_far = distances > _NEAR_RADII * self._radii
        far = ((offsets * self._areas).sum(axis=1)[is_far] / distances[is_far] ** 3).sum()
        near = _solid_angles(self._clusters[~is_far].reshape(-1, 3, 3) - point).sum()
        return bool(abs(far + near) > _INSIDE_WINDING * 4 * math.pi)


def _solid_angles(corners: Array) -> Array:
    """Returns the signed solid angle of each triangle from the origin, by Van Oosterom and Strackee's formula."""
    lengths = np.linalg.norm(corners, axis=2)
    dots = (corners * corners[:, [1, 2, 0]]).sum(axis=2)
    return 2 * np.arctan2(np.linalg.det(corners), lengths.prod(axis=1) + (dots * lengths[:, [2, 0, 1]]).sum(axis=1))


def _distinct(triangles: Array) -> Array:
    """Drops repeated triangles, such as the back faces of a two-sided model, which would cancel its front faces."""
    _, first = np.unique(np.sort(triangles, axis=1), axis=0, return_index=True)
    return triangles[np.sort(first)]


def _wound_alike(triangles: Array) -> Array:
    """Turns over each triangle that disagrees with most of the surface that it is joined to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(triangles)
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    edges = np.minimum(starts, ends) * (triangles.max() + 1) + np.maximum(starts, ends)
    order = edges.argsort(kind="stable")
    _, first_uses, uses = np.unique(edges[order], return_index=True, return_counts=True)
    one, other = order[first_uses[uses == 2]], order[first_uses[uses == 2] + 1]
    disagree = starts[one] == starts[other]
    # The graph has each triangle as it is, and then turned over. It links those that agree.
    rows = np.concatenate([one // 3, one // 3 + count])
    columns = np.concatenate([other // 3 + count * disagree, other // 3 + count * ~disagree])
    _, labels = connected_components(coo_array((np.ones(len(rows)), (rows, columns)), shape=(2 * count, 2 * count)))
    votes = np.bincount(labels[:count], minlength=2 * count) + np.arange(2 * count) / (2 * count)  # no ties
    is_outvoted = votes[labels[:count]] < votes[labels[count:]]
    return np.where(is_outvoted[:, None], triangles[:, ::-1], triangles)
