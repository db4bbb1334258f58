"""Builds Chipmunk's shapes from collision shapes. A concave polygon, a chain or a compound takes several."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pymunk

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.physics.chipmunk.outlines import chain_shapes, polygon_shapes

_IDENTITY = pymunk.Transform.identity()


def angle_of(pose: Sequence[float]) -> float:
    return 2 * math.atan2(pose[5], pose[6])


def make_shapes(
    body: pymunk.Body, shape: Shape, padding: float = 0.0, at: pymunk.Transform = _IDENTITY
) -> list[pymunk.Shape]:
    return _FACTORIES[type(shape)](body, shape, padding, at)


def unit_moment(shape: Shape) -> float:
    samples = make_shapes(pymunk.Body(), shape)
    for sample in samples:
        sample.mass = sample.area
    moment = sum(it.moment + it.mass * it.center_of_gravity.length_squared for it in samples)
    return moment / sum(it.mass for it in samples)


def _rect(body: pymunk.Body, rect: shapes.Rect, padding: float, at: pymunk.Transform) -> list[pymunk.Shape]:
    x, y = rect.size[0] / 2, rect.size[1] / 2
    return [pymunk.Poly(body, [(-x, -y), (x, -y), (x, y), (-x, y)], at, padding)]


def _capsule(body: pymunk.Body, shape: shapes.Capsule2D, padding: float, at: pymunk.Transform) -> list[pymunk.Shape]:
    if not shape.height:
        return [pymunk.Circle(body, shape.radius + padding, (at.tx, at.ty))]
    return [pymunk.Segment(body, at @ (0, -shape.height / 2), at @ (0, shape.height / 2), shape.radius + padding)]


def _polygon(body: pymunk.Body, polygon: shapes.Polygon, padding: float, at: pymunk.Transform) -> list[pymunk.Shape]:
    return polygon_shapes(body, polygon.points.tolist(), [piece.tolist() for piece in polygon.pieces], at, padding)


def _compound(body: pymunk.Body, compound: shapes.Compound, padding: float, at: pymunk.Transform) -> list[pymunk.Shape]:
    return [
        piece
        for part in compound.parts
        for piece in make_shapes(
            body, part.shape, padding, at.translated(*part.frame[:2]).rotated(angle_of(part.frame))
        )
    ]


_FACTORIES: dict[type[Shape], Callable[[pymunk.Body, Any, float, pymunk.Transform], list[pymunk.Shape]]] = {
    shapes.Rect: _rect,
    shapes.Circle: _capsule,
    shapes.Capsule2D: _capsule,
    shapes.Polygon: _polygon,
    shapes.Chain: lambda body, chain, padding, at: chain_shapes(body, chain.points.tolist(), at, padding),
    shapes.Compound: _compound,
}
