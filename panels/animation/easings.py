"""The names and pictures of the easings."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from diorama.editor.inspector.rows import label_of
from diorama.panels.theme import COLORS
from diorama.runtime.nodes.keyframes.clip_fields import EASINGS
from diorama.runtime.nodes.keyframes.clips import Key, Track

EASING_LABELS = {name: label_of(name) for name in EASINGS}

_SEGMENTS = 24


def easing_line(easing: str, rect: QRectF) -> QPolygonF:
    """Returns the easing's curve from the bottom left of a rectangle to its top right."""
    track = Track("", "", (Key(0, rect.bottom(), easing), Key(1, rect.top())))
    shares = (step / _SEGMENTS for step in range(_SEGMENTS + 1))
    return QPolygonF([QPointF(rect.left() + share * rect.width(), track.sample(share)) for share in shares])


@cache
def easing_icon(easing: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(COLORS["accent"]), 3))
        painter.drawPolyline(easing_line(easing, QRectF(3, 5, 26, 22)))
    return QIcon(pixmap)
