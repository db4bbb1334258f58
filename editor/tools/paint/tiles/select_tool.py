"""The tool that selects tiles and drags them."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QRegion

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import brush_outline
from diorama.editor.tools.paint.tiles.base import CellsStroke, RectangleDrag
from diorama.editor.tools.paint.tiles.overlays import block_corners
from diorama.editor.tools.paint.tiles.selection import TOO_LARGE, selection_of
from diorama.editor.tools.paint.tiles.stamp import Turn
from diorama.editor.tools.paint.tiles.stamp_brushes import TurningBrush
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.cells import Cell
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

SELECT_TOOL_ID = "tiles_select"


class TileSelectTool(TurningBrush):
    id = SELECT_TOOL_ID
    name = "Select Tiles"
    icon = "selection"
    shortcut = "S"
    hint = "Drag to select tiles. Shift adds, and Ctrl subtracts. Drag the selection or press the arrows to move it."
    order = 571

    drag_offset: Cell = (0, 0)  # how far the selection has been dragged so far

    def start_stroke(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> ToolDrag | None:
        if pointer.is_right_button:
            selection_of(node).clear()
            return None
        return _MoveDrag(edited_scene, node, self, pointer) if _grabs(node, pointer) else _SelectDrag(node, pointer)

    def turn(self, edited_scene: EditedScene, turn: Turn) -> None:
        if (node := self.target_node(edited_scene)) and not edited_scene.document.has_open_transaction:
            with edited_scene.document.begin("Rotate Tiles" if turn.swaps_axes else "Flip Tiles") as transaction:
                selection_of(node).turn(transaction, node, turn)

    def cursor_overlay(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> list[OverlayItem]:
        if edited_scene.document.has_open_transaction or _grabs(node, pointer):
            return []
        cell = block_corners(node, node.cell_at(pointer.ray.origin), (1, 1))
        return [brush_outline(pointer.view, cell, erases=pointer.ctrl_held)]

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        node = self.target_node(edited_scene)
        return selection_of(node).overlay_items(node, view, self.drag_offset) if node else []


def _grabs(node: TileMap2D, pointer: ViewportPointer) -> bool:
    is_inside = selection_of(node).region.contains(QPoint(*node.cell_at(pointer.ray.origin)))
    return is_inside and not pointer.shift_held and not pointer.ctrl_held


class _SelectDrag(RectangleDrag):
    def __init__(self, node: TileMap2D, pointer: ViewportPointer) -> None:
        super().__init__(node, pointer)
        self._press = pointer

    def after_commit(self) -> None:
        selection, dragged = selection_of(self.node), QRegion(self.rect)
        if self._press.shift_held and self._press.ctrl_held:
            selection.select(selection.region.intersected(dragged))
        elif self._press.shift_held:
            selection.select(selection.region.united(dragged))
        elif self._press.ctrl_held:
            selection.select(selection.region.subtracted(dragged))
        else:
            selection.select(dragged)


class _MoveDrag(CellsStroke):
    def __init__(
        self, edited_scene: EditedScene, node: TileMap2D, tool: TileSelectTool, press: ViewportPointer
    ) -> None:
        super().__init__(edited_scene, node, "Move Tiles")
        self._tool = tool
        self._first = node.cell_at(press.ray.origin)
        self._offset: Cell = (0, 0)
        self._before = node.layout
        self._lifted = selection_of(node).lift(node.layout)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        x, y = np.subtract(self.node.cell_at(pointer.ray.origin), self._first).tolist()
        if (x, y) != self._offset:
            if (cells := self._lifted.moved((x, y)).put_down()) is None:
                return TOO_LARGE
            self._offset = self._tool.drag_offset = (x, y)
            self.show_draft(cells)
        return f"Columns {x:+}, rows {y:+}"

    def before_commit(self, transaction: Transaction) -> None:
        self._tool.drag_offset = (0, 0)
        if self.draft is not None and transaction.is_open:
            selection_of(self.node).record_move(self._before, self._lifted.moved(self._offset), self.draft)
        super().before_commit(transaction)

    def close(self) -> None:
        self._tool.drag_offset = (0, 0)
        super().close()
