"""Paints the gizmo over the viewport. Qt's own painter smooths lines of any width, which OpenGL can't promise."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from editor.tools.tool import Handle
from panels.theme import COLORS, axis_color
from runtime.geometry.rotations import Array

_HOT = QColor("#fff3a6")
_EDGE = QColor(0, 0, 0, 110)


class GizmoOverlay(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._handles: list[Handle] = []
        self._hot = ""
        self._readout = ""
        self._readout_box = QRect()
        self._painted = QRect()
        self._points = np.zeros((0, 2))

    def show_gizmo(self, handles: list[Handle], hot: str, readout: str, cursor: Array) -> None:
        """Repaints only if something differs, and only where."""
        parts = [part.reshape(-1, 2) for handle in handles for part in (handle.segments, handle.polygon)]
        points = np.clip(np.concatenate([np.zeros((0, 2)), *parts]), -1e5, 1e5)
        if np.array_equal(points, self._points) and (hot, readout) == (self._hot, self._readout) and not readout:
            return
        self._handles, self._hot, self._readout, self._points = handles, hot, readout, points
        area = QRect()
        if len(points):
            area = QRectF(QPointF(*points.min(axis=0) - 6), QPointF(*points.max(axis=0) + 6)).toAlignedRect()
        if readout:
            box = self.fontMetrics().boundingRect(readout).adjusted(-8, -4, 8, 4)
            box.moveTo(min(int(cursor[0]) + 18, self.width() - box.width()), int(cursor[1]) + 20)
            self._readout_box, area = box, area.united(box)
        self.update(area.united(self._painted))
        self._painted = area

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for handle in sorted(self._handles, key=lambda handle: handle.name == self._hot):
                _paint_handle(painter, handle, _HOT if handle.name == self._hot else axis_color(handle.axis))
            if self._readout:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(20, 23, 29, 220))
                painter.drawRoundedRect(self._readout_box, 4, 4)
                painter.setPen(QColor(COLORS["text"]))
                painter.drawText(self._readout_box, Qt.AlignmentFlag.AlignCenter, self._readout)


def _paint_handle(painter: QPainter, handle: Handle, color: QColor) -> None:
    lines = [QLineF(*segment) for segment in handle.segments.reshape(-1, 4).tolist()]
    for ink, width in ((_EDGE, 5), (color, 3)):
        painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.FlatCap if ink is _EDGE else Qt.PenCapStyle.RoundCap))
        painter.drawLines(lines)
    fill = QColor(color)
    fill.setAlpha(255 if handle.is_solid else 110)
    painter.setBrush(fill)
    painter.setPen(QPen(_EDGE, 1) if handle.is_solid else QPen(color, 1.5))
    painter.drawPolygon(QPolygonF([QPointF(*point) for point in handle.polygon.tolist()]))
