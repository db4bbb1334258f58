"""Captures the pointer for mouse look."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from diorama.runtime.platforms.pointer import warp_pointer


def move_pointer(position: QPoint) -> None:
    """Use this in place of `QCursor.setPos`, which macOS ignores without a permission."""
    warp_pointer(position.x(), position.y(), QCursor.setPos)


class PointerLock:
    """Hides the pointer and keeps it inside a widget, by warping it to the centre when it moves too far."""

    def __init__(self, widget: QWidget) -> None:
        self._widget = widget
        self._restore_position: QPoint | None = None
        self._last_position = QPoint()
        self._warping = False

    @property
    def is_captured(self) -> bool:
        return self._restore_position is not None

    def capture(self) -> None:
        if self._restore_position is None:
            self._restore_position = self._last_position = QCursor.pos()
            self._warping = False
            self._widget.setCursor(Qt.CursorShape.BlankCursor)
            self._widget.grabMouse()

    def release(self) -> None:
        if self._restore_position is not None:
            self._widget.releaseMouse()
            self._widget.unsetCursor()
            move_pointer(self._restore_position)
            self._restore_position = None

    def relative_motion(self, position: QPoint) -> QPoint:
        """Returns how far the mouse moved, given the pointer's new position on the screen."""
        centre = self._widget.mapToGlobal(self._widget.rect().center())
        # Moves from before a warp may still be queued, so the nearer origin is the true one.
        if self._warping and (position - centre).manhattanLength() < (position - self._last_position).manhattanLength():
            self._last_position = centre
            self._warping = False
        motion = position - self._last_position
        self._last_position = position
        warp_distance = min(self._widget.width(), self._widget.height()) / 3
        if not self._warping and (position - centre).manhattanLength() > warp_distance:
            self._warping = True
            move_pointer(centre)
        return motion
