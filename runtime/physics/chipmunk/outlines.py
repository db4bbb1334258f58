"""A chain's segments and a polygon's pieces as Chipmunk shapes, and the cure for ghost contacts at their seams.

A sliding body lies slightly inside a surface, and so hits the end of the next segment, or the side of the next piece.
The outline has no such face, so the contact is turned to the nearest face that it does have.
"""

import itertools
import math
from collections.abc import Sequence

import pymunk
from pymunk import Vec2d

Point = tuple[float, float]
Neighbours = dict[Point, tuple[Point | None, Point | None]]  # the corners before and after each corner

_PARALLEL = 1e-3
_MAX_DEPTH = 16.0  # a body that is deeper than this is not sliding, and takes the shortest way out


class OutlinePiece:
    """A part of an outline. Its points are in the outline's own space, which `to_body` places in the body."""

    corners: Sequence[Point]
    neighbours: Neighbours
    to_body: pymunk.Transform


class _Segment(pymunk.Segment, OutlinePiece):
    pass


class _Poly(pymunk.Poly, OutlinePiece):
    pass


def chain_shapes(
    body: pymunk.Body, points: Sequence[Sequence[float]], at: pymunk.Transform, padding: float = 0.0
) -> list[pymunk.Shape]:
    corners = _as_points(points)
    neighbours = _neighbours(corners[:-1], True) if corners[0] == corners[-1] else _neighbours(corners, False)
    return [
        _as_piece(_Segment(body, at @ ends[0], at @ ends[1], padding), ends, neighbours, at)
        for ends in itertools.pairwise(corners)
    ]


def polygon_shapes(
    body: pymunk.Body,
    points: Sequence[Sequence[float]],
    pieces: Sequence[Sequence[Sequence[float]]],
    at: pymunk.Transform,
    padding: float = 0.0,
) -> list[pymunk.Shape]:
    if len(pieces) == 1:
        return [pymunk.Poly(body, _as_points(pieces[0]), at, padding)]
    neighbours = _neighbours(_as_points(points), True)
    return [_as_piece(_Poly(body, it, at, padding), it, neighbours, at) for it in map(_as_points, pieces)]


def correct_ghost_contact(arbiter: pymunk.Arbiter) -> None:
    """Gives a contact a normal that the outline really has. Call it before solving, with the outline's shape first."""
    piece, other = arbiter.shapes
    if not isinstance(piece, OutlinePiece) or other.sensor or not (piece.body and other.body):
        return
    angle = piece.body.angle + math.atan2(piece.to_body.b, piece.to_body.a)
    normal = arbiter.normal.rotated(-angle)
    corner = Vec2d(*max(piece.corners, key=normal.dot))
    before, after = piece.neighbours[corner]
    slopes = {it: (Vec2d(*it) - corner).normalized().dot(normal) for it in (before, after) if it}
    is_on_own_face = any(abs(slope) < _PARALLEL for it, slope in slopes.items() if it in piece.corners)
    if is_on_own_face or max(slopes.values()) < _PARALLEL or not (before and after):
        return
    centre = other.body.local_to_world(other.center_of_gravity) - piece.body.local_to_world(piece.to_body @ corner)
    faces = _face_normals(corner - before, Vec2d(*after) - corner, centre.rotated(-angle))
    _turn_contact(arbiter, other, max(faces, key=normal.dot).rotated(angle))


def _face_normals(arriving: Vec2d, leaving: Vec2d, toward: Vec2d) -> list[Vec2d]:
    """Returns the normals of the two edges at a corner, on the side of the outline where the offset `toward` ends."""
    is_left_of = [edge.cross(toward) > 0 for edge in (arriving, leaving)]
    is_left = all(is_left_of) if arriving.cross(leaving) > 0 else any(is_left_of)
    return [edge.perpendicular_normal() * (1 if is_left else -1) for edge in (arriving, leaving)]


def _turn_contact(arbiter: pymunk.Arbiter, other: pymunk.Shape, normal: Vec2d) -> None:
    """Sets a contact's normal, and measures each point's depth again along it."""
    contact = arbiter.contact_point_set
    for point in contact.points:
        inside = point.point_a + contact.normal * _PARALLEL
        hit = other.segment_query(inside - normal * _MAX_DEPTH, inside)
        if hit and not hit.alpha:
            return
        point.point_b = hit.point if hit else point.point_a
    contact.normal = normal
    arbiter.contact_point_set = contact


def _as_points(points: Sequence[Sequence[float]]) -> list[Point]:
    return [(x, y) for x, y in points]


def _neighbours(corners: list[Point], is_closed: bool) -> Neighbours:
    before = [corners[-1] if is_closed else None, *corners[:-1]]
    after = [*corners[1:], corners[0] if is_closed else None]
    return dict(zip(corners, zip(before, after, strict=True), strict=True))


def _as_piece(
    shape: _Segment | _Poly, corners: Sequence[Point], neighbours: Neighbours, at: pymunk.Transform
) -> pymunk.Shape:
    shape.corners, shape.neighbours, shape.to_body = corners, neighbours, at
    return shape
