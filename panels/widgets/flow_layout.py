"""A layout that places widgets left to right, and wraps them onto further lines."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem

_SPACING = 4


class FlowLayout(QLayout):
    def __init__(self) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def sizeHint(self) -> QSize:
        return QSize(60, 22)

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((rect.bottom() + 1 for rect in self._item_rects(width)), default=0)

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, rect in zip(self._items, self._item_rects(area.width()), strict=True):
            item.setGeometry(rect.translated(area.topLeft()))

    def _item_rects(self, width: int) -> list[QRect]:
        rects, x, y = [], 0, 0
        line_height = max((item.sizeHint().height() for item in self._items), default=0)
        for item in self._items:
            size = QSize(item.sizeHint().width(), line_height)
            if x and x + size.width() > width:
                x, y = 0, y + line_height + _SPACING
            rects.append(QRect(QPoint(x, y), size))
            x += size.width() + _SPACING
        return rects
