"""Cuts a simple polygon into triangles, and joins those into convex pieces. Both are lists of corner indices."""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.polygons import cross, signed_area
from diorama.runtime.geometry.rotations import Array

_STRAIGHT = 1e-7  # a cross product below this is rounding, in square pixels
_MAX_PIECE_CORNERS = 128  # a contact costs time for each corner of its piece
_FEW_CANDIDATES = 40


def triangulate(points: Array) -> list[list[int]]:
    """Triangulates by ear clipping. In each triangle but the last, the closing edge is the cut.

    The ear with the shortest cut goes first, which keeps the triangles small and the search for corners in them short.
    """
    ring = _Ring(points)
    triangles: list[list[int]] = []
    while True:
        count_before = len(triangles)
        queue = sorted(map(ring.ear_entry, ring.following))
        while queue and len(ring.following) >= 3:
            _, before, corner, after = heapq.heappop(queue)
            is_current = ring.following.get(before) == corner and ring.following.get(corner) == after
            if is_current and ring.is_ear(before, corner, after):
                triangles.append([before, corner, after])
                ring.remove(corner)
                heapq.heappush(queue, ring.ear_entry(before))
                heapq.heappush(queue, ring.ear_entry(after))
        if len(triangles) == count_before:  # what is left lies on one line
            return triangles


def convex_pieces(points: Array, triangles: list[list[int]]) -> list[list[int]]:
    """Removes each cut whose two pieces are convex together, which is the Hertel-Mehlhorn algorithm."""
    corners = points.tolist()
    piece_of = {(it[index - 1], it[index]): it for it in triangles for index in range(3)}
    for end, _, start in triangles:
        forward, backward = piece_of.get((start, end)), piece_of.get((end, start))
        if not forward or not backward or len(forward) + len(backward) - 2 > _MAX_PIECE_CORNERS:
            continue
        first, second = _starting_at(forward, end), _starting_at(backward, start)
        joins = ((first[-2], start, second[1]), (second[-2], end, first[1]))
        if all(turn(*(corners[index] for index in join)) >= -_STRAIGHT for join in joins):
            merged = first[:-1] + second[:-1]
            del piece_of[start, end], piece_of[end, start]
            piece_of.update({(merged[index - 1], merged[index]): merged for index in range(len(merged))})
    return list({id(piece): piece for piece in piece_of.values()}.values())


def _starting_at(piece: list[int], corner: int) -> list[int]:
    index = piece.index(corner)
    return piece[index:] + piece[:index]


def turn(first: Sequence[float], second: Sequence[float], third: Sequence[float]) -> float:
    return (second[0] - first[0]) * (third[1] - second[1]) - (second[1] - first[1]) * (third[0] - second[0])


class _Ring:
    """The corners that are not clipped yet, as a linked list with a positive area."""

    def __init__(self, points: Array) -> None:
        order = list(range(len(points)))[:: 1 if signed_area(points) > 0 else -1]
        self.following = dict(zip(order, order[1:] + order[:1], strict=True))
        self._preceding = {after: corner for corner, after in self.following.items()}
        self._points = points
        self._corners: list[list[float]] = points.tolist()
        # Only a corner that is not convex can be the first to lie in an ear. They are sorted along the longer side.
        self._axis = int(np.ptp(points, axis=0).argmax())
        self._may_block = np.array([not self._is_convex(corner) for corner in range(len(points))])
        blockers = np.flatnonzero(self._may_block)
        self._blockers = blockers[points[blockers, self._axis].argsort(kind="stable")]
        self._blocker_keys = points[self._blockers, self._axis].tolist()

    def ear_entry(self, corner: int) -> tuple[float, int, int, int]:
        before, after = self._preceding[corner], self.following[corner]
        return math.dist(self._corners[before], self._corners[after]), before, corner, after

    def is_ear(self, *triangle: int) -> bool:
        a, b, c = (self._corners[corner] for corner in triangle)
        if turn(a, b, c) <= _STRAIGHT:
            return False
        keys = (a[self._axis], b[self._axis], c[self._axis])
        near = self._blockers[bisect_left(self._blocker_keys, min(keys)) : bisect_right(self._blocker_keys, max(keys))]
        near = near[self._may_block[near]]
        if len(near) > _FEW_CANDIDATES:
            ear = np.array([a, b, c])
            sides = cross(ear[[1, 2, 0]] - ear, self._points[near, None] - ear)
            near = near[(sides >= -_STRAIGHT).all(axis=1)]
        others = (self._corners[corner] for corner in near.tolist() if corner not in triangle)
        return not any(
            turn(a, b, it) >= -_STRAIGHT and turn(b, c, it) >= -_STRAIGHT and turn(c, a, it) >= -_STRAIGHT
            for it in others
        )

    def remove(self, corner: int) -> None:
        before, after = self._preceding.pop(corner), self.following.pop(corner)
        self.following[before], self._preceding[after] = after, before
        for neighbour in (before, after):
            if self._is_convex(neighbour):
                self._may_block[neighbour] = False

    def _is_convex(self, corner: int) -> bool:
        corners = self._corners
        return turn(corners[self._preceding[corner]], corners[corner], corners[self.following[corner]]) > _STRAIGHT
