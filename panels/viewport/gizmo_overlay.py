"""Paints the gizmo over the viewport with QPainter, which antialiases lines of any width, as OpenGL may not."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from diorama.editor.tools.tool import Handle, OverlayItem, OverlayPictures
from diorama.panels.theme import COLORS
from diorama.panels.viewport.rulers import THICKNESS as RULER_THICKNESS
from diorama.panels.widgets.pictures import qimage_of
from diorama.runtime.geometry.rotations import Array

_HOVER_COLOR = QColor("#fff3a6")
_OUTLINE_COLOR = QColor(0, 0, 0, 110)
_READOUT_FILL = QColor(20, 23, 29, 220)
_ALARM_FILL = QColor(150, 20, 20, 225)
_TEXT_FLAGS = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class GizmoOverlay(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.labels: list[tuple[QRect, str, QColor]] = []
        self._marks: list[OverlayItem] = []
        self._hovered = ""
        self._looks: object = None
        self._painted_rect = QRect()
        self._points = np.zeros((0, 2))

    def show_gizmo(self, marks: list[OverlayItem], hovered: str, readout: str, cursor: Array) -> None:
        """Shows the marks and the readout. It repaints only if they changed, and only the area that they cover."""
        parts = [part.reshape(-1, 2) for mark in marks for part in (mark.segments, mark.polygon)]
        pictures = [it for mark in marks if isinstance(mark, OverlayPictures) for it in mark.pictures]
        parts += [corners.reshape(-1, 2) for _, corners in pictures]
        looks = (hovered, [mark.color for mark in marks], [picture for picture, _ in pictures])
        points = np.clip(np.concatenate([np.zeros((0, 2)), *parts]), -1e5, 1e5)
        labels: list[tuple[QRect, str, QColor]] = []
        for mark in sorted((it for it in marks if it.text), key=lambda it: not it.is_caption):
            box = self._label_rect(mark.text, self._label_corner(mark))
            while any(box.intersects(other) for other, _, _ in labels):
                box.translate(0, box.height() // (-2 if mark.is_caption else 2))
            labels.append((box, mark.text, _ALARM_FILL if mark.is_warning else _READOUT_FILL))
        if readout:
            labels.append((self._label_rect(readout, cursor + np.array([18, 20])), readout, _READOUT_FILL))
        if np.array_equal(points, self._points) and (looks, labels) == (self._looks, self.labels):
            return
        self._looks = looks
        self._marks, self._hovered, self.labels, self._points = marks, hovered, labels, points
        area = QRect()
        if len(points):
            area = QRectF(QPointF(*points.min(axis=0) - 6), QPointF(*points.max(axis=0) + 6)).toAlignedRect()
        for box, _, _ in labels:
            area = area.united(box)
        self.update(area.united(self._painted_rect))
        self._painted_rect = area

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for mark in self._marks:
                if isinstance(mark, OverlayPictures):
                    _paint_pictures(painter, mark)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            captions = sum(bool(it.text and it.is_caption) for it in self._marks)  # their labels are listed first
            _paint_labels(painter, self.labels[:captions])
            for mark in sorted(
                (it for it in self._marks if not isinstance(it, OverlayPictures)),
                key=lambda mark: (self._is_hovered(mark), isinstance(mark, Handle), mark.is_filled),
            ):
                _paint_mark(painter, mark, _HOVER_COLOR if self._is_hovered(mark) else QColor.fromRgbF(*mark.color))
            _paint_labels(painter, self.labels[captions:])

    def _is_hovered(self, mark: OverlayItem) -> bool:
        return isinstance(mark, Handle) and mark.name == self._hovered

    def _label_corner(self, mark: OverlayItem) -> Array:
        if not mark.is_caption:
            return np.add(mark.polygon.max(axis=0), 8)
        size = self._label_rect(mark.text, np.zeros(2)).size()
        return np.array([mark.polygon[:, 0].mean() - size.width() / 2, mark.polygon[:, 1].min() - size.height() - 4])

    def _label_rect(self, text: str, corner: Array) -> QRect:
        size = self.fontMetrics().size(0, text)
        width, height = size.width() + 16, size.height() + 8
        clear_of_rulers = np.maximum(corner, RULER_THICKNESS)
        x, y = np.clip(clear_of_rulers, 0, [max(self.width() - width, 0), max(self.height() - height, 0)])
        return QRect(int(x), int(y), width, height)


def _paint_labels(painter: QPainter, labels: list[tuple[QRect, str, QColor]]) -> None:
    for box, text, fill in labels:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(COLORS["text"]))
        painter.drawText(box.adjusted(8, 0, 0, 0), _TEXT_FLAGS, text)


def _paint_pictures(painter: QPainter, mark: OverlayPictures) -> None:
    painter.save()
    painter.setOpacity(mark.opacity)
    for picture, places in mark.pictures:
        image, source = qimage_of(picture.image), QRectF(*picture.region)
        axes = np.stack([places[:, 1] - places[:, 0], places[:, 3] - places[:, 0], places[:, 0]], axis=1)
        for matrix in axes.reshape(-1, 6).tolist():
            painter.setTransform(QTransform(*matrix))
            painter.drawImage(QRectF(0, 0, 1, 1), image, source)
    painter.restore()


def _paint_mark(painter: QPainter, mark: OverlayItem, color: QColor) -> None:
    lines = [QLineF(*segment) for segment in mark.segments.reshape(-1, 4).tolist()]
    for pen_color, width in ((_OUTLINE_COLOR, mark.width + 2), (color, mark.width)):
        painter.setPen(
            QPen(pen_color, width, c=Qt.PenCapStyle.FlatCap if pen_color is _OUTLINE_COLOR else Qt.PenCapStyle.RoundCap)
        )
        painter.drawLines(lines)
    fill = QColor(color)
    if mark.is_filled:
        fill.setAlpha(255)
    else:
        fill.setAlpha(110 if isinstance(mark, Handle) else 55)
    painter.setBrush(fill)
    painter.setPen(QPen(_OUTLINE_COLOR, 1) if mark.is_filled else QPen(color, 1.5))
    painter.drawPolygon(QPolygonF([QPointF(*point) for point in mark.polygon.tolist()]))
