"""The axis gizmo in the viewport's corner. A click looks along an axis, and a drag orbits the camera."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS
from diorama.editor.viewport.camera_preview import AXIS_VIEWS
from diorama.panels.theme import COLORS, axis_color
from diorama.runtime.geometry.rotations import Array

_CENTER = np.array([46.0, 46.0])
_ARM_PIXELS = 32
_KNOB_PIXELS = 9
_CAPTION_TOP = 92


class AxisWidget(QWidget):
    side_chosen = Signal(str)
    projection_toggled = Signal()
    orbited = Signal(object)  # the drag's offset in pixels

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFixedSize(92, 112)
        self.setMouseTracking(True)
        self.setToolTip("Click an axis to look along it, or the caption to change the projection. Drag to orbit.")
        self._axes = np.eye(3)
        self._caption = ""
        self._hovered: str | None = None
        self._last_pixel: Array | None = None
        self._has_dragged = False

    def show_view(self, axes: Array, caption: str) -> None:
        if caption != self._caption or not np.array_equal(axes, self._axes):
            self._axes, self._caption = axes, caption
            self.update()

    def knobs(self) -> dict[str, Array]:
        """Returns the pixel position of each side's knob, the farthest first."""
        in_view_space = {name: np.array(direction) @ self._axes for name, direction in AXIS_VIEWS.items()}
        return {
            name: _CENTER + in_view_space[name][:2] * (_ARM_PIXELS, -_ARM_PIXELS)
            for name in sorted(in_view_space, key=lambda it: in_view_space[it][2])
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(20, 23, 29, 70 if self._hovered is None else 150))
            painter.drawEllipse(QPointF(*_CENTER), 44, 44)
            painter.setBrush(QColor(20, 23, 29, 205))
            caption = QRectF(0, _CAPTION_TOP + 2, self.width(), 18)
            painter.drawRoundedRect(caption, 4, 4)
            painter.setPen(QColor(COLORS["text"]))
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, self._caption)
            for name, position in self.knobs().items():
                self._paint_knob(painter, name, QPointF(*position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last_pixel = np.array(event.position().toTuple())
        self._has_dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = np.array(event.position().toTuple())
        if self._last_pixel is not None and (
            self._has_dragged or np.linalg.norm(pixel - self._last_pixel) >= DRAG_THRESHOLD_PIXELS
        ):
            self.orbited.emit(pixel - self._last_pixel)
            self._last_pixel, self._has_dragged = pixel, True
        elif (hovered := self._side_at(pixel)) != self._hovered:
            self._hovered = hovered
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pixel, self._last_pixel = self._last_pixel, None
        if pixel is None or self._has_dragged:
            return
        if pixel[1] > _CAPTION_TOP:
            self.projection_toggled.emit()
        elif side := self._side_at(pixel):
            faces_viewer = AXIS_VIEWS[side] @ self._axes[:, 2] > 0.9999
            self.side_chosen.emit(next(iter(self.knobs())) if faces_viewer else side)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def _side_at(self, pixel: Array) -> str:
        near = [name for name, position in self.knobs().items() if np.linalg.norm(position - pixel) <= _KNOB_PIXELS + 2]
        return near[-1] if near else ""

    def _paint_knob(self, painter: QPainter, name: str, position: QPointF) -> None:
        axis = int(np.abs(AXIS_VIEWS[name]).argmax())
        is_positive = sum(AXIS_VIEWS[name]) > 0
        color = axis_color(axis)
        if is_positive:
            painter.setPen(QPen(color, 2))
            painter.drawLine(QPointF(*_CENTER), position)
        painter.setPen(QPen(QColor("white") if name == self._hovered else color, 1.5))
        painter.setBrush(color if is_positive else color.darker(300))
        radius = _KNOB_PIXELS if is_positive else _KNOB_PIXELS - 2
        painter.drawEllipse(position, radius, radius)
        if is_positive:
            painter.setPen(QColor(COLORS["frame"]))
            painter.drawText(
                QRectF(position.x() - 9, position.y() - 9, 18, 18), Qt.AlignmentFlag.AlignCenter, "XYZ"[axis]
            )
