"""The mesh that fills a 2D polygon, with a texture that repeats across it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from diorama.runtime.assets.image_parts import repeating
from diorama.runtime.assets.model import ImageData, Model, Submesh, default_vertex_attributes
from diorama.runtime.geometry import polygons, triangulation
from diorama.runtime.geometry.rotations import Array, Vec

_NO_UV_LIMIT = -1e9  # as an inset, it lets the shader read past the texture's edges


@dataclass(frozen=True, eq=False)
class PolygonMesh(Model):
    """A filled polygon in the xy plane. Its vertices are its corners, in order."""


def distinct_corners(points: tuple[Vec, ...]) -> Array:
    """Returns the points without any that repeats the next, as the last one of a closed outline does."""
    corners = np.array(points, float).reshape(-1, 2)
    return np.asarray(corners[(corners != np.roll(corners, -1, axis=0)).any(axis=1)])


@lru_cache(maxsize=1024)
def triangulated(points: tuple[Vec, ...]) -> tuple[Array, Array] | None:
    """Returns a polygon's distinct corners and its triangles, or None if it is not simple."""
    corners = distinct_corners(points)
    if len(corners) < 3 or not polygons.is_simple(corners):
        return None
    triangles = triangulation.triangulate(corners)
    return (corners, np.array(triangles)) if triangles else None


def polygon_mesh(corners: Array, triangles: Array, image: ImageData | None, texels: Array) -> PolygonMesh:
    """`texels` are the points of the image that lie at the corners, in its pixels."""
    attributes = default_vertex_attributes(len(corners))
    if image:
        attributes[:, 4:6] = texels / image.size
        attributes[:, 8:12] = _NO_UV_LIMIT
    normals = np.tile([0.0, 0, 1], (len(corners), 1))
    submesh = Submesh.of_image(len(triangles), repeating(image) if image else None)
    return PolygonMesh(np.pad(corners, ((0, 0), (0, 1))), normals, triangles, attributes, (submesh,), ())
