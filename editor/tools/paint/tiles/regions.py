"""Regions of cells. Their x and y are columns and rows."""

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPainterPath, QRegion

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import Cell, TileCells


def rect_between(one: Cell, other: Cell) -> QRect:
    return QRect.span(QPoint(*one), QPoint(*other))


def painted_rect(cells: TileCells) -> QRect:
    return QRect(*cells.corner, *cells.size)


def values_in(cells: TileCells, rect: QRect) -> Array:
    return cells.region((rect.left(), rect.top()), (rect.right() + 1, rect.bottom() + 1))


def rects_of(region: QRegion) -> list[QRect]:
    return [region[index] for index in range(region.rectCount())]  # type: ignore[index]


def outline_of(region: QRegion) -> Array:
    """Returns the segments around a region and its holes."""
    path = QPainterPath()
    path.addRegion(region)
    loops = [np.array([it.toTuple() for it in polygon.toList()]) for polygon in path.simplified().toSubpathPolygons()]
    return np.concatenate([np.zeros((0, 2, 2)), *(np.stack([it[:-1], it[1:]], axis=1) for it in loops)])


def are_inside(region: QRegion, positions: Array) -> Array:
    """Returns a mask of the cells of an (n, 2) array that lie in a region."""
    mask = np.zeros(len(positions), bool)
    for rect in rects_of(region):
        mask |= ((positions >= rect.topLeft().toTuple()) & (positions <= rect.bottomRight().toTuple())).all(axis=1)
    return mask


def painted_positions(region: QRegion, cells: TileCells) -> Array:
    parts = [np.zeros((0, 2), int)]
    for rect in rects_of(region.intersected(painted_rect(cells))):
        parts.append(np.argwhere(values_in(cells, rect))[:, ::-1] + rect.topLeft().toTuple())
    return np.vstack(parts)


def flood_fill_in(region: QRegion, cells: TileCells, start: Cell, reach: int) -> Array:
    """Returns the cells that a fill covers if it stays in a region, and within `reach` cells of its start."""
    if not region.contains(QPoint(*start)):
        return np.array([start])
    region = region.intersected(QRect(*start, 1, 1).adjusted(-reach, -reach, reach, reach))
    bounds = region.boundingRect()
    values = np.zeros((bounds.height(), bounds.width()), np.int32)
    for rect in rects_of(region):
        part = rect.translated(-bounds.topLeft())
        # With 1 added, the region's empty cells differ from those outside it.
        values[part.top() : part.bottom() + 1, part.left() : part.right() + 1] = values_in(cells, rect) + 1
    return TileCells.from_array(values, (bounds.left(), bounds.top())).flood_fill_cells(start)
