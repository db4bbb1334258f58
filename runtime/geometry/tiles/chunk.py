"""One square of a map's cells, as collision shapes."""

from functools import cached_property

import numpy as np

from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.cell_shapes import CellShapes, count_pieces, merged_pieces
from diorama.runtime.geometry.tiles.pieces import ConvexPieces
from diorama.runtime.geometry.tiles.surface import PieceGroup
from diorama.runtime.geometry.wireframes import Wireframe


class CollisionChunk(PieceGroup):
    """Versions of a map share the chunks that they both have, and with them all that has been worked out."""

    def __init__(self, numbers: Array, corner: tuple[int, int], shapes: CellShapes) -> None:
        """`numbers` holds each cell's number in `shapes`, by row and then column. At least one is not 0."""
        self.numbers = numbers
        self.corner = corner
        self.shapes = shapes
        self._wireframe: tuple[Array, Wireframe] | None = None
        counts = np.bincount(numbers.ravel())
        self.used_numbers = np.flatnonzero(counts[1:]) + 1
        self.cell_count = int(counts[1:].sum())
        self.area = float(counts @ shapes.areas[: len(counts)])
        super().__init__(self._find_box())

    @cached_property
    def fill(self) -> Mesh:
        return self.pieces.mesh()

    @property
    def piece_count(self) -> int:
        """The number of its pieces, which is found without making them all."""
        return count_pieces(self.numbers, self.shapes)

    def wireframe(self, outline: Array) -> Wireframe:
        """Returns the same object for as long as the outline is the same, so that it stays on the GPU."""
        if self._wireframe is None or self._wireframe[0] is not outline:
            self._wireframe = (outline, Wireframe(segments_of(outline), self.fill))
        return self._wireframe[1]

    def _make_pieces(self) -> ConvexPieces:
        return merged_pieces(self.numbers, self.corner, self.shapes)

    def _find_box(self) -> list[float]:
        boxes = self.shapes.boxes
        if (boxes[self.used_numbers] == boxes[self.used_numbers[0]]).all():  # as in most chunks, and much quicker
            columns, rows = (np.flatnonzero(self.numbers.any(axis=axis))[[0, -1]] for axis in (0, 1))
            boxes = boxes[self.used_numbers[0]]
        else:
            rows, columns = np.nonzero(self.numbers)
            boxes = boxes[self.numbers[rows, columns]].T
        width, height = self.shapes.cell_size
        xs, ys = (columns + self.corner[0]) * width, (rows + self.corner[1]) * height
        sides = ((xs + boxes[0]).min(), (ys + boxes[1]).min(), (xs + boxes[2]).max(), (ys + boxes[3]).max())
        return [float(side) for side in sides]


def segments_of(outline: Array) -> Array:
    return np.pad(outline[:, :4].reshape(-1, 2, 2), ((0, 0), (0, 0), (0, 1)))
