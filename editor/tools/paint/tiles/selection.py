"""The selected cells of a tile map, and the edits of the tiles in them."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QRegion

from diorama.editor.document.property_layers import write_prop_or_default
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.tools.paint.tiles.lifted import LiftedTiles
from diorama.editor.tools.paint.tiles.overlays import UNIT_SQUARE, changed_cells, pixels_of, tint
from diorama.editor.tools.paint.tiles.regions import are_inside, outline_of, painted_positions, rects_of
from diorama.editor.tools.paint.tiles.stamp import Stamp, Turn
from diorama.editor.tools.tool import OverlayItem
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, Cell, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

TOO_LARGE = f"A tile map is at most {MAX_TILE_MAP_SIDE:,} cells a side."

_COLOR = (0.42, 0.70, 1.0)


class TileSelection:
    """Each map has its own. It is no part of the document, but it goes with its tiles when their move is undone."""

    def __init__(self) -> None:
        self._seen_props: object = None
        self.clear()

    def select(self, region: QRegion) -> None:
        self._set_region(region)
        self._places: list[tuple[TileCells, QRegion]] = []  # the map and the region, before and after each move
        self._last_move: tuple[LiftedTiles, TileCells] | None = None

    def clear(self) -> None:
        self.select(QRegion())

    def follow_history(self, node: TileMap2D) -> None:
        """If the map is again as it was before or after a move, selects what was selected then."""
        if (props := (node.cells, node.origin)) != self._seen_props:
            self._seen_props = props
            for cells, region in reversed(self._places):
                if not node.layout.changed_chunks(cells):
                    self._set_region(region)
                    break

    def allows(self, cell: Cell) -> bool:
        return self.region.isEmpty() or self.region.contains(QPoint(*cell))

    def clip(self, before: TileCells, after: TileCells | None) -> TileCells | None:
        """Returns `after` without its changes outside the selection, if there is a selection."""
        if after is None or self.region.isEmpty():
            return after
        positions = changed_cells(before, after)
        positions = positions[are_inside(self.region, positions)]
        return before.painted(positions, after.at(positions))

    def lift(self, cells: TileCells) -> LiftedTiles:
        """Returns the selected tiles. If they were just moved, what they covered comes back from under them."""
        if self._last_move and not cells.changed_chunks(self._last_move[1]):
            return self._last_move[0]
        positions = painted_positions(self.region, cells)
        under = cells.painted(positions, 0)
        assert under is not None
        return LiftedTiles(under, positions, cells.at(positions), self.region)

    def record_move(self, before: TileCells, tiles: LiftedTiles, after: TileCells) -> None:
        """Moves the selection along with its tiles. Call it before `after` is written to the document."""
        self._places += [(before, self.region), (after, tiles.region)]
        self._last_move = (tiles, after)
        self._set_region(tiles.region)
        self._seen_props = None  # so that it goes back if the edit is cancelled

    def to_stamp(self, node: TileMap2D) -> Stamp:
        """Raises EditError if no tile is selected."""
        positions = self._required_positions(node)
        left, top = positions.min(axis=0).tolist()
        offsets = positions - (left, top)
        values = np.zeros(offsets.max(axis=0)[::-1] + 1, np.int32)
        values[offsets[:, 1], offsets[:, 0]] = node.layout.at(positions)
        return Stamp(values, (left, top))

    def delete(self, transaction: Transaction, node: TileMap2D) -> None:
        refuse_if_hidden(node)
        cells = node.layout.painted(self._required_positions(node), 0)
        assert cells is not None
        _write_cells(transaction, node, cells)

    def move(self, transaction: Transaction, node: TileMap2D, offset: Cell) -> None:
        self._put_down(transaction, node, self.lift(node.layout).moved(offset))

    def turn(self, transaction: Transaction, node: TileMap2D, turn: Turn) -> None:
        self._required_positions(node)
        self._put_down(transaction, node, self.lift(node.layout).turned(turn))

    def duplicate(self, transaction: Transaction, node: TileMap2D) -> None:
        """Puts a copy to the right of the selection, and selects it."""
        positions = self._required_positions(node)
        copies = LiftedTiles(node.layout, positions, node.layout.at(positions), self.region)
        self._put_down(transaction, node, copies.moved((self.region.boundingRect().width(), 0)))

    def paste_in_place(self, transaction: Transaction, node: TileMap2D, stamp: Stamp) -> None:
        """Puts a stamp into the cells that it was copied from, and selects it."""
        positions = np.argwhere(stamp.values)[:, ::-1] + stamp.corner
        values = stamp.values[stamp.values != 0]
        self._put_down(
            transaction, node, LiftedTiles(node.layout, positions, values, QRegion(*stamp.corner, *stamp.size))
        )

    def overlay_items(self, node: TileMap2D, view: View, offset: Cell = (0, 0)) -> list[OverlayItem]:
        if self.region.isEmpty():
            return []
        rects = np.array([rect.getRect() for rect in rects_of(self.region)])
        corners = rects[:, None, :2] + UNIT_SQUARE * rects[:, None, 2:]
        return [
            tint(_COLOR, pixels_of(node, view, corners + offset)),
            OverlayItem(_COLOR, pixels_of(node, view, self._outline + offset), width=1.5),
        ]

    def _set_region(self, region: QRegion) -> None:
        self.region = region  # in columns and rows
        self._outline = outline_of(region)

    def _put_down(self, transaction: Transaction, node: TileMap2D, tiles: LiftedTiles) -> None:
        refuse_if_hidden(node)
        if (cells := tiles.put_down()) is None:
            raise EditError(TOO_LARGE)
        self.record_move(node.layout, tiles, cells)
        _write_cells(transaction, node, cells)

    def _required_positions(self, node: TileMap2D) -> Array:
        if not len(positions := painted_positions(self.region, node.layout)):
            raise EditError("No tiles are selected. Select some (S), or leave the brush (W) to act on the map itself.")
        return positions


_selections: WeakKeyDictionary[TileMap2D, TileSelection] = WeakKeyDictionary()


def selection_of(node: TileMap2D) -> TileSelection:
    if node not in _selections:
        _selections[node] = TileSelection()
    _selections[node].follow_history(node)
    return _selections[node]


def refuse_if_hidden(node: TileMap2D) -> None:
    if any(it.hides_subtree for it in node.self_and_ancestors()):
        raise EditError(f"{node.name} is hidden.")


def _write_cells(transaction: Transaction, node: TileMap2D, cells: TileCells) -> None:
    for name, value in tile_props(cells).items():
        write_prop_or_default(transaction, node, name, value)
