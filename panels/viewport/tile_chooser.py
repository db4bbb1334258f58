"""The view of a tile set in the palette. It zooms and pans, and the user chooses tiles in it."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from diorama.editor.tools.paint.palettes import TilePalette, palette_rows
from diorama.panels.theme import COLORS
from diorama.panels.viewport.tile_marks import describe_tile, paint_marks
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.pictures import draw_picture
from diorama.panels.widgets.trackpad import pinch_notches, two_finger_motion
from diorama.runtime.geometry.rotations import Array

_Button = Qt.MouseButton
_TILE_PIXELS = (2, 256)  # the least and the greatest width of a tile on the screen
_MAX_FITTED_TILE_PIXELS = 56
_MIN_GRID_PIXELS = 10
_ZOOM_PER_NOTCH = 1.2


class TileChooser(QGraphicsView):
    """Until the user zooms, all the columns are fitted to its width. In its scene, a tile is one unit wide."""

    chosen = Signal(object)  # rows of tile numbers, with -1 for a gap
    right_clicked = Signal(int)
    double_clicked = Signal()
    hovered = Signal(str)  # a description of the tile under the mouse, or nothing

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        configured(self, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or fitting would make it flicker
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setMouseTracking(True)
        self._palette: TilePalette | None = None
        self._numbers: Array = np.full((1, 1), -1)
        self._tile_height = 1.0
        self._is_fitted = True
        self._shows_marks = True
        self._pan_from: QPoint | None = None
        self._press: tuple[QPoint, Array] | None = None  # the cell, and a mask of the tiles that stay chosen
        self._dragged: Array | None = None  # a mask of the tiles that the release will choose

    @property
    def tile_pixels(self) -> float:
        return self.transform().m11()

    def show_palette(self, palette: TilePalette) -> None:
        old, self._palette = self._palette, palette
        if old and old.tiles is palette.tiles and old.chosen == palette.chosen:
            return
        if not old or old.tiles is not palette.tiles:
            old_shape, self._numbers = self._numbers.shape, palette_rows(palette.tiles)
            width, height = palette.tiles.sheet.cell if palette.tiles.sheet else (1, 1)
            self._tile_height = height / width
            self._press = self._dragged = None
            rows, columns = self._numbers.shape
            self.setSceneRect(0, 0, columns, rows * self._tile_height)
            if self._is_fitted or old_shape != self._numbers.shape:
                self.fit()
        elif len(palette.chosen) == 1:
            for row, column in np.argwhere(self._numbers == min(palette.chosen)).tolist():
                self.ensureVisible(self._scene_rect(column, row), 0, 0)
        self.viewport().update()

    def cell_rect(self, column: int, row: int) -> QRectF:
        """Returns where a tile is, in the viewport's pixels."""
        return self.viewportTransform().mapRect(self._scene_rect(column, row))

    def fit(self) -> None:
        self._set_tile_pixels(min((self.viewport().width() - 2) / self._numbers.shape[1], _MAX_FITTED_TILE_PIXELS))
        self._is_fitted = True

    def zoom(self, notches: float, anchor: QPointF | None = None) -> None:
        """Zooms so that the point under `anchor`, by default the top left, stays under it."""
        anchor = anchor or QPointF()
        point = self.viewportTransform().inverted()[0].map(anchor)
        self._is_fitted = False
        self._set_tile_pixels(self.tile_pixels * _ZOOM_PER_NOTCH**notches)
        self._scroll_by((self.viewportTransform().map(point) - anchor).toPoint())

    def set_shows_marks(self, shows_marks: bool) -> None:
        self._shows_marks = shows_marks
        self.viewport().update()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(COLORS["field"]))
        if not self._palette:
            return
        tiles, visible = self._palette.tiles, self.viewport().rect()
        cells = QRect(self._cell_at(visible.topLeft()), self._cell_at(visible.bottomRight()))
        is_chosen = self._chosen_mask() if self._dragged is None else self._dragged
        painter.save()
        painter.resetTransform()
        painter.fillRect(self.viewportTransform().mapRect(self.sceneRect()), QColor(COLORS["raised"]))
        for row in range(cells.top(), cells.bottom() + 1):
            for column in range(cells.left(), cells.right() + 1):
                number = int(self._numbers[row, column])
                if number >= 0 and (picture := tiles.picture_of(number)):
                    area = self.cell_rect(column, row)
                    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, area.width() < picture.region[2])
                    draw_picture(painter, area, picture)
                    if self._shows_marks and number in tiles.described:
                        paint_marks(painter, area, tiles[number], tiles)
        self._paint_grid(painter, cells)
        self._paint_choice(painter, is_chosen)
        painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and (notches := pinch_notches(event)):
            self.zoom(notches, event.position())
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (moved := two_finger_motion(event)) is not None:
            self._scroll_by(-moved)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or event.angleDelta().x():
            self._scroll_by(-event.angleDelta() / 2)
        else:
            self.zoom(event.angleDelta().y() / 120, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == _Button.MiddleButton:
            self._pan_from = point
        elif (number := self._number_at(point)) is None:
            return
        elif event.button() == _Button.RightButton:
            self.right_clicked.emit(number)
        elif event.button() == _Button.LeftButton:
            adds = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self._press = (self._cell_at(point), self._chosen_mask() & adds)
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == _Button.LeftButton and not event.modifiers():
            self.double_clicked.emit()
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pan_from is not None:
            self._scroll_by(self._pan_from - point)
            self._pan_from = point
        elif self._press:
            first, kept = self._press
            span = QRect.span(first, self._cell_at(point))
            self._dragged = kept.copy()
            adds = not kept[first.y(), first.x()]
            self._dragged[span.top() : span.bottom() + 1, span.left() : span.right() + 1] = adds
            self.viewport().update()
        number = self._number_at(point)
        self.hovered.emit(describe_tile(self._palette.tiles[number]) if self._palette and number is not None else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged = self._dragged
        self._pan_from = self._press = self._dragged = None
        if dragged is not None and (mask := dragged & (self._numbers >= 0)).any():
            (top, left), (bottom, right) = np.argwhere(mask).min(axis=0), np.argwhere(mask).max(axis=0)
            self.chosen.emit(np.where(mask, self._numbers, -1)[top : bottom + 1, left : right + 1])
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit("")

    def _paint_grid(self, painter: QPainter, cells: QRect) -> None:
        if self.tile_pixels >= _MIN_GRID_PIXELS:
            area = self.cell_rect(cells.left(), cells.top()).united(self.cell_rect(cells.right(), cells.bottom()))
            painter.setPen(QColor(0, 0, 0, 70))
            for x in np.linspace(area.left(), area.right(), cells.width() + 1).tolist():
                painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            for y in np.linspace(area.top(), area.bottom(), cells.height() + 1).tolist():
                painter.drawLine(QLineF(area.left(), y, area.right(), y))

    def _paint_choice(self, painter: QPainter, mask: Array) -> None:
        """Tints the chosen tiles, and draws a line between each of them and any neighbour that is not chosen."""
        padded, lines = np.pad(mask, 1), []
        tint = QColor(COLORS["accent"])
        tint.setAlpha(70)
        for row, column in np.argwhere(mask).tolist():
            area = self.cell_rect(column, row)
            painter.fillRect(area, tint)
            corners = [area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()]
            for side, (down, across) in enumerate(((0, 1), (1, 2), (2, 1), (1, 0))):
                if not padded[row + down, column + across]:
                    lines.append(QLineF(corners[side], corners[(side + 1) % 4]))
        for color, width in ((COLORS["frame"], 4), (COLORS["text"], 2)):
            painter.setPen(QPen(QColor(color), width))
            painter.drawLines(lines)

    def _chosen_mask(self) -> Array:
        return np.isin(self._numbers, list(self._palette.chosen if self._palette else ()))

    def _scene_rect(self, column: int, row: int) -> QRectF:
        return QRectF(QPointF(column, row * self._tile_height), QSizeF(1, self._tile_height))

    def _cell_at(self, point: QPoint) -> QPoint:
        """Returns the nearest cell."""
        place, (rows, columns) = self.mapToScene(point), self._numbers.shape
        return QPoint(
            min(max(int(place.x()), 0), columns - 1), min(max(int(place.y() / self._tile_height), 0), rows - 1)
        )

    def _number_at(self, point: QPoint) -> int | None:
        cell = self._cell_at(point)
        number = int(self._numbers[cell.y(), cell.x()])
        return number if number >= 0 and self.sceneRect().contains(self.mapToScene(point)) else None

    def _set_tile_pixels(self, pixels: float) -> None:
        pixels = min(max(pixels, _TILE_PIXELS[0]), _TILE_PIXELS[1])
        self.setTransform(QTransform.fromScale(pixels, pixels))

    def _scroll_by(self, pixels: QPoint) -> None:
        for bar, step in ((self.horizontalScrollBar(), pixels.x()), (self.verticalScrollBar(), pixels.y())):
            bar.setValue(bar.value() + step)
