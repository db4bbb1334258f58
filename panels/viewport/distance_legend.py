"""The legend of the distance view."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from diorama.editor.colliders.distance_tracker import DistanceTracker
from diorama.panels.theme import COLORS
from diorama.runtime.render.distance_map import DRAWN_COLORS, STOP_METRES, UNDRAWN_COLORS

_WIDTH, _HEIGHT = 244, 136
_PADDING = 10
_LINE = 17
_BAR = 9
_RAMPS = {
    "Drawn, but this far from a collider": DRAWN_COLORS,
    "Solid, but this far from anything drawn": UNDRAWN_COLORS,
}
_Align = Qt.AlignmentFlag


class DistanceLegend(QFrame):
    def __init__(self, tracker: DistanceTracker, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.hide()
        self._tracker = tracker
        self._is_2d = False
        self.status = ""

    def refresh(self, is_2d: bool) -> None:
        shown = self._tracker.map
        self.setVisible(shown is not None)
        if self._tracker.is_measuring:
            status = "Measuring…"
        elif shown and shown.region[3] < float("inf"):
            status = f"Measured within {shown.region[3]:,.0f} m of the view."
        else:
            status = "Dimmed is not measured." if is_2d else "Grey is not measured."
        if (status, is_2d) != (self.status, self._is_2d):
            self.status, self._is_2d = status, is_2d
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.font()
            font.setPixelSize(11)
            painter.setFont(font)
            line = QRectF(_PADDING, _PADDING - 3, _WIDTH - 2 * _PADDING, _LINE)
            for title, colors in _RAMPS.items():
                painter.setPen(QColor(COLORS["text"]))
                painter.drawText(line, _Align.AlignVCenter, title)
                self._paint_ramp(painter, QRectF(line.left(), line.bottom() + 2, line.width(), _BAR), colors)
                line.translate(0, 3 * _LINE + 1)
            painter.setPen(QColor(COLORS["accent" if self._tracker.is_measuring else "dim"]))
            painter.drawText(line, _Align.AlignVCenter, self.status)

    def _paint_ramp(self, painter: QPainter, bar: QRectF, colors: tuple[tuple[float, ...], ...]) -> None:
        last = len(colors) - 1
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        painter.setPen(QColor(COLORS["dim"]))
        for index, (color, metres) in enumerate(zip(colors, STOP_METRES, strict=True)):
            gradient.setColorAt(index / last, QColor.fromRgbF(*color))
            text = f"{metres * 100:g} {'px' if self._is_2d else 'cm'}" + ("+" if index == last else "")
            width = painter.fontMetrics().horizontalAdvance(text) + 1
            left = min(max(bar.left() + bar.width() * index / last - width / 2, bar.left()), bar.right() - width)
            painter.drawText(QRectF(left, bar.bottom(), width, _LINE), _Align.AlignVCenter, text)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(gradient)
        painter.drawRoundedRect(bar, 3, 3)
