"""The selected cells of a tile map, and the edits of the tiles in them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPainterPath, QRegion

from diorama.editor.document.property_layers import write_prop_or_default
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.tools.paint.tiles.overlays import UNIT_SQUARE, pixels_of
from diorama.editor.tools.paint.tiles.stamp import Stamp
from diorama.editor.tools.tool import OverlayItem, OverlayPictures
from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, Cell, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set import TilePicture

TOO_LARGE = f"A tile map is at most {MAX_TILE_MAP_SIDE:,} cells a side."

_COLOR = (0.42, 0.70, 1.0)
_FILL = TilePicture(ImageData(np.array([[[108, 178, 255, 255]]], np.uint8)), (0, 0, 1, 1))
_FILL_OPACITY = 0.3


class LiftedTiles(NamedTuple):
    """Tiles that are held above a map."""

    under: TileCells  # the map without them
    positions: Array
    values: Array

    def moved(self, offset: Cell) -> "LiftedTiles":
        return self._replace(positions=self.positions + offset)

    def put_down(self) -> TileCells | None:
        return self.under.painted(self.positions, self.values)


class TileSelection:
    """Each map has its own. It is no part of the document."""

    def __init__(self) -> None:
        self.select(QRegion())

    def select(self, region: QRegion) -> None:
        self.region = region  # in columns and rows
        self._outline = _outline_of(region)
        self._last_move: tuple[LiftedTiles, TileCells] | None = None

    def clear(self) -> None:
        self.select(QRegion())

    def lift(self, cells: TileCells) -> LiftedTiles:
        """Returns the selected tiles. If they were just moved, what they covered comes back from under them."""
        if self._last_move and not cells.changed_chunks(self._last_move[1]):
            return self._last_move[0]
        positions = self._painted_positions(cells)
        under = cells.painted(positions, 0)
        assert under is not None
        return LiftedTiles(under, positions, cells.at(positions))

    def follow(self, tiles: LiftedTiles, result: TileCells, offset: Cell) -> None:
        """Moves the selection along with its tiles, which were put down to give `result`."""
        self.select(self.region.translated(*offset))
        self._last_move = (tiles, result)

    def to_stamp(self, node: TileMap2D) -> Stamp:
        """Raises EditError if no tile is selected."""
        positions = self._required_positions(node)
        offsets = positions - positions.min(axis=0)
        values = np.zeros(offsets.max(axis=0)[::-1] + 1, np.int32)
        values[offsets[:, 1], offsets[:, 0]] = node.layout.at(positions)
        return Stamp(values)

    def delete(self, transaction: Transaction, node: TileMap2D) -> None:
        write_cells(transaction, node, node.layout.painted(self._required_positions(node), 0))

    def move(self, transaction: Transaction, node: TileMap2D, offset: Cell) -> None:
        self._put_down(transaction, node, self.lift(node.layout), offset)

    def duplicate(self, transaction: Transaction, node: TileMap2D) -> None:
        """Puts a copy to the right of the selection, and selects it."""
        positions = self._required_positions(node)
        copies = LiftedTiles(node.layout, positions, node.layout.at(positions))
        self._put_down(transaction, node, copies, (self.region.boundingRect().width(), 0))

    def overlay_items(self, node: TileMap2D, view: View, offset: Cell = (0, 0)) -> list[OverlayItem]:
        if self.region.isEmpty():
            return []
        rects = np.array([rect.getRect() for rect in _rects_of(self.region)])
        corners = rects[:, None, :2] + UNIT_SQUARE * rects[:, None, 2:]
        return [
            OverlayPictures((), pictures=[(_FILL, pixels_of(node, view, corners + offset))], opacity=_FILL_OPACITY),
            OverlayItem(_COLOR, pixels_of(node, view, self._outline + offset), width=1.5),
        ]

    def _put_down(self, transaction: Transaction, node: TileMap2D, tiles: LiftedTiles, offset: Cell) -> None:
        moved = tiles.moved(offset)
        write_cells(transaction, node, moved.put_down())
        self.follow(moved, node.layout, offset)

    def _painted_positions(self, cells: TileCells) -> Array:
        parts = [np.zeros((0, 2), int)]
        for rect in _rects_of(self.region.intersected(painted_rect(cells))):
            start, end = (rect.left(), rect.top()), (rect.right() + 1, rect.bottom() + 1)
            parts.append(np.argwhere(cells.region(start, end))[:, ::-1] + start)
        return np.vstack(parts)

    def _required_positions(self, node: TileMap2D) -> Array:
        if not len(positions := self._painted_positions(node.layout)):
            raise EditError("No tiles are selected. Select some (S), or leave the brush (W) to act on the map itself.")
        return positions


_selections: WeakKeyDictionary[TileMap2D, TileSelection] = WeakKeyDictionary()


def selection_of(node: TileMap2D) -> TileSelection:
    if node not in _selections:
        _selections[node] = TileSelection()
    return _selections[node]


def rect_between(one: Cell, other: Cell) -> QRect:
    return QRect.span(QPoint(*one), QPoint(*other))


def painted_rect(cells: TileCells) -> QRect:
    return QRect(*cells.corner, *cells.size)


def write_cells(transaction: Transaction, node: TileMap2D, cells: TileCells | None) -> None:
    """Writes what `TileCells.painted` gave. Raises EditError if that was None."""
    if cells is None:
        raise EditError(TOO_LARGE)
    for name, value in tile_props(cells).items():
        write_prop_or_default(transaction, node, name, value)


def _rects_of(region: QRegion) -> list[QRect]:
    return [region[index] for index in range(region.rectCount())]  # type: ignore[index]


def _outline_of(region: QRegion) -> Array:
    path = QPainterPath()
    path.addRegion(region)
    loops = [np.array([it.toTuple() for it in polygon.toList()]) for polygon in path.simplified().toSubpathPolygons()]
    return np.concatenate([np.zeros((0, 2, 2)), *(np.stack([it[:-1], it[1:]], axis=1) for it in loops)])
