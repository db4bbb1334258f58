"""Gamepad input as a Qt event, which Qt 6 lacks."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent
from PySide6.QtGui import QInputDevice, QInputEvent

from diorama.runtime.input.events import ButtonEvent, ReleaseAllEvent, StickEvent

if TYPE_CHECKING:
    from diorama.runtime.host.input.gamepad_source import GamepadSource


class GamepadEvent(QInputEvent):
    """A button changed, a stick moved, or the pad was unplugged."""

    TYPE = QEvent.Type(QEvent.registerEventType())

    def __init__(self, device: QInputDevice, change: ButtonEvent | StickEvent | ReleaseAllEvent) -> None:
        super().__init__(self.TYPE, device)
        self.change = change


@cache
def gamepads() -> GamepadSource:
    """Returns the one GamepadSource, since SDL has one event queue. The import is late, since SDL is slow to load."""
    from diorama.runtime.host.input.gamepad_source import GamepadSource

    return GamepadSource()
