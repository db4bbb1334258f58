"""The base of the brushes for tile maps. It has the stroke, the preview, picking, and the keys of the selection."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from diorama.editor.document.burst import Burst
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import Brush, Stroke, brush_outline
from diorama.editor.tools.paint.tiles.overlays import block_corners, tile_preview
from diorama.editor.tools.paint.tiles.regions import flood_fill_in, rect_between, values_in
from diorama.editor.tools.paint.tiles.selection import TOO_LARGE, refuse_if_hidden, selection_of
from diorama.editor.tools.paint.tiles.shapes import (
    StrokeShape,
    footprint_corner,
    line_cells,
    rectangle_cells,
    swept_cells,
)
from diorama.editor.tools.paint.tiles.stamp import Stamp
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE, Cell, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_text import Json

STAMP_BRUSH_ID = "tiles_brush"

_MAX_PREVIEW_CELLS = 4096
_OUTSIDE_SELECTION = "Only the selected cells can be painted. Esc clears the selection."
_REACH = (1 - MAX_TILE_MAP_SIDE, MAX_TILE_MAP_SIDE - 1)


class TileBrush(Brush[TileMap2D]):
    """A subclass sets `shape` and writes `paint`, which gives both the stroke and its preview."""

    node_type = TileMap2D
    takes_right_button = True
    shape = StrokeShape.FREEHAND
    seed = 0  # for random choices. It changes after each stroke, so that a stroke paints what was previewed.

    stamps: Field[Mapping[Path | str | None, Stamp]] = Field({}, "What it paints, for each tile set or sheet.")

    def paint(self, node: TileMap2D, cells: TileCells, covered: Array, start: Cell, erases: bool) -> TileCells | None:
        """Returns `cells` with an (n, 2) array of points painted, or None if the map would be too large.

        `start` is the point at which the stroke began.
        """
        raise NotImplementedError

    def erases(self, pointer: ViewportPointer) -> bool:
        return pointer.shift_held

    def point_at(self, node: TileMap2D, pointer: ViewportPointer) -> Cell:
        """Returns the point of the grid under the pointer, which is by default a cell."""
        return node.cell_at(pointer.ray.origin)

    def footprint(self, node: TileMap2D, erases: bool) -> Cell:
        """Returns the width and height of the block that it paints around each point of a line."""
        return 1, 1

    def fill_points(self, node: TileMap2D, cells: TileCells, start: Cell, erases: bool) -> Array:
        region = selection_of(node).region
        return (
            cells.flood_fill_cells(start)
            if region.isEmpty()
            else flood_fill_in(region, cells, start, MAX_TILE_MAP_SIDE)
        )

    def preview_points(self, node: TileMap2D, point: Cell, erases: bool) -> Array:
        """Returns the points whose painting is previewed while the pointer hovers over one."""
        return swept_cells(np.array([point]), self.footprint(node, erases))

    def outline(self, node: TileMap2D, corner: Array, size: Cell | Array, erases: bool) -> Array:
        """Returns the corners, in the world, of the outline that marks a block of points."""
        return block_corners(node, corner, size)

    def stamp_for(self, node: TileMap2D) -> Stamp:
        """Returns the stamp that was last used with the map's tiles, or else the first of them."""
        tiles, stamp = node.tiles, self.stamps.get(_tiles_file(node))
        if stamp is None or stamp.numbers_missing_from(tiles):
            return Stamp(np.array([[tiles.numbers[0] + 1 if tiles.numbers else 0]]))
        return stamp

    def set_stamp(self, node: TileMap2D, stamp: Stamp) -> None:
        self.stamps = {**self.stamps, _tiles_file(node): stamp}

    def use_stamp(self, node: TileMap2D, stamp: Stamp) -> None:
        """Makes picked or pasted tiles the stamp, and changes to a brush that paints it."""
        self.set_stamp(node, stamp)
        self.switch_to(STAMP_BRUSH_ID)

    def pick_empty_cells(self) -> None:
        """Runs when a pick finds no tile."""

    def start_stroke(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> ToolDrag | None:
        if _picks(pointer):
            return _PickDrag(node, self, pointer)
        return TileStroke(edited_scene, node, self, pointer)

    def cursor_overlay(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> list[OverlayItem]:
        is_dragging = edited_scene.document.has_open_transaction
        if _picks(pointer):
            cell = block_corners(node, node.cell_at(pointer.ray.origin), (1, 1))
            return [] if is_dragging else [brush_outline(pointer.view, cell)]
        if is_dragging and self.shape is StrokeShape.RECTANGLE:
            return []
        erases, point = self.erases(pointer), self.point_at(node, pointer)
        size = self.footprint(node, erases)
        items = [brush_outline(pointer.view, self.outline(node, footprint_corner(point, size), size, erases), erases)]
        if not is_dragging and size[0] * size[1] <= _MAX_PREVIEW_CELLS:
            painted = self.paint(node, node.layout, self.preview_points(node, point, erases), point, erases)
            painted = selection_of(node).clip(node.layout, painted)
            items += tile_preview(node, pointer.view, painted) if painted else []
        return items

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        node = self.target_node(edited_scene)
        return selection_of(node).overlay_items(node, view) if node else []

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        node = self.target_node(edited_scene)
        if node is None or edited_scene.document.has_open_transaction or selection_of(node).region.isEmpty():
            return {}
        return {"Esc": selection_of(node).clear}

    def nudge(self, edited_scene: EditedScene, burst: Burst, direction: Array, count: int) -> None:
        node = self.target_node(edited_scene)
        if node and not selection_of(node).region.isEmpty():
            along_cells = (np.linalg.pinv(node.world_matrix[:3, :3]) @ direction)[:2]
            x, y = (np.sign(along_cells) * (np.arange(2) == np.abs(along_cells).argmax())).astype(int).tolist()
            with burst.edit(edited_scene.document, "Move Tiles", node.key) as transaction:
                selection_of(node).move(transaction, node, (x * count, y * count))


class CellsStroke(Stroke):
    """A drag whose draft is a map's cells."""

    node: TileMap2D

    def begin(self, transaction: Transaction) -> None:
        refuse_if_hidden(self.node)

    def final_props(self) -> dict[str, Json]:
        return tile_props(self.draft)


class TileStroke(CellsStroke):
    def __init__(self, edited_scene: EditedScene, node: TileMap2D, brush: TileBrush, pointer: ViewportPointer) -> None:
        self._erases = brush.erases(pointer)
        super().__init__(edited_scene, node, "Erase Tiles" if self._erases else "Paint Tiles")
        self._brush = brush
        self._shape = brush.shape
        self._view = pointer.view
        self._before = node.layout
        self._first = self._last = brush.point_at(node, pointer)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        self._view = pointer.view
        point = self._first if self._shape is StrokeShape.FILL else self._brush.point_at(self.node, pointer)
        is_freehand = self._shape is StrokeShape.FREEHAND
        cells, start = (self.node.layout, self._last) if is_freehand else (self._before, self._first)
        width, height = np.abs(np.subtract(point, start)) + 1
        if max(width, height) > MAX_TILE_MAP_SIDE:
            return TOO_LARGE
        selection = selection_of(self.node)
        if point != self._last or self.draft is None:
            painted = self._brush.paint(self.node, cells, self._covered(start, point), self._first, self._erases)
            if (painted := selection.clip(cells, painted)) is None:
                return TOO_LARGE
            self._last = point
            self.show_draft(painted)
        if not selection.allows(point):
            return _OUTSIDE_SELECTION
        place = f"Column {point[0]}, row {point[1]}"
        return f"{place}  ·  {width} × {height}" if self._shape in (StrokeShape.LINE, StrokeShape.RECTANGLE) else place

    def overlay_items(self) -> list[OverlayItem]:
        if self._shape is not StrokeShape.RECTANGLE:
            return []
        corner, size = np.minimum(self._first, self._last), np.abs(np.subtract(self._last, self._first)) + 1
        return [brush_outline(self._view, self._brush.outline(self.node, corner, size, self._erases), self._erases)]

    def after_commit(self) -> None:
        self._brush.seed += 1

    def _covered(self, start: Cell, end: Cell) -> Array:
        if self._shape is StrokeShape.FILL:
            return self._brush.fill_points(self.node, self._before, start, self._erases)
        if self._shape is StrokeShape.RECTANGLE:
            return rectangle_cells(start, end)
        return swept_cells(line_cells(start, end), self._brush.footprint(self.node, self._erases))


class RectangleDrag(ToolDrag):
    """Drags out a rectangle of cells, and leaves the document alone."""

    def __init__(self, node: TileMap2D, pointer: ViewportPointer) -> None:
        self.node = node
        self._view = pointer.view
        self._first = node.cell_at(pointer.ray.origin)
        self.rect = rect_between(self._first, self._first)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        self._view = pointer.view
        reach = np.clip(np.subtract(self.node.cell_at(pointer.ray.origin), self._first), *_REACH)
        self.rect = rect_between(self._first, tuple((self._first + reach).tolist()))
        return f"{self.rect.width()} × {self.rect.height()}"

    def overlay_items(self) -> list[OverlayItem]:
        rect = self.rect
        return [
            brush_outline(self._view, block_corners(self.node, (rect.x(), rect.y()), (rect.width(), rect.height())))
        ]


class _PickDrag(RectangleDrag):
    def __init__(self, node: TileMap2D, brush: TileBrush, pointer: ViewportPointer) -> None:
        super().__init__(node, pointer)
        self._brush = brush

    def after_commit(self) -> None:
        values = values_in(self.node.layout, self.rect)
        if values.any():
            self._brush.use_stamp(self.node, Stamp(values))
        else:
            self._brush.pick_empty_cells()


def _tiles_file(node: TileMap2D) -> Path | str | None:
    return node.tile_set_path or node.tiles.sheet_file


def _picks(pointer: ViewportPointer) -> bool:
    return pointer.is_right_button or pointer.ctrl_held
