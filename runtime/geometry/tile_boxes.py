"""The collision shape of a tile map: its solid cells, merged into a few boxes."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.geometry.wireframes import Wireframe

ONE_WAY_THICKNESS = 0.25  # of a cell's height: how thick a one-way box is

CellBox = tuple[int, int, int, int, int]  # left, top, right and bottom in cells, then its TileCollision


class TileCollision(IntEnum):
    EMPTY = 0
    SOLID = 1
    ONE_WAY = 2


@dataclass(frozen=True, eq=False)
class TileBoxes(Shape):
    """The origin is the top left of cell 0, 0, and `corner` is the first cell of the `collision` grid."""

    name = "tiles"
    collision: Array
    corner: tuple[int, int]
    cell_size: Vec

    @cached_property
    def boxes(self) -> Array:
        """One `CellBox` in each row.

        Horizontal runs are never split, so no floor has a seam, and equal solid runs stack into one box.
        """
        edged = np.pad(self.collision, ((0, 0), (1, 1)))
        rows, columns = np.nonzero(edged[:, 1:] != edged[:, :-1])
        starts = np.flatnonzero(edged[rows, columns + 1])
        kind = edged[rows, columns + 1][starts]
        left, right, top = columns[starts], columns[starts + 1], rows[starts]
        runs = np.column_stack([left, top, right, top + 1, kind])[np.lexsort((top, right, left, kind))]
        goes_on = (np.diff(runs, axis=0) == (0, 1, 0, 1, 0)).all(axis=1) & (runs[1:, 4] == TileCollision.SOLID)
        boxes = runs[np.append(True, ~goes_on)[: len(runs)]]
        boxes[:, 3] = runs[np.append(~goes_on, True)[: len(runs)], 3]
        return boxes + np.array([*self.corner, *self.corner, 0])

    def extents(self, boxes: Array) -> Array:
        """Returns the left, top, right and bottom of each box, in pixels."""
        extents = boxes[:, :4].astype(float)
        extents[boxes[:, 4] == TileCollision.ONE_WAY, 3] -= 1 - ONE_WAY_THICKNESS
        return extents * (*self.cell_size, *self.cell_size)

    def collision_at(self, column: int, row: int) -> int:
        x, y = column - self.corner[0], row - self.corner[1]
        height, width = self.collision.shape
        return int(self.collision[y, x]) if 0 <= x < width and 0 <= y < height else TileCollision.EMPTY

    def wireframe(self) -> tuple[Wireframe, Vec]:
        return self._wireframe, (1.0, 1.0, 1.0)

    @cached_property
    def _wireframe(self) -> Wireframe:
        corners = np.pad(self.extents(self.boxes)[:, [[0, 1], [2, 1], [2, 3], [0, 3]]], ((0, 0), (0, 0), (0, 1)))
        segments = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 3)
        return Wireframe(segments, meshes.quads(corners))

    @cached_property
    def bounding_radius(self) -> float:
        return float(np.linalg.norm(self._wireframe.fill.vertices, axis=1).max())

    @property
    def volume(self) -> float:
        extents = self.extents(self.boxes)
        return float((extents[:, 2:] - extents[:, :2]).prod(axis=1).sum())

    @property
    def thickness(self) -> float:
        return min(self.cell_size)
