"""Flat faces of the level, and the test for whether two pieces have faces in the same plane."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations, shapes
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.shapes import Shape

FLUSH_METRES = 0.0021  # faces this close are flush. It includes the 1 mm margin that Bullet puts around a mesh.
PARALLEL_COSINE = 1 - 1e-6

_BOX_NORMALS = np.vstack([np.eye(3), -np.eye(3)])


class Face(NamedTuple):
    """The plane of a flat face, with the piece that has the face under a body."""

    normal: Array
    offset: float
    piece: int

    def height_of(self, point: Array) -> float:
        return float(self.normal @ point) - self.offset

    def project(self, point: Array) -> Array:
        return point - self.normal * self.height_of(point)

    def tangents(self) -> Array:
        """Returns two unit vectors in the plane, which make a right-handed frame with the normal."""
        first = normalized(rotations.cross(self.normal, np.eye(3)[np.abs(self.normal).argmin()]))
        return np.array([first, rotations.cross(self.normal, first)])

    def box_pose(self, point: Array, height: float) -> list[float]:
        """Returns the pose of a box that is square to the plane, with its centre at `height` over `point`."""
        sign = 1.0 if self.normal[1] >= 0 else -1.0  # a box looks the same either way up
        x, y, z = self.normal * sign
        return [
            *(self.project(point) + self.normal * height).tolist(),
            *normalized(np.array([z, 0, -x, 1 + y])).tolist(),
        ]


def face_planes(shape: Shape, pose: Array) -> Array:
    """Returns the planes of a solid's flat faces in the world, each as an outward normal and an offset."""
    if isinstance(shape, shapes.Compound):
        planes = np.vstack([face_planes(part.shape, np.array(part.frame)) for part in shape.parts])
    elif isinstance(shape, shapes.Box):
        planes = np.column_stack([_BOX_NORMALS, np.tile(shape.size, 2) / 2])
    elif isinstance(shape, shapes.Cylinder):
        planes = np.array([[0, 0, 1, shape.height / 2], [0, 0, -1, shape.height / 2]])
    elif isinstance(shape, shapes.ConvexHullShape):
        corners = shape.points[shape.triangles]
        normals = normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        planes = np.column_stack([normals, (normals * corners[:, 0]).sum(axis=1)])
        planes = planes[np.unique(planes.round(4) + 0.0, axis=0, return_index=True)[1]]
    else:
        return np.zeros((0, 4))
    normals = planes[:, :3] @ rotations.to_matrix(pose[3:]).T
    return np.column_stack([normals, planes[:, 3] + normals @ pose[:3]])


def heights_over_shared_planes(planes: Array, points: Array, reach: float) -> Array:
    """Returns how far each point is in front of the nearest plane that is there twice, or `reach` if none is nearer."""
    heights = points @ planes[:, :3].T - planes[:, 3]
    heights[heights <= 0] = reach
    is_near = (heights < reach).any(axis=0)
    normals, offsets = planes[is_near, :3], planes[is_near, 3] - planes[is_near, :3] @ points[0]
    is_same = (normals @ normals.T > PARALLEL_COSINE) & (np.abs(offsets - offsets[:, None]) < FLUSH_METRES)
    return heights[:, is_near][:, is_same.sum(axis=1) > 1].min(axis=1, initial=reach)
