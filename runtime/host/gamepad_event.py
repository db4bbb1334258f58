"""Gamepad input as a Qt event, which Qt 6 lacks."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QInputDevice, QInputEvent

from runtime.input.events import Press, Release, Tilt


class GamepadEvent(QInputEvent):
    """A button changed, a stick moved, or the pad was unplugged."""

    TYPE = QEvent.Type(QEvent.registerEventType())

    def __init__(self, device: QInputDevice, change: Press | Tilt | Release) -> None:
        super().__init__(self.TYPE, device)
        self.change = change
