"""The sheet's tool that paints terrains onto the peering bits of tiles."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from diorama.editor.tile_sets.terrains.edits import CENTER, painted_marks
from diorama.panels.tile_sets.painting import paintable_bits
from diorama.panels.tile_sets.sheet_view import TilePoint
from diorama.runtime.nodes.tiles.terrain_patterns import DIRECTIONS, Pattern

Marks = dict[int, tuple[Pattern, int]]  # each tile's pattern and centre


class TerrainPainter:
    """It changes `marks` during a stroke, and hands the changed tiles to `commit` at its end."""

    def __init__(self, commit: Callable[[str, Marks], None]) -> None:
        self.marks: Marks = {}
        self.mode = "corners"
        self.terrain = 0
        self._commit = commit
        self._touched: set[int] = set()
        self._erases = False
        self._fills_tiles = False

    def bit_at(self, point: TilePoint) -> int | None:
        if self.mode == "corners":
            direction = (-1 if point.x < 0.5 else 1, -1 if point.y < 0.5 else 1)
        else:
            direction = (min(int(point.x * 3), 2) - 1, min(int(point.y * 3), 2) - 1)
        bit = CENTER if direction == (0, 0) else DIRECTIONS.index(direction)
        return bit if bit in paintable_bits(self.mode) else None

    def press(self, point: TilePoint, event: QMouseEvent) -> None:
        keys = event.modifiers()
        self._erases = event.button() == Qt.MouseButton.RightButton or bool(keys & Qt.KeyboardModifier.ShiftModifier)
        self._fills_tiles = bool(keys & Qt.KeyboardModifier.ControlModifier)
        self._touched = set()
        self.drag(point)

    def drag(self, point: TilePoint) -> None:
        bit = self.bit_at(point)
        bits = paintable_bits(self.mode) if self._fills_tiles else () if bit is None else (bit,)
        self.marks[point.number] = painted_marks(
            self.marks.get(point.number), bits, 0 if self._erases else self.terrain
        )
        self._touched.add(point.number)

    def release(self) -> None:
        changed = {number: self.marks[number] for number in self._touched if number in self.marks}
        self._commit("Erase Terrain" if self._erases else "Paint Terrain", changed)
