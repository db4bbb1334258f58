"""A ruler along one edge of the 2D viewport."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from diorama.panels.theme import COLORS
from diorama.runtime.geometry.view import View

THICKNESS = 18

_LABEL_PIXELS = 64


class Ruler(QWidget):
    def __init__(self, parent: QWidget, axis: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._axis = axis
        self._span = (0.0, 1.0, 0.0)  # where it starts in the scene, the size of a pixel, and its length

    def show_view(self, view: View) -> None:
        span = (float(view.ray((0, 0)).origin[self._axis]), view.pixel_size(view.eye), view.size[self._axis])
        if span != self._span:
            self._span = span
            length = int(span[2])
            if self._axis:
                self.resize(THICKNESS, length)
            else:
                self.resize(length, THICKNESS)
            self.update()

    def ticks(self) -> list[tuple[float, str]]:
        """Returns each tick's pixel position and its label, which is empty for a minor tick."""
        start, pixel, length = self._span
        decade = 10 ** math.floor(math.log10(pixel * _LABEL_PIXELS))
        step = next(it * decade for it in (1, 2, 5, 10) if it * decade >= pixel * _LABEL_PIXELS) / 5
        counts = np.arange(math.floor(start / step / 5) * 5, (start + length * pixel) / step + 1)
        return [((it * step - start) / pixel, "" if it % 5 else f"{it * step + 0.0:.10g}") for it in counts]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLORS["panel"]))
            font = painter.font()
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(QColor(COLORS["dim"]))
            if self._axis:
                painter.rotate(-90)
            for pixel, label in self.ticks():
                along = round(-pixel if self._axis else pixel)
                painter.drawLine(along, 3 if label else THICKNESS - 4, along, THICKNESS)
                painter.drawText(QPointF(along + 3, 11), label)
            painter.resetTransform()
            painter.fillRect(0, 0, THICKNESS, THICKNESS, QColor(COLORS["panel"]))
