"""The labels beside the markers in a viewport."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from diorama.editor.exploring.report import Finding, Status
from diorama.panels.explore.badges import status_color
from diorama.panels.theme import COLORS
from diorama.runtime.geometry.rotations import Array

_FILL = QColor(20, 23, 29, 230)
_MAX_WIDTH = 280
_FROM_CENTRE = 20  # of the marker
_WRAPPED = Qt.TextFlag.TextWordWrap


def short_label(finding: Finding) -> str:
    """Returns what is shown without being asked for, which may be nothing."""
    return {Status.NOT_REACHED: finding.detail, Status.TRAP: "Trap: no way out"}.get(finding.status, "")


def hover_label(finding: Finding, click_watches: bool) -> str:
    if finding.status is Status.REACHED:
        text = f"reached in {finding.detail}"
    else:
        text = finding.detail.removesuffix(".") or finding.status.value.lower()
    return f"{finding.title}: {text}." + (" Click to watch." if click_watches else "")


def paint_labels(painter: QPainter, width: int, labels: Iterable[tuple[Finding, Array, str]]) -> None:
    """Takes each label's finding, the pixel of its marker and its text. One that would cover another is left out."""
    font = QFont(painter.font())
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setBrush(_FILL)
    painted: list[QRectF] = []
    for finding, centre, text in labels:
        box = _box_beside(centre, text, QFontMetrics(font), width)
        if not any(box.intersects(it) for it in painted):
            painted.append(box)
            painter.setPen(status_color(finding.status))
            painter.drawRoundedRect(box, 6, 6)
            painter.setPen(QColor(COLORS["text"]))
            painter.drawText(box.adjusted(9, 5, 0, 0), _WRAPPED, text)


def _box_beside(centre: Array, text: str, metrics: QFontMetrics, width: int) -> QRectF:
    """Puts it on the side of the marker that has room."""
    size = metrics.boundingRect(QRect(0, 0, _MAX_WIDTH, 0), _WRAPPED, text).size()
    box = QRectF(0, 0, size.width() + 18, size.height() + 10)
    box.moveTopLeft(QPointF(centre[0] + _FROM_CENTRE, max(centre[1] - box.height() / 2, 2)))
    if box.right() > width:
        box.moveRight(centre[0] - _FROM_CENTRE)
    return box
