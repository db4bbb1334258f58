"""Collision shapes. One record feeds both the engine and the wireframe, so the two can't disagree."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from runtime.geometry import outlines, rotations
from runtime.geometry.outlines import Outline
from runtime.geometry.rotations import Array, Vec


class Shape(ABC):
    """Centred on its origin. Shapes compare by value, so that engines can share them."""

    name: ClassVar[str]
    upright: ClassVar[Vec] = rotations.IDENTITY  # turns the shape's own axes into the scene's

    @abstractmethod
    def outline(self) -> tuple[Outline, Vec]:
        """A shared outline, and the scale that makes it this shape."""


@dataclass(frozen=True)
class PlacedShape:
    """`frame` is the shape's position and rotation inside its body."""

    shape: Shape
    frame: Vec

    @classmethod
    def at(cls, shape: Shape, position: Vec, rotation: Vec | None = None) -> "PlacedShape":
        turn = shape.upright if rotation is None else rotations.multiply(np.array(rotation), np.array(shape.upright))
        return cls(shape, (*rotations.in_3d(position), *map(float, turn)))


@dataclass(frozen=True)
class Box(Shape):
    name = "box"
    size: Vec

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.box(), self.size


@dataclass(frozen=True)
class Sphere(Shape):
    name = "sphere"
    radius: float

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.capsule(0.0), (self.radius,) * 3


@dataclass(frozen=True)
class Capsule(Shape):
    name = "capsule"
    upright = rotations.from_euler((-90, 0, 0))
    radius: float
    height: float  # between the caps

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.capsule(self.height / self.radius), (self.radius,) * 3


@dataclass(frozen=True)
class Cylinder(Shape):
    name = "cylinder"
    upright = Capsule.upright
    radius: float
    height: float

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.cylinder(), (self.radius, self.radius, self.height)


@dataclass(frozen=True)
class Polyhedron(Shape):
    """Both lists are flat, as in the file."""

    vertices: Vec
    indices: Vec

    @property
    def points(self) -> Array:
        return np.array(self.vertices, dtype=float).reshape(-1, 3)

    @property
    def triangles(self) -> Array:
        return np.array(self.indices, dtype=int).reshape(-1, 3)

    @cached_property
    def _edges(self) -> Outline:
        return outlines.edges(self.points, self.triangles)

    def outline(self) -> tuple[Outline, Vec]:
        return self._edges, (1.0, 1.0, 1.0)


class TriangleMesh(Polyhedron):
    name = "trimesh"


class Hull(Polyhedron):
    name = "convex"


@dataclass(frozen=True)
class Rect(Shape):
    name = "rect"
    size: Vec

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.square(), (*self.size, 1.0)


@dataclass(frozen=True)
class Circle(Shape):
    name = "circle"
    radius: float

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.circle(), (self.radius,) * 3


@dataclass(frozen=True)
class Stadium(Shape):
    """The 2D capsule."""

    name = "capsule"
    radius: float
    height: float  # between the caps

    def outline(self) -> tuple[Outline, Vec]:
        return outlines.stadium(self.height / self.radius), (self.radius,) * 3
