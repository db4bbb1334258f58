"""The frame of a legend that stays in the bottom right corner of the viewport."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from diorama.panels.theme import swatch_icon
from diorama.panels.widgets.common import configured

_MARGIN, _SWATCH = 8, 11


class CornerLegend(QFrame):
    """A subclass fills `grid`, whose columns are for swatches and their texts, and calls `place` after a change."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("legend")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet("QLabel { background: transparent; font-size: 11px; }")
        self.grid = configured(QGridLayout(self), spacing=4)
        self.grid.setContentsMargins(10, 7, 10, 8)
        self.grid.setColumnStretch(1, 1)
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.place()
        return False

    def wanted_size(self) -> QSize:
        return self.sizeHint()

    def place(self) -> None:
        if holder := self.parentWidget():
            self.resize(self.wanted_size())
            self.move(holder.width() - self.width() - _MARGIN, holder.height() - self.height() - _MARGIN)


def swatch_label(color: tuple[float, float, float]) -> QLabel:
    return QLabel(pixmap=swatch_icon(color, filled=True).pixmap(_SWATCH))
