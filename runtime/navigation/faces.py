"""Turns every kind of collision shape into triangles."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from diorama.runtime.geometry import meshes, rotations, shapes
from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.chunk import CollisionChunk
from diorama.runtime.geometry.tiles.pieces import RECT_CORNERS, ConvexPieces
from diorama.runtime.geometry.tiles.shape import TileGrid

OPEN_SURFACE, CLOSED_SURFACE = -1, -2  # in place of a piece's number, for triangles that belong to no convex piece

_ROUNDING_METRES, _ROUNDING_PIXELS = 0.02, 0.25  # how far inside a round shape its flat faces may lie
_PATCH_CELLS = 32


@dataclass(frozen=True)
class Faces:
    """Triangles in a shape's own space. In 2D, the first two corners of each are an edge of the outline."""

    corners: Array = field(compare=False)  # (n, 3, 3)
    pieces: Array = field(compare=False)  # the number of the convex piece that each one bounds
    one_way: Array = field(compare=False)
    digest: bytes  # stands for the arrays in comparisons

    @classmethod
    def of(cls, corners: Array, pieces: Array | int = 0, one_way: Array | bool = False) -> Faces:
        arrays = np.asarray(corners, float), np.full(len(corners), pieces, int), np.full(len(corners), one_way, bool)
        return cls(*arrays, hashlib.sha1(b"".join(it.tobytes() for it in arrays), usedforsecurity=False).digest())


_cache: WeakKeyDictionary[shapes.Shape | CollisionChunk, list[Faces]] = WeakKeyDictionary()


def faces_of(shape: shapes.Shape | CollisionChunk) -> list[Faces]:
    """A tile map or a terrain comes in several parts, so that an edit changes only some of them."""
    if (faces := _cache.get(shape)) is None:
        faces = _cache[shape] = _make_faces(shape)
    return faces


def rectangle(box: Array) -> Faces:
    """Takes its left, top, right and bottom."""
    return _polygons([box[RECT_CORNERS]])


def _make_faces(shape: shapes.Shape | CollisionChunk) -> list[Faces]:
    match shape:
        case TileGrid():
            return [faces for chunk in shape.chunks for faces in faces_of(chunk)]
        case CollisionChunk():
            return [_convex_pieces(shape.pieces)]
        case Heightfield():
            return _terrain_patches(shape)
        case shapes.Compound():
            return [_compound(shape)]
        case shapes.Box():
            return [Faces.of(meshes.box().vertices[meshes.box().triangles] * shape.size)]
        case shapes.Capsule() | shapes.Cylinder():
            return [Faces.of(_round_solid(shape))]
        case shapes.ConvexHullShape():
            return [Faces.of(shape.points[shape.triangles])]
        case shapes.TriangleMesh():
            kind = CLOSED_SURFACE if isinstance(shape, shapes.ClosedTriangleMesh) else OPEN_SURFACE
            return [Faces.of(shape.points[shape.triangles], kind)]
        case shapes.Rect():
            return [rectangle(np.outer([-0.5, 0.5], shape.size).ravel())]
        case shapes.Capsule2D():
            half = _half_stadium(shape.radius, shape.height, _quarter_segments(shape.radius, _ROUNDING_PIXELS))
            return [_polygons([np.concatenate([half, -half])])]
        case shapes.Polygon():
            return [_polygons(shape.pieces)]
        case shapes.Chain():
            points = np.pad(shape.points, ((0, 0), (0, 1)))
            return [Faces.of(np.stack([points[:-1], points[1:], points[1:]], axis=1), OPEN_SURFACE)]
    raise TypeError(f"a {shape.name} has no faces")


def _polygons(polygons: Sequence[Array]) -> Faces:
    return _convex_pieces(ConvexPieces.from_polygons(polygons, [False] * len(polygons)))


def _convex_pieces(pieces: ConvexPieces) -> Faces:
    numbers = np.arange(len(pieces)).repeat(pieces.counts)
    corners = np.stack([pieces.corners, pieces.following_corners, pieces.corners[pieces.starts[numbers]]], axis=1)
    return Faces.of(np.dstack([corners, np.zeros(corners.shape[:2])]), numbers, pieces.one_way[numbers])


def _compound(compound: shapes.Compound) -> Faces:
    corners, pieces, count = [], [], 0
    frames = np.array([part.frame for part in compound.parts])
    for part, matrix in zip(compound.parts, rotations.transform(frames[:, :3], frames[:, 3:]), strict=True):
        for faces in faces_of(part.shape):
            corners.append(rotations.transform_points(matrix, faces.corners))
            pieces.append(np.where(faces.pieces < 0, faces.pieces, faces.pieces + count))
            count += max(faces.pieces.max() + 1, 0)
    return Faces.of(np.concatenate(corners), np.concatenate(pieces))


def _terrain_patches(terrain: Heightfield) -> list[Faces]:
    heights, cell = terrain.rows
    y, x = ((np.arange(count) - (count - 1) / 2) * side for count, side in zip(heights.shape, cell[::-1], strict=True))
    points = np.stack(np.broadcast_arrays(x, y[:, None], heights - terrain.centre[1]), axis=-1)
    patches = (
        points[row : row + _PATCH_CELLS + 1, column : column + _PATCH_CELLS + 1]
        for row in range(0, len(y) - 1, _PATCH_CELLS)
        for column in range(0, len(x) - 1, _PATCH_CELLS)
    )
    return [Faces.of(it.reshape(-1, 3)[meshes.grid_triangles(*it.shape[:2])], OPEN_SURFACE) for it in patches]


def _quarter_segments(radius: float, tolerance: float) -> int:
    """Returns how many straight lines follow a quarter of a circle closely enough."""
    return min(max(math.ceil(math.pi / 4 / math.acos(max(1 - tolerance / radius, 0))), 2), 24)


def _half_stadium(radius: float, straight: float, segments: int) -> Array:
    """Returns the +x side of a capsule's outline, from its −y end to its +y end."""
    angles = np.linspace(0, math.pi / 2, segments + 1)
    cap = np.column_stack([radius * np.cos(angles), radius * np.sin(angles) + straight / 2])
    return np.concatenate([cap[::-1] * (1, -1), cap])


def _round_solid(shape: shapes.Capsule | shapes.Cylinder) -> Array:
    """Returns the triangles of a profile that is turned about z."""
    segments = _quarter_segments(shape.radius, _ROUNDING_METRES)
    if isinstance(shape, shapes.Cylinder):
        profile = np.array([[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]]) * (shape.radius, shape.height)
    else:
        profile = _half_stadium(shape.radius, shape.height, segments)
    ring, triangles = _lathe_grid(len(profile), 4 * segments)
    points = profile[:, None, [0, 0, 1]] * ring
    return np.asarray(points.reshape(-1, 3)[triangles])


@lru_cache(maxsize=64)
def _lathe_grid(rows: int, sides: int) -> tuple[Array, Array]:
    angles = np.linspace(0, math.tau, sides + 1)
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.ones(sides + 1)])
    return ring, meshes.grid_triangles(rows, sides + 1)
