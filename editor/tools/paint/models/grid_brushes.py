"""The brushes that paint models onto the cells of a grid map, one floor at a time."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.brush import Brush, Stroke, brush_outline
from diorama.editor.tools.paint.models.base import palette_hint, require_visible, rows_prop
from diorama.editor.tools.paint.models.grid_floor import block_outline, cell_under, floor_lines
from diorama.editor.tools.paint.models.palette_items import palette_files
from diorama.editor.tools.paint.palettes import ModelPalette, Palette
from diorama.editor.tools.paint.tiles.shapes import line_cells, rectangle_cells
from diorama.editor.tools.tool import OverlayItem, ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.scatter.grid_map import MAX_CELL_COORDINATE, TURN_COLUMN, GridMap3D, without_cells
from diorama.runtime.nodes.scatter.model_copies import MAX_COPIES, MODEL_COLUMN
from diorama.runtime.nodes.tiles.cells import Cell
from diorama.runtime.render.frame import HelperLines
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Integer
from diorama.runtime.scene.json_text import Json

GRID_BRUSH_ID = "grid_brush"

_ERASER_ID = "grid_erase"
_COMMON_HINT = "Z turns it, Shift erases, and a right-click picks from the map."
_PALETTE_HINT = "Z and Shift+Z turn the model. PageUp and PageDown change the floor."
_TOO_MANY = f"A grid map can hold {MAX_COPIES:,} cells."
_FLOOR_COLOR = (0.58, 0.47, 0.3)


class GridBrush(Brush[GridMap3D]):
    node_type = GridMap3D
    command_ids = ("rotate_model_left", "rotate_model_right", "floor_down", "floor_up")
    paints_rectangle = False

    floor = Integer(
        0, "The floor that is painted.", minimum=-MAX_CELL_COORDINATE, maximum=MAX_CELL_COORDINATE, step=0.05
    )
    model_index = Field(0, "The model that it paints, by its place in the map's list.")
    quarter_turns = Field(0, "How that model is turned, anticlockwise from above.")

    def erases(self, pointer: ViewportPointer) -> bool:
        return pointer.shift_held

    def turn(self, quarter_turns: int) -> None:
        self.quarter_turns = (self.quarter_turns + quarter_turns) % 4

    def change_floor(self, step: int) -> None:
        self.floor = type(self).floor.clamp(self.floor + step)
        self.switch_to(self.id)

    def cell_at(self, node: GridMap3D, pointer: ViewportPointer) -> Cell | None:
        return cell_under(node, int(self.floor), pointer.ray)

    def rows_at(self, node: GridMap3D, cells: Array) -> Array:
        """Returns the rows that put the chosen model into an (n, 2) array of this floor's cells."""
        rows = np.tile([0.0, self.floor, 0, self._chosen_model(node), self.quarter_turns], (len(cells), 1))
        rows[:, [0, 2]] = cells
        return rows

    def pick(self, node: GridMap3D, pointer: ViewportPointer) -> bool:
        """Takes the model and turn of the cell under the pointer. An empty cell changes to the eraser."""
        if cell := self.cell_at(node, pointer):
            found = node.rows[(node.rows[:, :3].round() == (cell[0], self.floor, cell[1])).all(axis=1)]
            if len(found):
                self.quarter_turns = round(found[-1, TURN_COLUMN]) % 4
                self._choose([round(found[-1, MODEL_COLUMN])])
            else:
                self.switch_to(_ERASER_ID)
        return True

    def start_stroke(self, edited_scene: EditedScene, node: GridMap3D, pointer: ViewportPointer) -> ToolDrag | None:
        if pointer.ctrl_held:
            return _PickClick(partial(self.pick, node, pointer))
        require_visible(node)
        if not node.get("models") and not self.erases(pointer):
            raise EditError("The map has no models yet. Drag some from Assets into the palette.")
        if not (cell := self.cell_at(node, pointer)):
            raise EditError("The pointer is not over the floor. Look at it from above.")
        return _GridStroke(edited_scene, node, self, cell, self.erases(pointer))

    def cursor_overlay(self, edited_scene: EditedScene, node: GridMap3D, pointer: ViewportPointer) -> list[OverlayItem]:
        if not (cell := self.cell_at(node, pointer)):
            return []
        return [brush_outline(pointer.view, block_outline(node, int(self.floor), cell, cell), self.erases(pointer))]

    def show_preview(self, node: GridMap3D, pointer: ViewportPointer | None) -> bool:
        paints = pointer and node.get("models") and not (self.erases(pointer) or pointer.ctrl_held)
        cell = self.cell_at(node, pointer) if pointer and paints else None
        return node.show_preview(self.rows_at(node, np.array([cell])) if cell else None)

    def helper_lines(self, node: GridMap3D, view: View) -> list[HelperLines]:
        return [HelperLines(floor_lines(node, int(self.floor), view), _FLOOR_COLOR, is_bold=False)]

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        """PageDown would otherwise drop the map itself to the floor."""
        return {"PgUp": partial(self.change_floor, 1), "PgDown": partial(self.change_floor, -1)}

    def palette(self, node: GridMap3D) -> Palette:
        chosen = frozenset([self._chosen_model(node)])
        return ModelPalette(palette_files(node), chosen, self._choose, palette_hint(node, _PALETTE_HINT))

    def _chosen_model(self, node: GridMap3D) -> int:
        return max(min(self.model_index, len(node.get("models")) - 1), 0)

    def _choose(self, indices: Collection[int]) -> None:
        self.model_index = next(iter(indices), self.model_index)
        self.switch_to(GRID_BRUSH_ID if self.id == _ERASER_ID else self.id)


