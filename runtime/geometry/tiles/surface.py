"""Answers questions about the common surface of a map's pieces, such as whether a contact is really on it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.equal_rows import equal_row_groups
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.tiles.outline import TOUCHING_PIXELS, outer_edges
from diorama.runtime.geometry.tiles.pieces import Box, ConvexPieces, boxes_meeting, grown

Point = tuple[float, float]

_NEAR_PIXELS = 0.21  # a resting body sinks half as far, so its contacts may be this far from the outline
_MIN_LEAN = 1e-3  # in radians
_MAX_REMEMBERED_CELLS = 20_000


class PieceGroup:
    """Pieces that lie near each other. Their outline is kept until the pieces that touch them change."""

    def __init__(self, box: Box, pieces: ConvexPieces | None = None) -> None:
        """A subclass may leave out `pieces`, and make them when they are first needed."""
        self.box = box
        self._pieces = pieces
        self._outline: tuple[ConvexPieces, Array] | None = None

    @property
    def pieces(self) -> ConvexPieces:
        if self._pieces is None:
            self._pieces = self._make_pieces()
        return self._pieces

    def outline(self, neighbours: ConvexPieces) -> Array:
        if self._outline is None or not self._outline[0].equals(neighbours):
            self._outline = (neighbours, outer_edges(self.pieces, neighbours))
        return self._outline[1]

    def _make_pieces(self) -> ConvexPieces:
        raise NotImplementedError


def groups_of(pieces: ConvexPieces, size: Array) -> list[PieceGroup]:
    """Groups pieces by the square of this size that their top left corners are in."""
    squares = pieces.boxes[:, :2] // size
    parts = map(pieces.take, equal_row_groups(squares))
    return [PieceGroup([*it.corners.min(axis=0), *it.corners.max(axis=0)], it) for it in parts]


class Edge(NamedTuple):
    """An edge of the outline, from a point along a unit vector. Its outward normal is (along_y, −along_x)."""

    x: float
    y: float
    along_x: float
    along_y: float
    length: float
    is_one_way: bool

    def coordinates_of(self, point: Point) -> Point:
        """Returns how far a point is along the edge, and how far outside it."""
        x, y = point[0] - self.x, point[1] - self.y
        return x * self.along_x + y * self.along_y, x * self.along_y - y * self.along_x

    def components_of(self, direction: Point) -> Point:
        """Returns the parts of a direction along the edge and out of it."""
        x, y = direction
        return x * self.along_x + y * self.along_y, x * self.along_y - y * self.along_x


class TileSurface:
    """All coordinates are in the map's own space. Only the groups near a question are worked out."""

    def __init__(self, groups: Sequence[PieceGroup], cell_size: Vec) -> None:
        self.groups = groups
        self.boxes = np.array([it.box for it in groups]).reshape(-1, 4)
        self.cell_size = cell_size
        self.top_tolerance = cell_size[1] / 8  # a body that is no deeper than this in a one-way piece is still on top
        self._near = min(_NEAR_PIXELS, min(cell_size) / 16)
        self._outlines: dict[PieceGroup, Array] = {}
        self._edges_by_cell: dict[tuple[float, float], list[Edge]] = {}

    def groups_within(self, box: Box) -> list[PieceGroup]:
        return [self.groups[index] for index in boxes_meeting(self.boxes, box).tolist()]

    def pieces_within(self, box: Box) -> ConvexPieces:
        return ConvexPieces.joined([group.pieces.within(box) for group in self.groups_within(box)])

    def outline_of(self, group: PieceGroup) -> Array:
        if group not in self._outlines:
            box = grown(group.box, TOUCHING_PIXELS)
            neighbours = [it.pieces.within(box) for it in self.groups_within(box) if it is not group]
            self._outlines[group] = group.outline(ConvexPieces.joined(neighbours))
        return self._outlines[group]

    def contains(self, point: Point) -> bool:
        """Returns whether a point is in a piece that is not one-way."""
        pieces = self.pieces_within((*point, *point))
        return bool((pieces.contain(*point) & ~pieces.one_way).any())

    def edges_through(self, point: Point, is_one_way: bool) -> list[Edge]:
        """Returns the edges of one kind that pass through a point, or very near it."""
        found = []
        for edge in self._edges_around(point):
            along, out = edge.coordinates_of(point)
            if abs(out) <= self._near and -self._near <= along <= edge.length + self._near:
                found.append(edge)
        return [edge for edge in found if edge.is_one_way == is_one_way]

    def is_outer_contact(self, points: Sequence[Point], normal: Point, is_one_way: bool) -> bool:
        """Returns whether the outline has this normal at any of some points on a piece. The deepest comes first.

        A sliding body lies slightly inside a surface, and so hits the side or the corner of the next piece. The
        outline has no such side or corner.
        """
        edges = [self.edges_through(point, is_one_way) for point in points]
        components = (edge.components_of(normal) for through in edges for edge in through)
        is_on_face = any(out > 0 and abs(along) < _MIN_LEAN for along, out in components)
        return is_on_face or self._is_corner(points[0], normal, edges[0])

    def is_under_other_top(self, points: Sequence[Point], normal: Point, is_one_way: bool) -> bool:
        """Returns whether a contact is at the join of a solid and a one-way piece, whose tops bear a body as one."""

        def is_covered(point: Point, edge: Edge) -> bool:
            along, out = edge.coordinates_of(point)
            lean = edge.components_of(normal)[0]
            reach = self._near - min(out, 0)
            ahead = edge.length - along if lean > 0 else along
            is_at_top = -self.top_tolerance < out <= TOUCHING_PIXELS
            return is_at_top and abs(lean) > _MIN_LEAN and self._near < ahead < edge.length + reach

        tops = [it for it in self._edges_around(points[0]) if it.is_one_way != is_one_way and it.along_x > 0.5]
        return any(all(is_covered(point, edge) for point in points) for edge in tops)

    def is_at_one_way_top(self, point: Point) -> bool:
        """Returns whether a point is on, or only just under, an edge of the one-way outline that faces up."""
        for edge in self._edges_around(point):
            if edge.is_one_way and edge.along_x > 0.5:
                along, out = edge.coordinates_of(point)
                reach = self._near + abs(out)
                if -self.top_tolerance < out <= self._near and -reach <= along <= edge.length + reach:
                    return True
        return False

    def way_out(self, point: Point) -> tuple[Point, Point] | None:
        """Returns the point of the solid outline that is nearest to one inside it, and the direction that leads out."""
        inside = np.array(point)
        gaps = np.hypot(*np.maximum(np.maximum(self.boxes[:, :2] - inside, inside - self.boxes[:, 2:]), 0).T)
        least, found = math.inf, None
        for index in gaps.argsort(kind="stable").tolist():
            if gaps[index] > least:
                break
            outline = self.outline_of(self.groups[index])
            if not len(edges := outline[outline[:, 4] == 0]):
                continue
            starts, spans = edges[:, :2], edges[:, 2:4] - edges[:, :2]
            fractions = np.clip(np.sum((inside - starts) * spans, axis=1) / np.sum(spans * spans, axis=1), 0, 1)
            nearest = starts + spans * fractions[:, None]
            distances = np.hypot(*(nearest - inside).T)
            if distances[row := distances.argmin()] < least:
                least = distances[row]
                is_at_corner = least > TOUCHING_PIXELS and fractions[row] in (0, 1)
                heading = nearest[row] - inside if is_at_corner else spans[row, ::-1] * (1, -1)
                found = tuple(nearest[row].tolist()), tuple((heading / np.hypot(*heading)).tolist())
        return found

    def _is_corner(self, point: Point, normal: Point, edges: list[Edge]) -> bool:
        """Returns whether the edges through a point all end there, and lead away behind the plane of the normal."""
        faces_normal = False
        for edge in edges:
            along = edge.coordinates_of(point)[0]
            lean, out = edge.components_of(normal)
            if (edge.length - along if lean > 0 else along) > self._near and abs(lean) > _MIN_LEAN:
                return False
            faces_normal |= out > 0
        return faces_normal

    def _edges_around(self, point: Point) -> list[Edge]:
        width, height = self.cell_size
        cell = (point[0] // width, point[1] // height)
        if cell not in self._edges_by_cell:
            if len(self._edges_by_cell) > _MAX_REMEMBERED_CELLS:
                self._edges_by_cell.clear()
            left, top = cell[0] * width, cell[1] * height
            box = grown((left, top, left + width, top + height), 2 * self.top_tolerance + self._near)
            self._edges_by_cell[cell] = [it for group in self.groups_within(box) for it in self._edges_in(group, box)]
        return self._edges_by_cell[cell]

    def _edges_in(self, group: PieceGroup, box: Box) -> list[Edge]:
        outline = self.outline_of(group)
        starts, ends = outline[:, :2], outline[:, 2:4]
        near = boxes_meeting(np.hstack([np.minimum(starts, ends), np.maximum(starts, ends)]), box)
        edges = []
        for x, y, end_x, end_y, one_way in outline[near].tolist():
            length = math.hypot(end_x - x, end_y - y)
            edges.append(Edge(x, y, (end_x - x) / length, (end_y - y) / length, length, bool(one_way)))
        return edges
