"""Collision shapes. One record feeds both the physics backend and the wireframe, so the two can't disagree."""

import math
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from diorama.runtime.geometry import meshes, polygons, rotations, triangulation, wireframes
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.wireframes import Wireframe

ORIGIN = (0.0, 0.0, 0.0)

_UNSCALED = (1.0, 1.0, 1.0)


class Shape(ABC):
    """A collision shape, whose origin is its centre of mass. Shapes compare by value, so backends can share them."""

    name: ClassVar[str]
    base_rotation: ClassVar[Vec] = rotations.IDENTITY  # rotates the shape's own axes into the scene's
    centre: Vec = ORIGIN  # its centre of mass, in the space of the points or parts that it was made from

    @abstractmethod
    def wireframe(self) -> tuple[Wireframe, Vec]:
        """Returns a shared wireframe, and the scale that fits it to this shape."""

    @property
    @abstractmethod
    def volume(self) -> float:
        """The volume, or the area in 2D."""

    @property
    @abstractmethod
    def thickness(self) -> float:
        """The approximate width of the shape where it is thinnest."""

    @property
    def is_concave(self) -> bool:
        """Whether the shape is only a surface with no volume, so that it can't be dynamic."""
        return not self.volume

    @cached_property
    def bounding_radius(self) -> float:
        """The radius of the sphere around the origin that encloses the shape."""
        return _bounding_radius(self)


@lru_cache(maxsize=256)
def _bounding_radius(shape: Shape) -> float:
    """Cached by value, since a level has many equal shapes."""
    wireframe, scale = shape.wireframe()
    return float(np.linalg.norm(wireframe.segments * scale, axis=2).max())


@dataclass(frozen=True)
class PlacedShape:
    """A shape inside a body. `frame` is its position and rotation in the body's space."""

    shape: Shape
    frame: Vec

    @classmethod
    def at(cls, shape: Shape, position: Vec, rotation: Vec | None = None) -> "PlacedShape":
        position = rotations.in_3d(position)
        if rotation is None and shape.centre is ORIGIN:
            return cls(shape, (*position, *shape.base_rotation))
        turn = np.array(rotation or rotations.IDENTITY)
        centre = position + rotations.rotate(turn, np.array(shape.centre))
        return cls(shape, (*centre.tolist(), *rotations.multiply(turn, np.array(shape.base_rotation)).tolist()))

    @cached_property
    def bounds(self) -> Array:
        """The lowest and highest corners, in the body's space."""
        wireframe, scale = self.shape.wireframe()
        points = rotations.transform_points(self._matrix(scale), wireframe.extreme_points)
        return np.array([points.min(axis=0), points.max(axis=0)])

    def wireframe(self) -> Wireframe:
        """Returns the wireframe at its true size, in the body's space."""
        wireframe, scale = self.shape.wireframe()
        matrix = self._matrix(scale)
        return Wireframe(rotations.transform_points(matrix, wireframe.segments), wireframe.fill.transformed(matrix))

    def _matrix(self, scale: Vec) -> Array:
        return rotations.transform(np.array(self.frame[:3]), np.array(self.frame[3:]), np.array(scale))


@dataclass(frozen=True)
class _BoxShape(Shape):
    size: Vec

    @property
    def volume(self) -> float:
        return math.prod(self.size)

    @property
    def thickness(self) -> float:
        return min(self.size)


@dataclass(frozen=True)
class _RoundShape(Shape):
    radius: float
    height: float = 0.0  # of its straight part

    @property
    def thickness(self) -> float:
        return 2 * self.radius


class Box(_BoxShape):
    name = "box"

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return wireframes.box(), self.size


class Capsule(_RoundShape):
    name = "capsule"
    base_rotation = rotations.from_euler((-90, 0, 0))

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return wireframes.capsule(self.height / self.radius), (self.radius,) * 3

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * (self.height + 4 / 3 * self.radius)


class Sphere(Capsule):
    name = "sphere"
    base_rotation = rotations.IDENTITY


class Cylinder(_RoundShape):
    name = "cylinder"
    base_rotation = Capsule.base_rotation

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return wireframes.cylinder(), (self.radius, self.radius, self.height)

    @property
    def volume(self) -> float:
        return math.pi * self.radius**2 * self.height

    @property
    def thickness(self) -> float:
        return min(2 * self.radius, self.height)


class Rect(_BoxShape):
    name = "rect"

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return wireframes.square(), (*self.size, 1.0)


class Capsule2D(_RoundShape):
    """The 2D capsule."""

    name = "capsule"

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return wireframes.stadium(self.height / self.radius), (self.radius,) * 3

    @property
    def volume(self) -> float:
        return self.radius * (math.pi * self.radius + 2 * self.height)


class Circle(Capsule2D):
    name = "circle"

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return wireframes.circle(), (self.radius,) * 3


class _CustomShape(Shape):
    """A shape that builds its own wireframe instead of scaling a shared one."""

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return self._wireframe, _UNSCALED

    @cached_property
    def _wireframe(self) -> Wireframe:
        return self._build_wireframe()

    @abstractmethod
    def _build_wireframe(self) -> Wireframe: ...


