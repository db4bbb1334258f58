"""Tells a drag that the mouse button is still down, for brushes that act while they are held."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MILLISECONDS = 33
_MAX_SECONDS = 0.2  # of one call, so that a stall does not end in a jump


class HoldTimer(QObject):
    def __init__(self, hold: Callable[[float], bool], parent: QObject) -> None:
        """Once started, it calls `hold` with the seconds since its last call, until that returns False."""
        super().__init__(parent)
        self._hold = hold
        self._last_time = 0.0
        self._timer = QTimer(self, interval=_INTERVAL_MILLISECONDS)
        self._timer.timeout.connect(self._tick)

    def start(self) -> None:
        self._last_time = time.perf_counter()
        self._timer.start()

    def _tick(self) -> None:
        before, self._last_time = self._last_time, time.perf_counter()
        if not self._hold(min(self._last_time - before, _MAX_SECONDS)):
            self._timer.stop()