class GridPaintBrush(GridBrush):
    id = GRID_BRUSH_ID
    name = "Brush"
    icon = "brush"
    shortcut = "Shift+1"
    hint = f"Click or drag to paint the chosen model. {_COMMON_HINT}"
    order = 550


class GridRectangleBrush(GridBrush):
    id = "grid_rectangle"
    name = "Rectangle"
    icon = "rectangle-outline"
    shortcut = "Shift+2"
    hint = f"Drag a rectangle or a straight row of the chosen model. {_COMMON_HINT}"
    order = 551
    paints_rectangle = True


class GridEraseBrush(GridBrush):
    id = _ERASER_ID
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+4"
    hint = "Click or drag to empty the cells of this floor. A right-click picks from the map."
    order = 552

    def erases(self, pointer: ViewportPointer) -> bool:
        return True


class _GridStroke(Stroke):
    node: GridMap3D

    def __init__(self, edited_scene: EditedScene, node: GridMap3D, brush: GridBrush, cell: Cell, erases: bool) -> None:
        super().__init__(edited_scene, node, "Erase Cells" if erases else "Paint Cells")
        self._brush = brush
        self._erases = erases
        self._before = node.rows
        self._first = self._last = cell
        self._view: View | None = None

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        self._view = pointer.view
        cell = self._brush.cell_at(self.node, pointer) or self._last
        width, depth = (np.abs(np.subtract(cell, self._first)) + 1).tolist()
        is_rectangle = self._brush.paints_rectangle
        if is_rectangle and width * depth > MAX_COPIES:
            return _TOO_MANY
        cells = rectangle_cells(self._first, cell) if is_rectangle else line_cells(self._last, cell)
        rows = self._painted(self._before if is_rectangle else self.node.rows, cells)
        if len(rows) > MAX_COPIES:
            return _TOO_MANY
        self._last = cell
        if not np.array_equal(rows, self.node.rows):
            self.show_draft(rows)
        place = f"Cell {cell[0]}, {self._brush.floor:g}, {cell[1]}"
        return f"{place}  ·  {width} × {depth}" if is_rectangle else place

    def overlay_items(self) -> list[OverlayItem]:
        if not (self._brush.paints_rectangle and self._view):
            return []
        corners = block_outline(self.node, int(self._brush.floor), self._first, self._last)
        return [brush_outline(self._view, corners, self._erases)]

    def final_props(self) -> dict[str, Json]:
        return rows_prop(self.node, self.draft)

    def _painted(self, rows: Array, cells: Array) -> Array:
        """Returns the rows by floor, z and x, so that painting what is already there changes nothing."""
        new = self._brush.rows_at(self.node, cells)
        rows = without_cells(rows, new) if self._erases else np.vstack([without_cells(rows, new), new])
        return np.asarray(rows[np.lexsort(rows[:, [0, 2, 1]].T)])


class _PickClick(ToolDrag):
    """Picks at the release, since a pick may change the tool."""

    def __init__(self, pick: Callable[[], object]) -> None:
        self._pick = pick

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        return ""

    def after_commit(self) -> None:
        self._pick()
