"""The palette beside the viewport, in which the user chooses the tiles that a brush paints."""

from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from diorama.editor.session import Session
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.tools.paint.brush import Brush, TilePalette
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import COLORS, icon
from diorama.panels.widgets.common import configured

_WIDTH = 236
_INNER_WIDTH = 208
_CELL_PIXELS = (22, 52)
_BADGE_PIXELS = 14


class _PaletteGrid(QWidget):
    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self._scenes = scenes
        self._shown: tuple[Brush[Any], TilePalette] | None = None
        self._pressed_cell = QPoint()
        self._cell_size = 1

    def show_palette(self, brush: Brush[Any], palette: TilePalette) -> None:
        self._shown = (brush, palette)
        columns, rows = palette.sheet.columns_and_rows
        self._cell_size = min(max(_INNER_WIDTH // columns, _CELL_PIXELS[0]), _CELL_PIXELS[1])
        self.setFixedSize(columns * self._cell_size, rows * self._cell_size)
        self.update()

    def cell_rect(self, column: int, row: int, width: int = 1, height: int = 1) -> QRect:
        return QRect(*(self._cell_size * it for it in (column, row, width, height)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shown:
            return
        brush, palette = self._shown
        exposed = QRect(self._cell_at(event.rect().topLeft()), self._cell_at(event.rect().bottomRight()))
        with QPainter(self) as painter:
            for row in range(exposed.top(), exposed.bottom() + 1):
                for column in range(exposed.left(), exposed.right() + 1):
                    self._paint_cell(painter, palette, column, row)
            painter.setPen(QPen(QColor(COLORS["accent"]), 3, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(self.cell_rect(*brush.get("chosen")).adjusted(1, 1, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_cell = self._cell_at(event.position().toPoint())
        if self._shown and event.button() == Qt.MouseButton.RightButton:
            palette = self._shown[1]
            with self._scenes.current.document.begin("Mark Tile") as transaction:
                palette.on_right_click(
                    transaction, self._pressed_cell.y() * palette.sheet.columns_and_rows[0] + self._pressed_cell.x()
                )
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._shown and event.buttons() & Qt.MouseButton.LeftButton:
            self._shown[0].set(
                "chosen", QRect.span(self._pressed_cell, self._cell_at(event.position().toPoint())).getRect()
            )
            self.update()

    def _cell_at(self, point: QPoint) -> QPoint:
        x, y = min(max(point.x(), 0), self.width() - 1), min(max(point.y(), 0), self.height() - 1)
        return QPoint(x // self._cell_size, y // self._cell_size)

    def _paint_cell(self, painter: QPainter, palette: TilePalette, column: int, row: int) -> None:
        index = row * palette.sheet.columns_and_rows[0] + column
        area = self.cell_rect(column, row).adjusted(1, 1, -1, -1)
        frame = palette.sheet.frame(index)
        painter.fillRect(area, self.palette().button())
        painter.drawImage(area, QImage(frame.pixels.tobytes(), *frame.size, QImage.Format.Format_RGBA8888))
        if badge := palette.badges.get(index):
            area.setTopLeft(area.bottomRight() - QPoint(_BADGE_PIXELS, _BADGE_PIXELS))
            painter.fillRect(area, QColor(0, 0, 0, 190))
            icon(f"mdi6.{badge}").paint(painter, area)


class BrushPalettePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, visible=False).setFixedWidth(_WIDTH)
        self._session = session
        self.cells = _PaletteGrid(session.scenes)
        self._hint = note_label("")
        scroller = configured(QScrollArea(), frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus)
        scroller.setWidget(self.cells)
        layout = QVBoxLayout(self)
        layout.addWidget(scroller, 1)
        layout.addWidget(self._hint)
        for signal in (
            session.scenes.selection_changed,
            session.toolbox.changed,
            session.play_mode.changed,
            session.scenes.edited,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        session = self._session
        brush = session.toolbox.current_brush
        palette = None
        if brush and not session.play_mode.run and (node := brush.target_node(session.scenes.current)):
            palette = brush.palette(node)
            if palette:
                self.cells.show_palette(brush, palette)
                self._hint.setText(palette.hint)
        self.setVisible(palette is not None)
