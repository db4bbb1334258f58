"""Where times lie across the dope sheet and the curves, and the ruler above them."""

import math

from PySide6.QtCore import QLineF, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from diorama.panels.theme import COLORS
from diorama.runtime.nodes.keyframes.clip_fields import MAX_LENGTH

RULER_HEIGHT = 26
MARGIN = 14  # in pixels, to the left of time 0

_MIN_LABEL_PIXELS = 55
_PIXELS_PER_SECOND = (0.05, 5000.0)


def round_step(least: float) -> float:
    """Returns the smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def multiples(step: float, low: float, high: float) -> list[float]:
    return [round(count * step, 9) for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def tinted(name: str, alpha: int) -> QColor:
    color = QColor(COLORS[name])
    color.setAlpha(alpha)
    return color


class TimeAxis(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.start = 0.0  # the time at the left margin
        self.pixels_per_second = 400.0

    def x_of(self, time: float) -> float:
        return MARGIN + (time - self.start) * self.pixels_per_second

    def time_at(self, x: float) -> float:
        return self.start + (x - MARGIN) / self.pixels_per_second

    def scroll_to(self, start: float) -> None:
        self.start = min(max(start, 0.0), MAX_LENGTH)
        self.changed.emit()

    def zoom(self, factor: float, x: float) -> None:
        """Zooms about the time at `x`."""
        time, (least, most) = self.time_at(x), _PIXELS_PER_SECOND
        self.pixels_per_second = min(max(self.pixels_per_second * factor, least), most)
        self.scroll_to(time - (x - MARGIN) / self.pixels_per_second)

    def fit(self, seconds: float, width: int) -> None:
        """Shows this many seconds, and some room after them."""
        self.start = 0.0
        self.zoom(max(width - MARGIN, 50) / (seconds * 1.15) / self.pixels_per_second, MARGIN)

    def labelled_times(self, width: int) -> list[float]:
        return multiples(self._label_step, max(self.time_at(-30), 0), self.time_at(width))

    def paint_ruler(self, painter: QPainter, width: int, length: float) -> None:
        painter.fillRect(QRectF(0, 0, width, RULER_HEIGHT), QColor(COLORS["frame"]))
        start, end = self.x_of(0), self.x_of(length)
        painter.fillRect(QRectF(start, 0, end - start, RULER_HEIGHT), QColor(COLORS["raised"]))
        painter.setPen(QColor(COLORS["off"]))
        for time in multiples(self._label_step / 2, max(self.time_at(0), 0), self.time_at(width)):
            painter.drawLine(QLineF(self.x_of(time), RULER_HEIGHT - 4, self.x_of(time), RULER_HEIGHT))
        painter.setPen(QColor(COLORS["dim"]))
        for time in self.labelled_times(width):
            x = self.x_of(time)
            painter.drawLine(QLineF(x, RULER_HEIGHT - 7, x, RULER_HEIGHT))
            painter.drawText(QRectF(x - 30, 0, 60, RULER_HEIGHT - 7), Qt.AlignmentFlag.AlignCenter, f"{time:g}")
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(COLORS["dim"]))
        corners = ((end, RULER_HEIGHT - 11), (end + 10, RULER_HEIGHT), (end, RULER_HEIGHT))
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))

    def paint_playhead(self, painter: QPainter, time: float, height: int, color: QColor) -> None:
        x, text = self.x_of(time), f"{time:.2f}"
        painter.setPen(QPen(color, 1.5))
        painter.drawLine(QLineF(x, 10, x, height))
        width = painter.fontMetrics().horizontalAdvance(text) + 8
        label = QRectF(max(x - width / 2, 0) if x >= 0 else x - width, 1, width, 17)
        painter.setBrush(color)
        painter.drawRoundedRect(label, 3, 3)
        painter.setPen(QColor(COLORS["frame"]))
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)

    @property
    def _label_step(self) -> float:
        return round_step(_MIN_LABEL_PIXELS / self.pixels_per_second)
