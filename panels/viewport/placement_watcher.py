"""Reports when a widget moves or changes size inside its window, as it does when a panel beside it opens."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Signal
from PySide6.QtWidgets import QWidget

_Type = QEvent.Type


class PlacementWatcher(QObject):
    shifted = Signal(QRect)  # where the widget was before, in its present coordinates
    window_changed = Signal()  # the window has another size, or the widget is in another window

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._rect = QRect()
        self._window_state: object = None
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _Type.Show and watched is self._widget:
            # A widget gets no event of its own when an ancestor moves.
            ancestor = self._widget.parentWidget()
            while ancestor and not ancestor.isWindow():
                ancestor.installEventFilter(self)
                ancestor = ancestor.parentWidget()
        if event.type() in (_Type.Move, _Type.Resize, _Type.Show):
            self._compare()
        return False

    def _compare(self) -> None:
        window = self._widget.window()
        old_rect, old_state = self._rect, self._window_state
        self._rect = QRect(self._widget.mapTo(window, QPoint()), self._widget.size())
        self._window_state = (id(window), window.size())
        if self._window_state != old_state:
            self.window_changed.emit()
        elif self._rect != old_rect:
            self.shifted.emit(old_rect.translated(-self._rect.topLeft()))
