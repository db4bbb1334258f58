"""Drops ghost contacts at the seams between flush pieces of ground.

A sliding body lies slightly inside a surface, and so hits the side or corner of the next piece. A flush neighbour
covers that side, and bears the body until it is properly on top.
"""

import weakref
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

FLUSH_PIXELS = 0.21

_MIN_LEAN = 1e-6
_PARALLEL_COSINE = 1 - _MIN_LEAN**2 / 2
_NO_FILTER = pymunk.ShapeFilter()


class _Face(NamedTuple):
    """An edge of a neighbour, which a piece reaches but does not stand out of."""

    neighbour: pymunk.Shape
    start: Vec2d
    along: Vec2d
    length: float

    def covers(self, point: Vec2d, normal: Vec2d, centre: Vec2d) -> bool:
        """Returns whether a contact leans over this face, which goes on from its point toward the body's centre."""
        lean = normal.dot(self.along)
        if abs(lean) < _MIN_LEAN or (centre - self.start).cross(self.along) <= 0:
            return False
        at_point, at_centre = (point - self.start).dot(self.along), (centre - self.start).dot(self.along)
        if lean < 0:
            at_point, at_centre = self.length - at_point, self.length - at_centre
        return -FLUSH_PIXELS < at_point < self.length - FLUSH_PIXELS and at_centre >= 0


class SeamFilter:
    """A piece's neighbours are found when something first touches it, so ground that nothing touches costs nothing."""

    def __init__(self, space: pymunk.Space, collides: Callable[[pymunk.Shape, pymunk.Shape], bool]) -> None:
        self._space = space
        self._collides = collides
        self._faces: dict[pymunk.Shape, list[_Face]] = {}
        self._dropped: dict[pymunk.Shape, weakref.WeakSet[pymunk.Shape]] = {}  # the shapes that each piece ignores

    def forget_around(self, piece: pymunk.Shape) -> list[pymunk.Shape]:
        """Call it for a piece that is new or has moved, and before one moves. It returns the pieces to check again."""
        if not self._faces or not has_edges(piece):
            return []
        stale = [it for it in self._pieces_near(piece) if it in self._faces]
        for it in stale:
            del self._faces[it]
        return stale

    def remove(self, piece: pymunk.Shape) -> None:
        self._faces.pop(piece, None)
        self._dropped.pop(piece, None)

    def is_seamless(self, piece: pymunk.Shape) -> bool:
        return not self._faces_around(piece) and not self._dropped.get(piece)

    def drop_if_ghost(self, arbiter: pymunk.Arbiter) -> bool:
        """Call it before solving, with the ground first. It returns whether a ghost contact has just become real."""
        piece, other = arbiter.shapes
        was_ghost = other in self._dropped.get(piece, ())
        if (was_ghost or arbiter.is_first_contact or arbiter.process_collision) and self.is_ghost(arbiter):
            self._dropped.setdefault(piece, weakref.WeakSet()).add(other)
            arbiter.process_collision = False
        elif was_ghost:
            self._dropped[piece].remove(other)
            if not arbiter.is_first_contact:
                arbiter.process_collision = True
                return True
        return False

    def is_ghost(self, arbiter: pymunk.Arbiter) -> bool:
        piece, other = arbiter.shapes
        normal = arbiter.normal
        faces = self._faces_around(piece)
        if not faces or any(normal.cross(it.along) > _PARALLEL_COSINE for it in faces):  # as most contacts are
            return False
        return all(self.is_covered(piece, other, it.point_a, normal) for it in arbiter.contact_point_set.points)

    def is_covered(self, piece: pymunk.Shape, other: pymunk.Shape, point: Vec2d, normal: Vec2d) -> bool:
        """Returns whether `other` touches a point of a piece from a direction in which a neighbour lies."""
        assert other.body
        centre = other.body.local_to_world(other.center_of_gravity)
        faces = self._faces_around(piece)
        return any(it.covers(point, normal, centre) and self._collides(it.neighbour, other) for it in faces)

    def _faces_around(self, piece: pymunk.Shape) -> list[_Face]:
        if piece not in self._faces:
            if not has_edges(piece):
                return []
            corners = _corners(piece)
            self._faces[piece] = [
                face
                for neighbour in self._pieces_near(piece)
                if neighbour is not piece and has_edges(neighbour)
                for face in _faces_of(neighbour)
                if abs(max((corner - face.start).cross(face.along) for corner in corners)) < FLUSH_PIXELS
            ]
        return self._faces[piece]

    def _pieces_near(self, piece: pymunk.Shape) -> list[pymunk.Shape]:
        left, bottom, right, top = piece.bb
        margin = FLUSH_PIXELS
        return self._space.bb_query(pymunk.BB(left - margin, bottom - margin, right + margin, top + margin), _NO_FILTER)


def has_edges(piece: pymunk.Shape) -> bool:
    """Returns whether a piece is a part of the ground that has straight edges and sharp corners."""
    is_sharp = isinstance(piece, pymunk.Poly) or (isinstance(piece, pymunk.Segment) and not piece.radius)
    return is_sharp and piece.body is not None and piece.body.body_type != pymunk.Body.DYNAMIC


def _corners(piece: pymunk.Shape) -> list[Vec2d]:
    assert isinstance(piece, pymunk.Poly | pymunk.Segment) and piece.body
    local = piece.get_vertices() if isinstance(piece, pymunk.Poly) else [piece.a, piece.b]
    return [piece.body.local_to_world(corner) for corner in local]


def _faces_of(piece: pymunk.Shape) -> Iterator[_Face]:
    corners = _corners(piece)
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        yield _Face(piece, start, *(end - start).normalized_and_length())
