"""Wireframes of shapes, at unit size. Round solids run along z, as in Bullet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View

_CIRCLE_SEGMENTS = 32
_RING_SEGMENTS = 48
_Y_TO_Z = np.eye(4)[[2, 0, 1, 3]]
_FEW_EDGES = 60


@dataclass(frozen=True, eq=False)
class Wireframe:
    """Line segments, as an (n, 2, 3) array. Equal wireframes are the same object, so they batch."""

    segments: Array
    fill: Mesh = meshes.EMPTY_MESH  # the surface that they lie on
    is_dense: bool = False  # at full opacity, its lines would hide the mesh inside

    @property
    def extreme_points(self) -> Array:
        """Some points whose convex hull holds the wireframe."""
        return self.segments.reshape(-1, 3)

    def parts_in_view(self, view: View, matrices: Array) -> Sequence["Wireframe"]:
        """Returns what to draw or pick of it, where `matrices` place it. Only a tile map leaves anything out."""
        return (self,)

    def fills_in_view(self, view: View, matrices: Array) -> Iterable[Mesh]:
        """Returns meshes that hold at least the part of `fill` that a view shows."""
        return (self.fill,)


def loop(points: Array) -> Array:
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def ring(centre: Array, radius: float, dimension: int) -> Array:
    """Returns the segments of a circle, which is horizontal in 3D and faces the screen in 2D."""
    angles = np.linspace(0, 2 * np.pi, _RING_SEGMENTS, endpoint=False)
    return loop(centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ np.eye(3)[[0, dimension - 1]] * radius)


def _stadium(straight: float) -> Array:
    """Returns a 2D capsule: two half circles of radius 1 in the xy plane, `straight` apart on y."""
    angles = np.linspace(0, np.pi, _CIRCLE_SEGMENTS // 2 + 1)
    cap = np.stack([np.cos(angles), np.sin(angles) + straight / 2, np.zeros_like(angles)], axis=1)
    if not straight:
        cap = cap[:-1]
    return loop(np.vstack([cap, -cap]))


def _convex_fill(segments: Array) -> Mesh:
    """Returns the mesh that fills a convex loop around the origin."""
    return meshes.flat_shaded_mesh(np.concatenate([segments, np.zeros_like(segments[:, :1])], axis=1))


@cache
def segment() -> Wireframe:
    """Returns a segment from the origin to x = 1. An instance of it can draw any line."""
    return Wireframe(np.array([[[0.0, 0, 0], [1, 0, 0]]]))


@cache
def square() -> Wireframe:
    return Wireframe(loop(meshes.square().vertices), meshes.square())


@lru_cache(maxsize=256)
def stadium(straight: float) -> Wireframe:
    return Wireframe(_stadium(straight), _convex_fill(_stadium(straight)))


@cache
def circle() -> Wireframe:
    """Returns a circle with a spoke, so that its rotation can be seen."""
    return Wireframe(np.vstack([_stadium(0), segment().segments]), _convex_fill(_stadium(0)))


def _prism(base: Array, posts: Array) -> Array:
    half = np.array([0, 0, 0.5])
    return np.vstack([base - half, base + half, np.stack([posts - half, posts + half], axis=1)])


@cache
def box() -> Wireframe:
    return Wireframe(_prism(square().segments, square().segments[:, 0]), meshes.box())


@cache
def cylinder() -> Wireframe:
    posts = _stadium(0)[:: _CIRCLE_SEGMENTS // 4, 0]
    return Wireframe(_prism(_stadium(0), posts), meshes.cylinder().transformed(_Y_TO_Z))


@lru_cache(maxsize=256)
def capsule(straight: float) -> Wireframe:
    rings = [_stadium(0) + np.array([0, 0, end]) for end in sorted({-straight / 2, straight / 2})]
    segments = np.vstack([*rings, _stadium(straight)[..., [0, 2, 1]], _stadium(straight)[..., [2, 0, 1]]])
    return Wireframe(segments, meshes.capsule(straight).transformed(_Y_TO_Z))


class MeshWireframe(Wireframe):
    """Every edge of a mesh. It is drawn from the mesh's own points, and `segments` and `fill` are made when read."""

    def __init__(self, points: Array, triangles: Array) -> None:
        self.points = points
        self.triangles = triangles

    @cached_property
    def segments(self) -> Array:
        return self.points[edges_of(self.triangles)]

    @cached_property
    def fill(self) -> Mesh:
        return meshes.flat_shaded_mesh(self.points[self.triangles])

    @cached_property
    def is_dense(self) -> bool:
        return len(self.triangles) > _FEW_EDGES or len(self.segments) > _FEW_EDGES

    @property
    def extreme_points(self) -> Array:
        return used_points(self.points, self.triangles)


def used_points(points: Array, triangles: Array) -> Array:
    return points[np.bincount(triangles.ravel(), minlength=len(points)) > 0]


def edges_of(triangles: Array) -> Array:
    """Returns each edge once, as two indices with the lower one first."""
    first, second = triangles.astype(np.int64).ravel(), np.roll(triangles, 1, axis=1).ravel()
    codes = np.sort((np.minimum(first, second) << 32 | np.maximum(first, second))[first != second])
    codes = codes[np.diff(codes, prepend=-1) > 0]
    return np.column_stack([codes >> 32, codes & 0xFFFF_FFFF])


def creases(vertices: Array, triangles: Array) -> Wireframe:
    """Returns the wireframe of a closed mesh, without the edges between coplanar triangles."""
    fill = meshes.flat_shaded_mesh(vertices[triangles])
    pairs = np.sort(triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    _, first, edge_of_pair = np.unique(pairs @ (len(vertices), 1), return_index=True, return_inverse=True)
    is_crease = np.sum(fill.normals * fill.normals[first[edge_of_pair]], axis=1) < 0.99999
    first = first[np.unique(edge_of_pair[is_crease])]
    return Wireframe(vertices[pairs[first]], fill, is_dense=len(first) > _FEW_EDGES)
