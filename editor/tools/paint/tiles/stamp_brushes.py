"""The brushes that paint the stamp, and the eraser."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtGui import QRegion

from diorama.editor.document.property_layers import write_prop_or_default
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.palettes import Palette, TilePalette
from diorama.editor.tools.paint.tiles.base import STAMP_BRUSH_ID, TileBrush
from diorama.editor.tools.paint.tiles.regions import flood_fill_in, painted_rect
from diorama.editor.tools.paint.tiles.selection import selection_of
from diorama.editor.tools.paint.tiles.shapes import StrokeShape, footprint_corner
from diorama.editor.tools.paint.tiles.stamp import FLIP_VERTICALLY, Stamp, Turn
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import Cell, TileCells
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import MISSING

_COMMON_HINT = "Shift erases, and the right button picks from the map."
_PALETTE_HINT = "Drag to choose several tiles, and Ctrl adds."
_ERASER_ID = "tiles_erase"
_FILL_PREVIEW_REACH = 40  # in cells from the pointer


class TilePaletteBrush(TileBrush):
    """A brush that shows the map's tiles in the palette."""

    def palette(self, node: TileMap2D) -> Palette | None:
        palette = TilePalette(node.tiles, self.stamp_for(node).numbers, partial(self._choose, node), _PALETTE_HINT)
        if node.tile_set:
            return palette
        hint = f"{_PALETTE_HINT} Right-click makes a tile one-way, open or solid."
        return palette._replace(hint=hint, on_right_click=partial(_cycle_tile_collision, node))

    def pick_empty_cells(self) -> None:
        self.switch_to(_ERASER_ID)

    def _choose(self, node: TileMap2D, numbers: Array) -> None:
        self.use_stamp(node, Stamp(numbers + 1).without_blank_tiles(node.tiles))


class TurningBrush(TilePaletteBrush):
    """A brush that has tiles to flip and rotate."""

    command_ids: ClassVar[tuple[str, ...]] = ("flip_stamp_x", "flip_stamp_y", "rotate_stamp_left", "rotate_stamp_right")

    def turn(self, edited_scene: EditedScene, turn: Turn) -> None:
        """Raises EditError."""
        raise NotImplementedError

    def key_actions(self, edited_scene: EditedScene) -> dict[str, Callable[[], object]]:
        """Y is Tiled's key. Its usual job, turning snapping on, means nothing to a brush."""
        return super().key_actions(edited_scene) | {"Y": partial(self.turn, edited_scene, FLIP_VERTICALLY)}


class StampBrush(TurningBrush):
    command_ids = (*TurningBrush.command_ids, "random_tiles")

    is_random = Field(False, "Whether each cell gets one of the stamp's tiles at random.")

    def paint(self, node: TileMap2D, cells: TileCells, covered: Array, start: Cell, erases: bool) -> TileCells | None:
        if erases:
            return cells.painted(covered, 0)
        stamp = self.stamp_for(node)
        if self.is_random and stamp.numbers:
            values = stamp.random_at(covered, node.tiles, self.seed)
        elif self.shape is StrokeShape.RECTANGLE:
            values = stamp.repeated_at(covered - covered.min(axis=0))
        else:
            values = stamp.repeated_at(covered - footprint_corner(start, self.footprint(node, erases)))
        return cells.painted(covered[values != 0], values[values != 0])

    def footprint(self, node: TileMap2D, erases: bool) -> Cell:
        is_line = self.shape in (StrokeShape.FREEHAND, StrokeShape.LINE)
        return self.stamp_for(node).size if is_line and not erases and not self.is_random else (1, 1)

    def use_stamp(self, node: TileMap2D, stamp: Stamp) -> None:
        self.set_stamp(node, stamp)
        self.switch_to(self.id)

    def turn(self, edited_scene: EditedScene, turn: Turn) -> None:
        if (node := self.target_node(edited_scene)) and (stamp := self.stamp_for(node)).numbers:
            self.set_stamp(node, stamp.turned(turn))


class TilePaintBrush(StampBrush):
    id = STAMP_BRUSH_ID
    name = "Brush"
    icon = "brush"
    shortcut = "Shift+1"
    hint = f"Drag to paint the chosen tiles. {_COMMON_HINT}"
    order = 560


class TileRectangleBrush(StampBrush):
    id = "tiles_rectangle"
    name = "Rectangle"
    icon = "rectangle-outline"
    shortcut = "Shift+2"
    hint = f"Drag a rectangle of the chosen tiles. {_COMMON_HINT}"
    order = 561
    shape = StrokeShape.RECTANGLE


class TileFillBrush(StampBrush):
    id = "tiles_fill"
    name = "Fill"
    icon = "format-color-fill"
    shortcut = "Shift+3"
    hint = f"Click to fill an area of connected, equal tiles, within the map or the selection. {_COMMON_HINT}"
    order = 562
    shape = StrokeShape.FILL

    def preview_points(self, node: TileMap2D, point: Cell, erases: bool) -> Array:
        selected = selection_of(node).region
        bounds = QRegion(painted_rect(node.layout)) if selected.isEmpty() else selected
        return flood_fill_in(bounds, node.layout, point, _FILL_PREVIEW_REACH)


class TileEraseBrush(TilePaletteBrush):
    id = _ERASER_ID
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+4"
    hint = "Drag to erase tiles. The right button picks from the map."
    order = 563

    def paint(self, node: TileMap2D, cells: TileCells, covered: Array, start: Cell, erases: bool) -> TileCells | None:
        return cells.painted(covered, 0)

    def erases(self, pointer: ViewportPointer) -> bool:
        return True


class TileLineBrush(StampBrush):
    id = "tiles_line"
    name = "Line"
    icon = "vector-line"
    shortcut = "L"
    hint = f"Drag a straight line of the chosen tiles. {_COMMON_HINT}"
    order = 570
    shape = StrokeShape.LINE


def _cycle_tile_collision(node: TileMap2D, transaction: Transaction, tile: int) -> None:
    """Changes a tile from solid to one-way, from one-way to open, or from open to solid."""
    one_way, open_tiles = set(node.one_way_tiles), set(node.open_tiles)
    lists = {
        "oneWayTiles": one_way - {tile} if tile in one_way | open_tiles else one_way | {tile},
        "openTiles": open_tiles | {tile} if tile in one_way - open_tiles else open_tiles - {tile},
    }
    for name, tiles in lists.items():
        write_prop_or_default(transaction, node, name, sorted(tiles) or MISSING)
