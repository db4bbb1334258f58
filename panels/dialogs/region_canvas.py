"""The picture in the region dialog, on which the mouse picks a region."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QRegion

from diorama.editor.assets.image_regions import Islands, RegionGrid, corners_of, region_between
from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS
from diorama.panels.theme import COLORS
from diorama.panels.widgets.pictures import checker_brush, qimage_of
from diorama.panels.widgets.zoom_view import ZoomView
from diorama.runtime.assets.image_parts import Region
from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array

_EDGE_PIXELS = 5
_MIN_GRID_PIXELS = 5
_MAX_HOVER_PIXELS = 4_200_000  # finding the islands of a larger image takes so long that it waits for a click
_REGION_COLOR = QColor("#ff8c29")
_Cursor = Qt.CursorShape


class _Press(NamedTuple):
    pixel: Array
    corners: Array  # of the region at the time
    grabbed: Array  # for each of those four numbers, whether a drag moves it


class RegionCanvas(ZoomView):
    picked = Signal()  # the mouse has changed `region`
    double_clicked = Signal()  # on the region

    def __init__(self, image: ImageData, region: Region) -> None:
        super().__init__()
        self.region = region
        self.grid: RegionGrid | None = None
        self._image = image
        self._islands = Islands(image)
        self._press: _Press | None = None
        self._is_dragging = False
        self._hovered: Array | None = None
        self.set_content_size(QSizeF(*image.size))
        self.setMinimumSize(320, 240)

    def sizeHint(self) -> QSize:
        return QSize(720, 480)

    def pixel_of(self, points: Array) -> Array:
        return points * self.zoom + (self.to_view.dx(), self.to_view.dy())

    def press(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = _Press(_pixel(event), corners_of(self.region), self._grabbed_at(_pixel(event)))

    def move_pointer(self, event: QMouseEvent) -> None:
        pixel, self._hovered = _pixel(event), None
        if press := self._press:
            self._is_dragging |= bool(np.linalg.norm(pixel - press.pixel) >= DRAG_THRESHOLD_PIXELS)
            if self._is_dragging:
                self._pick(self._dragged(press, pixel))
        else:
            self.setCursor(_cursor_for(self._grabbed_at(pixel)))
            if self.grid or np.prod(self._image.size) <= _MAX_HOVER_PIXELS:
                self._hovered = self._clicked(pixel)
        self.update()

    def release(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not (press := self._press):
            return
        if not self._is_dragging and (corners := self._clicked(press.pixel)) is not None:
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                corners = np.array([np.minimum(corners[0], press.corners[0]), np.maximum(corners[1], press.corners[1])])
            self._pick(corners)
        self._press, self._is_dragging = None, False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if is_plain and self._grabbed_at(_pixel(event)).any():
            self.double_clicked.emit()
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def paint(self, painter: QPainter) -> None:
        whole, chosen = self._rect_of(np.array([(0, 0), self._image.size])), self._rect_of(corners_of(self.region))
        painter.fillRect(whole, checker_brush())
        painter.drawImage(whole, qimage_of(self._image))
        if self.grid:
            painter.setPen(QColor(255, 255, 255, 60))
            painter.drawLines(self._grid_lines(self.grid, whole))
        painter.setClipRegion(QRegion(self.rect()) - QRegion(chosen.intersected(self.rect()).toRect()))
        painter.fillRect(whole, QColor(0, 0, 0, 70))
        painter.setClipping(False)
        if self._hovered is not None:
            painter.setPen(QPen(QColor(COLORS["text"]), 1, Qt.PenStyle.DashLine))
            painter.drawRect(self._rect_of(self._hovered))
        painter.setPen(QPen(_REGION_COLOR, 2))
        painter.drawRect(chosen)

    def _grid_lines(self, grid: RegionGrid, whole: QRectF) -> list[QLineF]:
        if grid.pitch.min() * self.zoom < _MIN_GRID_PIXELS:
            return []
        edges = []
        for axis in range(2):
            starts = np.arange(grid.margin, self._image.size[axis], grid.pitch[axis])
            offsets = np.union1d(starts, np.minimum(starts + grid.cell[axis], self._image.size[axis]))
            edges.append(self.pixel_of(offsets[:, None])[:, axis].tolist())
        upright = [QLineF(x, whole.top(), x, whole.bottom()) for x in edges[0]]
        return upright + [QLineF(whole.left(), y, whole.right(), y) for y in edges[1]]

    def _point_at(self, pixel: Array) -> Array:
        return (pixel - self.pixel_of(np.zeros(2))) / self.zoom

    def _rect_of(self, corners: Array) -> QRectF:
        low, high = self.pixel_of(corners).tolist()
        return QRectF(QPointF(*low), QPointF(*high))

    def _grabbed_at(self, pixel: Array) -> Array:
        """Returns which edges a drag from here moves: those that are near, or all four from inside the region."""
        corners = self.pixel_of(corners_of(self.region))
        is_near = ((pixel >= corners[0] - _EDGE_PIXELS) & (pixel <= corners[1] + _EDGE_PIXELS)).all()
        if not is_near or self.region[2:] == self._image.size:
            return np.zeros((2, 2), bool)
        distances = np.abs(corners - pixel)
        edges = (distances <= _EDGE_PIXELS) & (distances.argmin(axis=0) == np.arange(2)[:, None])
        return edges if edges.any() else np.ones((2, 2), bool)

    def _clicked(self, pixel: Array) -> Array | None:
        point = self._point_at(pixel)
        if self.grid and ((point >= 0) & (point < self._image.size)).all():
            return self.grid.cells_between(point, point)
        return self._islands.at(point)

    def _dragged(self, press: _Press, pixel: Array) -> Array:
        grid, shift = self.grid or RegionGrid(), (pixel - press.pixel) / self.zoom
        if not press.grabbed.any():
            ends = np.clip([self._point_at(press.pixel), self._point_at(pixel)], 0, np.subtract(self._image.size, 1))
            return grid.cells_between(*ends)
        moved = grid.nearest_edges(press.corners + shift)
        if press.grabbed.all():
            size = press.corners[1] - press.corners[0]
            low = np.clip(moved[0], 0, self._image.size - size)
            return np.array([low, low + size])
        return np.sort(np.where(press.grabbed, moved, press.corners), axis=0)

    def _pick(self, corners: Array) -> None:
        if (region := region_between(corners, self._image)) != self.region:
            self.region = region
            self.picked.emit()
            self.update()


def _pixel(event: QMouseEvent) -> Array:
    return np.array([event.position().x(), event.position().y()])


def _cursor_for(grabbed: Array) -> Qt.CursorShape:
    moves_x, moves_y = grabbed[:, 0].any(), grabbed[:, 1].any()
    if grabbed.all():
        return _Cursor.SizeAllCursor
    if moves_x and moves_y:
        return _Cursor.SizeFDiagCursor if grabbed.all(axis=1).any() else _Cursor.SizeBDiagCursor
    if moves_x or moves_y:
        return _Cursor.SizeHorCursor if moves_x else _Cursor.SizeVerCursor
    return _Cursor.CrossCursor
