"""The round badge of each status. Each has its own symbol, so that none is told by its colour alone."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from diorama.editor.exploring.report import Status
from diorama.panels.font_icons import font_icon
from diorama.panels.theme import COLORS

_SIDE = 96  # it is scaled down from this, so that it is sharp on any screen
_DARK = "#14171d"
_LOOKS = {  # the symbol, its colour, and the badge's
    Status.NOT_REACHED: ("close-thick", "#ffffff", "#e6265c"),
    Status.TRAP: ("lock", "#ffffff", "#7a3fd6"),
    Status.SURPRISE: ("exclamation-thick", _DARK, COLORS["warning"]),
    Status.UNDECIDED: ("dots-horizontal", "#ffffff", COLORS["off"]),
    Status.WIN: ("trophy", _DARK, COLORS["go"]),
    Status.REACHED: ("check-bold", _DARK, COLORS["go"]),
}


def status_color(status: Status) -> QColor:
    return QColor(_LOOKS[status][2])


@cache
def badge(status: Status, has_rim: bool = False) -> QIcon:
    """A white rim sets it off from the level."""
    symbol, symbol_color, _ = _LOOKS[status]
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("white"), 8) if has_rim else Qt.PenStyle.NoPen)
        painter.setBrush(status_color(status))
        painter.drawEllipse(QRectF(5, 5, _SIDE - 10, _SIDE - 10))
        font_icon(f"mdi6.{symbol}", QColor(symbol_color)).paint(painter, QRect(16, 16, _SIDE - 32, _SIDE - 32))
    return QIcon(pixmap)
