"""The collision shape of one cell, and the convex pieces that a grid of cells makes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import polygons, triangulation
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.tiles.pieces import RECT_CORNERS, ConvexPieces

ONE_WAY_THICKNESS = 0.25  # of a tile's height: how thick a one-way tile is if it has no shape of its own

_DECIMALS = 7


class CellShape(NamedTuple):
    """Convex polygons, in pixels from a cell's top left. They may reach past the cell. It compares by value."""

    polygons: tuple[tuple[Vec, ...], ...]
    is_one_way: bool = False

    @classmethod
    def from_outlines(cls, outlines: Sequence[Array], is_one_way: bool, margin: float = 0.0) -> CellShape:
        """Cuts simple polygons into convex ones, which grow by `margin` along each axis."""
        convex = []
        for points in outlines:
            for corners in triangulation.convex_pieces(points, triangulation.triangulate(points)):
                padded = points[corners][:, None] + np.array([-margin, -margin, margin, margin])[RECT_CORNERS]
                convex.append(_convex_hull(padded.reshape(-1, 2).round(_DECIMALS)))
        return cls(tuple(it for it in convex if len(it) >= 3), is_one_way)


class CellShapes:
    """The distinct shapes of a map's cells, by number. Number 0 is an empty cell, and a number never changes."""

    def __init__(self, cell_size: Vec) -> None:
        self.cell_size = cell_size
        self.pieces = [ConvexPieces.joined([])]
        self._numbers: dict[CellShape, int] = {}
        self._rows: list[Vec] = [(0.0,) * 7]
        self._table = np.zeros((0, 7))

    def number_of(self, shape: CellShape) -> int:
        if not shape.polygons:
            return 0
        if shape not in self._numbers:
            self._numbers[shape] = len(self.pieces)
            outlines = [np.array(it) for it in shape.polygons]
            pieces = ConvexPieces.from_polygons(outlines, [shape.is_one_way] * len(outlines))
            box = np.append(pieces.corners.min(axis=0), pieces.corners.max(axis=0))
            is_rect = len(outlines) == 1 and np.array_equal(outlines[0], box[RECT_CORNERS])
            self.pieces.append(pieces)
            self._rows.append((*box.tolist(), sum(map(polygons.signed_area, outlines)), is_rect, shape.is_one_way))
        return self._numbers[shape]

    @property
    def boxes(self) -> Array:
        return self._columns[:, :4]

    @property
    def areas(self) -> Array:
        return self._columns[:, 4]

    @property
    def are_rects(self) -> Array:
        return self._columns[:, 5] > 0

    @property
    def are_one_way(self) -> Array:
        return self._columns[:, 6] > 0

    @property
    def spans_cell(self) -> Array:
        """Whether each is a rectangle that spans its cell's width, and whether it is one that spans its height."""
        spans = (self.boxes[:, :2] <= 0) & (self.boxes[:, 2:] >= np.round(self.cell_size, _DECIMALS))
        return spans & self.are_rects[:, None]

    @property
    def _columns(self) -> Array:
        if len(self._table) < len(self._rows):
            self._table = np.array(self._rows)
        return self._table


def merged_pieces(numbers: Array, corner: tuple[int, int], shapes: CellShapes) -> ConvexPieces:
    """Returns the pieces of a grid of shape numbers, whose first cell is `corner`.

    Equal rectangles that meet side by side become one run, and equal runs that meet stack into one box.
    """
    are_rects = shapes.are_rects[numbers]
    parts = [_merged_rects(np.where(are_rects, numbers, 0), corner, shapes)]
    rows, columns = np.nonzero((numbers > 0) & ~are_rects)
    shaped = numbers[rows, columns]
    offsets = (np.column_stack([columns, rows]) + corner) * shapes.cell_size
    parts += [shapes.pieces[number].repeated_at(offsets[shaped == number]) for number in np.unique(shaped).tolist()]
    pieces = ConvexPieces.joined(parts)
    left, top, right, _ = pieces.boxes.T
    return pieces.take(np.lexsort((top, right, left, pieces.one_way)))


def count_pieces(numbers: Array, shapes: CellShapes) -> int:
    """Returns how many pieces `merged_pieces` would make."""
    are_rects = shapes.are_rects[numbers]
    shaped = sum(count * len(shapes.pieces[it]) for it, count in enumerate(np.bincount(numbers[~are_rects])) if count)
    return int(shaped) + len(_merged_rects(np.where(are_rects, numbers, 0), (0, 0), shapes))


def _merged_rects(numbers: Array, corner: tuple[int, int], shapes: CellShapes) -> ConvexPieces:
    spans_width, spans_height = shapes.spans_cell.T
    joins_next = np.zeros((len(numbers), numbers.shape[1] + 1), bool)  # at each vertical line of the grid
    joins_next[:, 1:-1] = (numbers[:, 1:] == numbers[:, :-1]) & spans_width[numbers[:, 1:]]
    top, left = np.nonzero((numbers > 0) & ~joins_next[:, :-1])
    _, right = np.nonzero((numbers > 0) & ~joins_next[:, 1:])
    number = numbers[top, left]
    runs = np.column_stack([left, top, right, top, number])[np.lexsort((top, right, left, number))]  # cells, inclusive
    goes_on = (np.diff(runs, axis=0) == (0, 1, 0, 1, 0)).all(axis=1) & spans_height[runs[1:, 4]]
    cells = runs[np.append(True, ~goes_on)[: len(runs)]]
    cells[:, 3] = runs[np.append(~goes_on, True)[: len(runs)], 3]
    boxes = (cells[:, :4] + np.tile(corner, 2)) * np.tile(shapes.cell_size, 2) + shapes.boxes[cells[:, 4]]
    return ConvexPieces.from_boxes(boxes, shapes.are_one_way[cells[:, 4]])


def _convex_hull(points: Array) -> tuple[Vec, ...]:
    """Andrew's monotone chain. The hull has a positive area, and starts at the top one of its leftmost corners."""
    ordered = sorted(set(map(tuple, (points + 0.0).tolist())))
    hull: list[Vec] = []
    for sweep in (ordered, ordered[::-1]):
        half: list[Vec] = []
        for point in sweep:
            while len(half) > 1 and triangulation.turn(half[-2], half[-1], point) <= 1e-9:
                half.pop()
            half.append(point)
        hull += half[:-1]
    return tuple(hull)
