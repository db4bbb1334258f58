"""The base of the views that show pixels at any zoom."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from diorama.panels.theme import COLORS
from diorama.panels.widgets.trackpad import pinch_notches, two_finger_motion

_ZOOM_RANGE = (1 / 32, 64.0)
_ZOOM_PER_NOTCH = 1.25
_KEPT_IN_VIEW_PIXELS = 40


class ZoomView(QWidget):
    """The wheel or a pinch zooms. The middle button, Alt+drag or two fingers pan. Until then, the content is fitted."""

    zoomed = Signal()
    fit_margin = 12

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self._origin = QPointF()
        self._content_size = QSizeF(1, 1)
        self._is_fitted = True
        self._pan_from: QPointF | None = None
        self._pan_button = Qt.MouseButton.NoButton
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def to_view(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self._origin.x(), self._origin.y())

    def to_content(self, point: QPointF) -> QPointF:
        return (point - self._origin) / self.zoom

    def set_content_size(self, size: QSizeF) -> None:
        if size != self._content_size:
            self._content_size = size
            self.fit()
        self.update()

    def fit(self) -> None:
        width, height = max(self._content_size.width(), 1), max(self._content_size.height(), 1)
        zoom = min((self.width() - 2 * self.fit_margin) / width, (self.height() - 2 * self.fit_margin) / height)
        zoom = _clamped(math.floor(zoom) if zoom > 2 else zoom)
        self._show(zoom, QPointF(self.width() - width * zoom, self.height() - height * zoom) / 2)
        self._is_fitted = True

    def zoom_by(self, notches: float, anchor: QPointF | None = None) -> None:
        anchor = QRectF(self.rect()).center() if anchor is None else anchor
        zoom = _clamped(self.zoom * _ZOOM_PER_NOTCH**notches)
        self._show(zoom, anchor - self.to_content(anchor) * zoom)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def press(self, event: QMouseEvent) -> None:
        """Handles a press that does not pan. So do `move_pointer` and `release`."""

    def move_pointer(self, event: QMouseEvent) -> None:
        pass

    def release(self, event: QMouseEvent) -> None:
        pass

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLORS["field"]))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 1)
            self.paint(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_fitted:
            self.fit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and (notches := pinch_notches(event)):
            self.zoom_by(notches, event.position())
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (moved := two_finger_motion(event)) is None:
            self.zoom_by(event.angleDelta().y() / 120, event.position())
        elif not moved.isNull():
            self._show(self.zoom, self._origin + QPointF(moved))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._pan_from, self._pan_button = event.position() - self._origin, event.button()
        else:
            self.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is None:
            self.move_pointer(event)
        else:
            self._show(self.zoom, event.position() - self._pan_from)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None and event.button() == self._pan_button:
            self._pan_from = None
        else:
            self.release(event)

    def _show(self, zoom: float, origin: QPointF) -> None:
        size, kept = self._content_size * zoom, _KEPT_IN_VIEW_PIXELS
        x = min(max(origin.x(), kept - size.width()), self.width() - kept)
        y = min(max(origin.y(), kept - size.height()), self.height() - kept)
        self.zoom, self._origin, self._is_fitted = zoom, QPointF(round(x), round(y)), False
        self.zoomed.emit()
        self.update()


def _clamped(zoom: float) -> float:
    return min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
