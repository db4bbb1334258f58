"""A combo box with the theme's arrow, which ignores the mouse wheel."""

from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox

from diorama.panels.theme import icon


class ComboBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the panel scrolls instead

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icon("mdi6.chevron-down", "dim").paint(painter, self.width() - 20, (self.height() - 16) // 2, 16, 16)
