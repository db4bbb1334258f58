"""Triangle meshes, and the primitive ones at unit size with their long axis on y."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.geometry.view import Ray

_SIDES = 24


@dataclass(frozen=True, eq=False)
class Mesh:
    """A triangle mesh, wound anticlockwise seen from outside. Equal meshes are the same object, so they batch."""

    vertices: Array
    normals: Array
    triangles: Array

    @cached_property
    def bounds(self) -> Array:
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)])

    @cached_property
    def unique_vertices(self) -> Array:
        """The vertices without duplicates."""
        return np.unique(self.vertices, axis=0)

    @cached_property
    def flat_shaded(self) -> "Mesh":
        return flat_shaded_mesh(self.vertices[self.triangles])

    def transformed(self, matrix: Array) -> "Mesh":
        linear = matrix[:3, :3]
        triangles = self.triangles[:, ::-1] if np.linalg.det(linear) < 0 else self.triangles
        return Mesh(
            transform_points(matrix, self.vertices), normalized(self.normals @ np.linalg.pinv(linear)), triangles
        )

    def intersect_ray(self, ray: Ray, two_sided: bool = False) -> float:
        """Returns the distance along the ray to the mesh, or infinity.

        It runs the Möller-Trumbore test on every triangle at once.
        """
        corners = self.vertices[self.triangles]
        first = corners[:, 1] - corners[:, 0]
        second = corners[:, 2] - corners[:, 0]
        offset = ray.origin - corners[:, 0]
        across = np.cross(ray.direction, second)
        along = np.cross(offset, first)
        facing = np.sum(first * across, axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            u, v = np.sum(offset * across, axis=1) / facing, along @ ray.direction / facing
            distance = np.sum(second * along, axis=1) / facing
            inside = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (distance > 0)
        return float(distance[inside & (two_sided | (facing > 0))].min(initial=np.inf))


EMPTY_MESH = Mesh(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros((0, 3), dtype=int))


def box_corners(boxes: Array) -> Array:
    """Returns the eight corners of each box, which is given by its lowest and highest corner."""
    return boxes[..., np.indices((2, 2, 2)).reshape(3, 8).T, range(3)].reshape(-1, 3)


def merge_meshes(parts: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(part.vertices) for part in parts])
    return Mesh(
        np.vstack([part.vertices for part in parts]),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.triangles + start for part, start in zip(parts, starts, strict=False)]),
    )


def flat_shaded_mesh(corners: Array) -> Mesh:
    """Returns a flat-shaded mesh from (n, 3, 3) triangle corners."""
    normals = normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return Mesh(corners.reshape(-1, 3), normals.repeat(3, axis=0), np.arange(3 * len(corners)).reshape(-1, 3))


def quads(corners: Array) -> Mesh:
    """Returns a mesh from the (n, 4, 3) corners of quadrilaterals that face +z."""
    triangles = np.array([[0, 1, 2], [0, 2, 3]]) + 4 * np.arange(len(corners))[:, None, None]
    return Mesh(corners.reshape(-1, 3), np.tile([0.0, 0, 1], (4 * len(corners), 1)), triangles.reshape(-1, 3))


@cache
def box() -> Mesh:
    """Returns a cube of side 1."""
    vertices, normals = [], []
    for axis, sign in itertools.product(range(3), (1, -1)):
        normal, across, along = np.roll(np.eye(3), -axis, axis=0) * [[sign], [sign], [1]]
        vertices += [(normal + a * across + b * along) / 2 for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        normals += [normal] * 4
    triangles = np.array([[0, 1, 2], [0, 2, 3]]) + 4 * np.arange(6)[:, None, None]
    return Mesh(np.array(vertices), np.array(normals), triangles.reshape(-1, 3))


@cache
def square() -> Mesh:
    """Returns a square of side 1 in the xy plane."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2
    return Mesh(corners, np.tile([0.0, 0.0, 1.0], (4, 1)), np.array([[0, 1, 2], [0, 2, 3]]))


@cache
def axial_billboard() -> Mesh:
    """Returns a square that the renderer turns about its own x axis to face the camera."""
    return quads(square().vertices[None])


def grid_triangles(rows: int, columns: int) -> Array:
    """Returns the upward triangles of a grid whose points are listed along +x, row after row along +z.

    Each cell is split along the diagonal from its +x corner to its +z corner.
    """
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray(first + np.array([0, columns, 1, 1, columns, columns + 1])).reshape(-1, 3)


@lru_cache(maxsize=256)
def capsule(straight: float) -> Mesh:
    """Returns a capsule of radius 1, with a straight section of this length between the caps."""
    profile = [
        (np.cos(angle), np.sin(angle) + side * straight / 2, np.cos(angle), np.sin(angle))
        for side, angles in ((-1, np.linspace(-np.pi / 2, 0, 7)), (1, np.linspace(0, np.pi / 2, 7)))
        for angle in angles
    ]
    return _lathe(np.array(profile))


def sphere() -> Mesh:
    """Returns a sphere of radius 1."""
    return capsule(0.0)


@cache
def cylinder() -> Mesh:
    """Returns a cylinder of radius 1 and height 1."""
    half = [(0, 0.5, 0, 1), (1, 0.5, 0, 1), (1, 0.5, 1, 0)]
    return _lathe(np.vstack([np.array(half) * (1, -1, 1, -1), half[::-1]]))


@cache
def gem() -> Mesh:
    """Returns an icosahedron of radius 1."""
    golden = (1 + 5**0.5) / 2
    points = np.array([np.roll((0, a, b * golden), turn) for turn in range(3) for a in (1, -1) for b in (1, -1)])
    trios = points[list(itertools.combinations(range(len(points)), 3))]
    faces = trios[np.isclose(np.linalg.norm(trios - np.roll(trios, 1, axis=1), axis=2), 2).all(axis=1)]
    inward = np.linalg.det(faces) < 0
    faces[inward] = faces[inward, ::-1]
    return flat_shaded_mesh(normalized(faces))


@cache
def placeholder_character() -> Mesh:
    """Returns a placeholder character of height 1, standing on the origin and facing +z."""
    parts = [
        (capsule(2.4), (0.17, 0.17, 0.14), (0, 0.374, 0)),
        (sphere(), (0.125, 0.125, 0.125), (0, 0.875, 0)),
        (box(), (0.16, 0.05, 0.1), (0, 0.89, 0.095)),
    ]
    return merge_meshes(
        [Mesh(it.vertices * size + at, normalized(it.normals / size), it.triangles) for it, size, at in parts]
    )


def _lathe(profile: Array) -> Mesh:
    """Revolves a profile about y. Its rows are (radius, y, radial normal, y normal), from the bottom up."""
    turn = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    ring = np.stack([np.sin(turn), np.zeros(_SIDES), np.cos(turn)], axis=1)
    vertices, normals = (
        (profile[:, radial, None, None] * ring + profile[:, radial + 1, None, None] * (0, 1, 0)).reshape(-1, 3)
        for radial in (0, 2)
    )
    here = np.arange(len(vertices) - _SIDES)
    beside = here - here % _SIDES + (here + 1) % _SIDES
    triangles = np.vstack([np.c_[here, beside, beside + _SIDES], np.c_[here, beside + _SIDES, here + _SIDES]])
    corners = vertices[triangles]
    has_area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) > 1e-9
    return Mesh(vertices, normals, triangles[has_area])