class Polyhedron(_CustomShape):
    """A shape made of triangles. Its points and triangles may be given as flat lists, as in the scene file."""

    def __init__(self, points: ArrayLike, triangles: ArrayLike, centre: Vec = ORIGIN) -> None:
        self.points: Array = np.asarray(points, float).reshape(-1, 3) + 0.0  # −0 has other bytes than 0
        self.triangles: Array = np.ascontiguousarray(triangles, np.int32).reshape(-1, 3)
        self.centre = centre
        self._hash = zlib.crc32(self.triangles.tobytes(), zlib.crc32(self.points.tobytes()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if other is self:
            return True
        return (
            isinstance(other, Polyhedron)
            and (type(other), other._hash, other.centre) == (type(self), self._hash, self.centre)
            and np.array_equal(other.points, self.points)
            and np.array_equal(other.triangles, self.triangles)
        )

    @cached_property
    def bounding_radius(self) -> float:
        """Not cached by value, which would keep large meshes in memory."""
        return float(np.linalg.norm(wireframes.used_points(self.points, self.triangles), axis=1).max())

    @cached_property
    def bounds(self) -> Array:
        used = wireframes.used_points(self.points, self.triangles)
        return np.array([used.min(axis=0), used.max(axis=0)])


class TriangleMesh(Polyhedron):
    """A concave surface, which can't be dynamic. Its points are not recentred."""

    name = "trimesh"
    volume = thickness = 0.0

    def _build_wireframe(self) -> Wireframe:
        return wireframes.MeshWireframe(self.points, self.triangles)


class ClosedTriangleMesh(TriangleMesh):
    """The surface of a solid. Its wireframe leaves out the edges that only divide a flat face."""

    def _build_wireframe(self) -> Wireframe:
        return wireframes.creases(self.points, self.triangles)


class ConvexHullShape(Polyhedron):
    name = "convex"

    def _build_wireframe(self) -> Wireframe:
        return wireframes.creases(self.points, self.triangles)

    @property
    def volume(self) -> float:
        return float(np.linalg.det(self.points[self.triangles]).sum() / 6)

    @cached_property
    def thickness(self) -> float:
        return float(np.ptp(self._wireframe.fill.normals[::3] @ self.points.T, axis=1).min())


@dataclass(frozen=True)
class Polygon(_CustomShape):
    """A 2D polygon, which may be concave."""

    name = "polygon"
    vertices: Vec
    centre: Vec = ORIGIN

    @classmethod
    def from_points(cls, points: Array) -> "Polygon":
        centre = polygons.centroid(points)
        return cls(tuple((points - centre).ravel().tolist()), rotations.in_3d(centre.tolist()))

    @cached_property
    def points(self) -> Array:
        return np.array(self.vertices, dtype=float).reshape(-1, 2)

    @cached_property
    def pieces(self) -> list[Array]:
        return [self.points[corners] for corners in triangulation.convex_pieces(self.points, self._triangles)]

    @cached_property
    def _triangles(self) -> list[list[int]]:
        return triangulation.triangulate(self.points)

    def _build_wireframe(self) -> Wireframe:
        points = np.pad(self.points, ((0, 0), (0, 1)))
        return Wireframe(wireframes.loop(points), meshes.flat_shaded_mesh(points[self._triangles]))

    @property
    def volume(self) -> float:
        return abs(polygons.signed_area(self.points))

    @property
    def thickness(self) -> float:
        return 2 * self.volume / float(np.linalg.norm(np.diff(self._wireframe.segments, axis=1), axis=2).sum())


@dataclass(frozen=True)
class Chain(_CustomShape):
    """A 2D line through some points, which is solid from both sides. It has no inside, so it can't be dynamic."""

    name = "chain"
    volume = thickness = 0.0
    vertices: Vec

    @cached_property
    def points(self) -> Array:
        return np.array(self.vertices, dtype=float).reshape(-1, 2)

    def _build_wireframe(self) -> Wireframe:
        return Wireframe(wireframes.loop(np.pad(self.points, ((0, 0), (0, 1))))[:-1])


@dataclass(frozen=True)
class Compound(_CustomShape):
    """Several shapes as one. Where parts overlap, the overlap counts twice in the volume and mass."""

    name = "compound"
    parts: tuple[PlacedShape, ...]
    centre: Vec = ORIGIN

    @classmethod
    def from_parts(cls, parts: list[PlacedShape]) -> "Compound":
        frames = np.array([part.frame for part in parts])
        centre = np.average(frames[:, :3], axis=0, weights=[part.shape.volume for part in parts])
        frames[:, :3] -= centre
        moved = (PlacedShape(part.shape, tuple(frame)) for part, frame in zip(parts, frames.tolist(), strict=True))
        return cls(tuple(moved), tuple(centre.tolist()))

    def _build_wireframe(self) -> Wireframe:
        drawn = [part.wireframe() for part in self.parts]
        is_dense = any(part.shape.wireframe()[0].is_dense for part in self.parts)
        return Wireframe(
            np.vstack([it.segments for it in drawn]), meshes.merge_meshes([it.fill for it in drawn]), is_dense
        )

    @property
    def volume(self) -> float:
        return sum(part.shape.volume for part in self.parts)

    @property
    def thickness(self) -> float:
        return min(part.shape.thickness for part in self.parts)
