"""The brushes that paint a tile map."""

from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import Brush, Stroke, TilePalette, brush_outline
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, Cell, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.plain_tile_set import placeholder_sheet
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

_ERASE_STAMP = np.zeros((1, 1), int)
_TOO_LARGE = f"A tile map is at most {MAX_TILE_MAP_SIDE:,} cells a side."


def _rectangle_cells(one: Cell | Array, other: Cell | Array) -> Array:
    """Returns the cells of the rectangle with these two opposite corners."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    return np.asarray(np.indices(np.minimum(high - low + 1, MAX_TILE_MAP_SIDE + 1)).reshape(2, -1).T + low)


def _cycle_tile_collision(node: TileMap2D, transaction: Transaction, tile: int) -> None:
    """Changes a tile from solid to one-way, from one-way to open, or from open to solid."""
    one_way, open_tiles = set(node.one_way_tiles), set(node.open_tiles)
    lists = {
        "oneWayTiles": one_way - {tile} if tile in one_way | open_tiles else one_way | {tile},
        "openTiles": open_tiles | {tile} if tile in one_way - open_tiles else open_tiles - {tile},
    }
    for name, tiles in lists.items():
        write_value(transaction, node, ("props", name), sorted(tiles) or MISSING)


class _TileBrush(Brush[TileMap2D]):
    node_type = TileMap2D
    accumulates = False  # whether each move paints over the result of the last one

    chosen = Field((0, 0, 1, 1), "The tiles that it paints.")

    def covered_cells(self, cells: TileCells, start: Cell, end: Cell, size: Cell) -> Array:
        """Returns the cells that a drag from one cell to another covers, with a stamp of this size."""
        raise NotImplementedError

    def stamp(self, node: TileMap2D, pointer: ViewportPointer) -> Array:
        if pointer.shift_held:
            return _ERASE_STAMP
        column, row, width, height = self.chosen
        columns, rows = (node.tiles.sheet or placeholder_sheet()).columns_and_rows
        stamp = np.arange(1, columns * rows + 1).reshape(rows, columns)[row : row + height, column : column + width]
        return stamp if stamp.size else np.ones((1, 1), int)

    def palette(self, node: TileMap2D) -> TilePalette | None:
        badges = dict.fromkeys(node.one_way_tiles, "arrow-up-bold") | dict.fromkeys(node.open_tiles, "cancel")
        hint = "Drag to choose several. Right-click makes a tile one-way, open or solid."
        return TilePalette(node.tiles.sheet or placeholder_sheet(), badges, hint, partial(_cycle_tile_collision, node))

    def start_stroke(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> ToolDrag:
        return _TileStroke(edited_scene, node, self, pointer)

    def cursor_overlay(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> list[OverlayItem]:
        stamp = self.stamp(node, pointer)
        x, y = node.cell_at(pointer.ray.origin)
        height, width = stamp.shape if self.accumulates else (1, 1)
        corners = np.array([[x, y, 0], [x + width, y, 0], [x + width, y + height, 0], [x, y + height, 0]])
        outline = transform_points(node.world_matrix, corners * (*node.cell_size, 0))
        return [brush_outline(pointer.view, outline, erases=not stamp.any())]


class _TileStroke(Stroke):
    def __init__(self, edited_scene: EditedScene, node: TileMap2D, brush: _TileBrush, pointer: ViewportPointer) -> None:
        self._stamp = brush.stamp(node, pointer)
        super().__init__(edited_scene, node, "Paint Tiles" if self._stamp.any() else "Erase Tiles")
        self._brush = brush
        self._before = node.layout
        self._first = self._last = node.cell_at(pointer.ray.origin)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        cell = self.node.cell_at(pointer.ray.origin)
        height, width = self._stamp.shape
        cells, start = (self.node.layout, self._last) if self._brush.accumulates else (self._before, self._first)
        if np.abs(np.subtract(cell, start)).max() >= MAX_TILE_MAP_SIDE:
            return _TOO_LARGE
        if cell != self._last or self.draft is None:
            covered = self._brush.covered_cells(cells, start, cell, (width, height))
            self._last = cell
            columns, rows = ((covered - self._first) % (width, height)).T
            if not (painted := cells.painted(covered, self._stamp[rows, columns])):
                return _TOO_LARGE
            self.show_draft(painted)
        return f"Column {cell[0]}, row {cell[1]}"

    def final_props(self) -> dict[str, Json]:
        return tile_props(self.draft)


class TilePaintBrush(_TileBrush):
    id = "tiles_brush"
    name = "Brush"
    icon = "brush"
    shortcut = "Shift+1"
    hint = "Drag to paint the chosen tiles. Shift erases."
    order = 560
    accumulates = True

    def covered_cells(self, cells: TileCells, start: Cell, end: Cell, size: Cell) -> Array:
        line = np.linspace(start, end, np.abs(np.subtract(end, start)).max() + 1).round().astype(int)
        return np.asarray(line[:, None] + _rectangle_cells((0, 0), np.subtract(size, 1))).reshape(-1, 2)


class TileRectangleBrush(_TileBrush):
    id = "tiles_rectangle"
    name = "Rectangle"
    icon = "rectangle-outline"
    shortcut = "Shift+2"
    hint = "Drag a rectangle of the chosen tiles. Shift erases one."
    order = 561

    def covered_cells(self, cells: TileCells, start: Cell, end: Cell, size: Cell) -> Array:
        return _rectangle_cells(start, end)


class TileFillBrush(_TileBrush):
    id = "tiles_fill"
    name = "Fill"
    icon = "format-color-fill"
    shortcut = "Shift+3"
    hint = "Click to fill an area of connected, equal tiles within the map. Shift erases the area."
    order = 562

    def covered_cells(self, cells: TileCells, start: Cell, end: Cell, size: Cell) -> Array:
        return cells.flood_fill_cells(start)


class TileEraseBrush(TilePaintBrush):
    id = "tiles_erase"
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+4"
    hint = "Drag to erase tiles."
    order = 563

    def stamp(self, node: TileMap2D, pointer: ViewportPointer) -> Array:
        return _ERASE_STAMP
