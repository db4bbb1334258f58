"""Convex polygons in bulk, which is the form in which tiles reach the physics engine and the exporters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array

Box = Sequence[float]  # left, top, right and bottom

RECT_CORNERS = np.array([[0, 1], [2, 1], [2, 3], [0, 3]])  # indexes a box, and gives its corners in order


@dataclass(frozen=True, eq=False)
class ConvexPieces:
    """Each piece has a positive area, so its corners run clockwise on a screen whose +y is down."""

    corners: Array  # (m, 2): those of the first piece, then those of the second, and so on
    counts: Array  # how many corners each piece has
    one_way: Array  # whether each piece is solid only from above

    @classmethod
    def from_boxes(cls, boxes: Array, one_way: Array) -> ConvexPieces:
        return cls(boxes[:, RECT_CORNERS].reshape(-1, 2), np.full(len(boxes), 4), one_way)

    @classmethod
    def from_polygons(cls, polygons: Sequence[Array], one_way: Sequence[bool]) -> ConvexPieces:
        corners = np.concatenate([np.zeros((0, 2)), *polygons])
        return cls(corners, np.array([len(it) for it in polygons], int), np.array(one_way, bool))

    @classmethod
    def joined(cls, parts: Sequence[ConvexPieces]) -> ConvexPieces:
        parts = parts or [cls.from_polygons([], [])]
        return cls(
            np.concatenate([it.corners for it in parts]),
            np.concatenate([it.counts for it in parts]),
            np.concatenate([it.one_way for it in parts]),
        )

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[tuple[Array, bool]]:
        """Yields each piece's corners, and whether it is one-way."""
        for start, count, is_one_way in zip(
            *(it.tolist() for it in (self.starts, self.counts, self.one_way)), strict=True
        ):
            yield self.corners[start : start + count], is_one_way

    def equals(self, other: ConvexPieces) -> bool:
        pairs = ((self.corners, other.corners), (self.counts, other.counts), (self.one_way, other.one_way))
        return all(np.array_equal(*pair) for pair in pairs)

    @cached_property
    def starts(self) -> Array:
        """The index of each piece's first corner."""
        return self.counts.cumsum() - self.counts

    @cached_property
    def boxes(self) -> Array:
        """Each piece's bounding box."""
        if not len(self):
            return np.zeros((0, 4))
        return np.hstack([it.reduceat(self.corners, self.starts) for it in (np.minimum, np.maximum)])

    @property
    def following_corners(self) -> Array:
        """For each corner, the next one of its piece. The two make an edge."""
        following = np.arange(len(self.corners)) + 1
        following[self.starts + self.counts - 1] = self.starts
        return self.corners[following]

    def take(self, indices: Array) -> ConvexPieces:
        counts = self.counts[indices]
        return ConvexPieces(self.corners[ranges(self.starts[indices], counts)], counts, self.one_way[indices])

    def within(self, box: Box) -> ConvexPieces:
        """Returns the pieces whose bounding boxes meet a box."""
        return self.take(boxes_meeting(self.boxes, box))

    def repeated_at(self, offsets: Array) -> ConvexPieces:
        corners = (self.corners + offsets[:, None]).reshape(-1, 2)
        return ConvexPieces(corners, np.tile(self.counts, len(offsets)), np.tile(self.one_way, len(offsets)))

    def contain(self, x: float, y: float) -> Array:
        """Returns whether each piece holds a point, inside it or on its edge."""
        if not len(self):
            return np.zeros(0, bool)
        along, to_point = self.following_corners - self.corners, np.array([x, y]) - self.corners
        is_inside_edge = along[:, 0] * to_point[:, 1] - along[:, 1] * to_point[:, 0] >= -1e-9
        return np.logical_and.reduceat(is_inside_edge, self.starts)

    def vertical_spans(self, xs: Array) -> tuple[Array, Array]:
        """Returns the least and the greatest y of each piece on each vertical line, by line and then by piece.

        They are infinity and minus infinity where the line misses the piece. The order of the corners does not matter.
        """
        if not len(self):
            return np.zeros((len(xs), 0)), np.zeros((len(xs), 0))
        (x, y), (next_x, next_y) = self.corners.T, self.following_corners.T
        crosses = (x <= xs[:, None]) != (next_x <= xs[:, None])
        ys = y + (next_y - y) * (xs[:, None] - x) / np.where(next_x == x, 1, next_x - x)
        tops = np.minimum.reduceat(np.where(crosses, ys, np.inf), self.starts, axis=1)
        return tops, np.maximum.reduceat(np.where(crosses, ys, -np.inf), self.starts, axis=1)

    def mesh(self) -> meshes.Mesh:
        firsts = self.starts.repeat(self.counts - 2)
        seconds = ranges(self.starts + 1, self.counts - 2)
        vertices = np.pad(self.corners, ((0, 0), (0, 1)))
        normals = np.tile([0.0, 0, 1], (len(vertices), 1))
        return meshes.Mesh(vertices, normals, np.column_stack([firsts, seconds, seconds + 1]))


def ranges(starts: Array, counts: Array) -> Array:
    """Returns `counts[i]` numbers from `starts[i]` up, for each i in turn."""
    return np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)


def boxes_meeting(boxes: Array, box: Box) -> Array:
    """Returns the indices of the boxes that overlap or touch one box."""
    left, top, right, bottom = box
    return np.flatnonzero(
        (boxes[:, 0] <= right) & (boxes[:, 2] >= left) & (boxes[:, 1] <= bottom) & (boxes[:, 3] >= top)
    )


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
