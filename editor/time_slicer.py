"""Runs long work in short slices between turns of the event loop, so that the window stays responsive."""

import gc
import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

SLICE_SECONDS = 0.004

_MODAL_RETRY_MILLISECONDS = 100


def promote_objects() -> None:
    """Moves all objects to the garbage collector's oldest generation, which takes no time.

    The collector would otherwise visit each node of a new tree twice, in the middle of some slice.
    """
    gc.freeze()
    gc.unfreeze()


class TimeSlicer(QObject):
    """Advances one generator at a time. The generator yields wherever it can be paused or abandoned."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._work: Iterator[object] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._resume)

    def start(self, work: Iterator[object]) -> None:
        """Abandons any earlier work, and runs the first slice of this one now."""
        self.stop()
        self._work = work
        self._run_slice()

    def start_later(self, work: Iterator[object]) -> None:
        """Abandons any earlier work, and starts this one at the next turn of the event loop."""
        self._work = work
        self._timer.start(0)

    def stop(self) -> None:
        self._work = None
        self._timer.stop()

    def _resume(self) -> None:
        if QGuiApplication.modalWindow():  # a progress dialog turns the event loop in the middle of an edit
            self._timer.start(_MODAL_RETRY_MILLISECONDS)
        else:
            self._run_slice()

    def _run_slice(self) -> None:
        work = self._work
        deadline = time.perf_counter() + SLICE_SECONDS
        for _ in work or ():
            if self._work is not work:  # the work itself caused a `start` or a `stop`
                return
            if time.perf_counter() >= deadline:
                self._timer.start(0)
                return
