"""The view of a tile set's tiles, in which they are selected and marked."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPen

from diorama.editor.tile_sets.sheet_grid import SheetGrid
from diorama.panels.theme import COLORS
from diorama.panels.tile_sets.painting import paint_tile
from diorama.panels.widgets.pictures import checker_brush, qimage_of, qt_color
from diorama.panels.widgets.zoom_view import ZoomView
from diorama.runtime.nodes.tiles.cells import Cell
from diorama.runtime.nodes.tiles.tile_set import TileSet

_MIN_OVERLAY_PIXELS = 10  # smaller tiles have no grid and no overlays, which would hide them
_ADDING_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}

Overlay = Callable[[QPainter, int, QRectF], None]  # draws over one tile


class TilePoint(NamedTuple):
    number: int
    x: float  # as fractions of the tile
    y: float


class SheetTool(Protocol):
    """What the mouse does on the sheet in place of selecting."""

    def press(self, point: TilePoint, event: QMouseEvent) -> None: ...

    def drag(self, point: TilePoint) -> None: ...

    def release(self) -> None: ...


class SheetView(ZoomView):
    selection_changed = Signal()
    hovered = Signal()

    def __init__(self, is_selectable: bool = True) -> None:
        super().__init__()
        self.tile_set = TileSet((16, 16))
        self.grid = SheetGrid(self.tile_set)
        self.selection: list[int] = []  # in the order in which they were selected
        self.hover: TilePoint | None = None
        self.overlays: list[Overlay] = []
        self.tool: SheetTool | None = None
        self.grid_color = QColor(255, 255, 255, 45)
        self._is_selectable = is_selectable
        self._drag: tuple[Cell, list[int], bool] | None = None  # its start, the earlier selection, and if it removes
        self._tool_position: QPointF | None = None
        self.setMinimumSize(280, 200)

    def show_tile_set(self, tile_set: TileSet) -> None:
        self.tile_set, self.grid, self.hover = tile_set, SheetGrid(tile_set), None
        self.selection = [it for it in self.selection if it in tile_set]
        self.set_content_size(QSizeF(*self.grid.size))

    def select(self, numbers: Iterable[int]) -> None:
        if (numbers := list(dict.fromkeys(numbers))) != self.selection:
            self.selection = numbers
            self.selection_changed.emit()
            self.update()

    def tile_rect(self, number: int) -> QRectF:
        """Returns where a tile is in the widget."""
        return self.to_view.mapRect(QRectF(*self.grid.rect_of(number)))

    def point_at(self, position: QPointF) -> TilePoint | None:
        number = self.grid.number_at(self._place_near(position))
        if number is None or not (rect := self.tile_rect(number)).contains(position):
            return None
        return TilePoint(number, (position.x() - rect.x()) / rect.width(), (position.y() - rect.y()) / rect.height())

    def paint(self, painter: QPainter) -> None:
        tile_set = self.tile_set
        if sheet := tile_set.sheet:
            area = self.to_view.mapRect(QRectF(0, 0, *sheet.image.size))
            painter.fillRect(area, checker_brush())
            painter.drawImage(area, qimage_of(sheet.image))
        corners = self._place_near(QPointF()), self._place_near(QPointF(self.width(), self.height()))
        shows_overlays = min(self.grid.cell) * self.zoom >= _MIN_OVERLAY_PIXELS
        for number in self.grid.numbers_between(*corners) if shows_overlays else self.grid.further:
            rect = self.tile_rect(number)
            if tile_set[number].own_picture:
                painter.fillRect(rect, checker_brush())
                paint_tile(painter, tile_set, number, rect)
            if shows_overlays:
                painter.setPen(self.grid_color)
                painter.drawRect(rect)
                for overlay in self.overlays:
                    overlay(painter, number, rect)
        self._paint_selection(painter)

    def press(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        if self.tool:
            if point and self._tool_position is None:
                self._tool_position = event.position()
                self.tool.press(point, event)
        elif self._is_selectable and event.button() == Qt.MouseButton.LeftButton:
            kept = self.selection if event.modifiers() & _ADDING_KEYS else []
            self._drag = self._place_near(event.position()), kept, point is not None and point.number in kept
            if point:
                self.move_pointer(event)
            else:
                self.select(kept)

    def move_pointer(self, event: QMouseEvent) -> None:
        self.hover = self.point_at(event.position())
        if self.tool and (last := self._tool_position) is not None:
            span = event.position() - last
            steps = int(span.manhattanLength() // 2) + 1  # so that a quick move skips nothing
            for step in range(1, steps + 1):
                if point := self.point_at(last + span * (step / steps)):
                    self.tool.drag(point)
            self._tool_position = event.position()
        elif self._drag:
            start, kept, removes = self._drag
            block = dict.fromkeys(self.grid.numbers_between(start, self._place_near(event.position())))
            self.select([it for it in kept if it not in block] if removes else [*kept, *block])
        self.hovered.emit()
        self.update()

    def release(self, event: QMouseEvent) -> None:
        was_in_use, self._tool_position, self._drag = self._tool_position is not None, None, None
        if self.tool and was_in_use:
            self.tool.release()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover = None
        self.hovered.emit()
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_selectable and event.matches(QKeySequence.StandardKey.SelectAll):
            self.select(self.tile_set.numbers)
        elif self.selection and (step := _ARROWS.get(Qt.Key(event.key()))):
            column, row = self.grid.place_of(self.selection[-1])
            if (number := self.grid.number_at((column + step[0], row + step[1]))) is not None:
                self.select([number])
        else:
            super().keyPressEvent(event)

    def _place_near(self, position: QPointF) -> Cell:
        point = self.to_content(position)
        return self.grid.place_near(point.x(), point.y())

    def _paint_selection(self, painter: QPainter) -> None:
        """Outlines the selection as a whole, so that the tiles inside it stay clear."""
        selected = {self.grid.place_of(it): it for it in self.selection}
        lines = []
        for (column, row), number in selected.items():
            neighbours = ((column, row - 1), (column + 1, row), (column, row + 1), (column - 1, row))
            if not all(it in selected for it in neighbours):
                rect = self.tile_rect(number)
                ring = (rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft(), rect.topLeft())
                lines += [QLineF(*ring[side : side + 2]) for side, it in enumerate(neighbours) if it not in selected]
        for color, width in ((QColor(0, 0, 0, 200), 5), (QColor(COLORS["accent"]), 3)):
            painter.setPen(QPen(color, width))
            painter.drawLines(lines)
        if self.hover and self._is_selectable and not self.tool:
            painter.fillRect(self.tile_rect(self.hover.number), qt_color(COLORS["accent"], 0.2))
