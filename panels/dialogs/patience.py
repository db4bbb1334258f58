"""Shows that long work goes on, and lets the user give it up."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog, QWidget

from runtime.scene.progress import Cancelled, watched_by

T = TypeVar("T")

QUIET_SECONDS = 0.5

_BEAT_SECONDS = 0.1


def patiently(parent: QWidget, text: str, make: Callable[[], T], discard: Callable[[T], None]) -> T | None:
    """None if it was cancelled. What was finished all the same is discarded."""
    dialog: QProgressDialog | None = None
    due = time.perf_counter() + QUIET_SECONDS

    def watch() -> bool:
        nonlocal dialog, due
        if time.perf_counter() >= due:
            due, dialog = math.inf, dialog or _shown(parent, text)  # painting beats too
            QApplication.processEvents()
            due = time.perf_counter() + _BEAT_SECONDS
        return dialog is not None and dialog.wasCanceled()

    try:
        with watched_by(watch):
            made = make()
        if dialog is None or not dialog.wasCanceled():
            return made
        discard(made)
    except Cancelled:
        pass
    finally:
        if dialog:
            dialog.hide()
            dialog.deleteLater()
    return None


def _shown(parent: QWidget, text: str) -> QProgressDialog:
    dialog = QProgressDialog("", "Cancel", 0, 0, parent.window())
    dialog.setLabel(QLabel(text, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("Diorama")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.show()
    return dialog
