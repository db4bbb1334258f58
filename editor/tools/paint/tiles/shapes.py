"""The shapes that a stroke of tiles can have, as (n, 2) arrays of columns and rows."""

from enum import Enum, auto

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import Cell


class StrokeShape(Enum):
    FREEHAND = auto()
    LINE = auto()
    RECTANGLE = auto()
    FILL = auto()


def rectangle_cells(one: Cell | Array, other: Cell | Array) -> Array:
    """Returns the cells of the rectangle with these two opposite corners."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    return np.asarray(np.indices(high - low + 1).reshape(2, -1).T + low)


def line_cells(start: Cell, end: Cell) -> Array:
    """Returns one cell for each column of a straight line, or for each row if it is steep."""
    count = np.abs(np.subtract(end, start)).max() + 1
    return np.floor(np.linspace(start, end, count) + 0.5).astype(int)


def footprint_corner(cell: Cell | Array, size: Cell) -> Array:
    """Returns the top left cell of a block that is centred on a cell."""
    return np.asarray(cell - (np.array(size) - 1) // 2)


def swept_cells(path: Array, size: Cell) -> Array:
    """Returns the cells that a block covers as its centre follows a line. A cell may be listed twice."""
    if size == (1, 1):
        return path
    corners = footprint_corner(path, size)
    block = rectangle_cells((0, 0), np.subtract(size, 1))
    # Each step is to a neighbouring cell, so only the block's edge can reach new ones.
    edge = block[((block == 0) | (block == np.subtract(size, 1))).any(axis=1)]
    return np.vstack([corners[0] + block, (corners[1:, None] + edge).reshape(-1, 2)])
