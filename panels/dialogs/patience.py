"""Shows that long work goes on, and lets the user give it up."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog, QWidget

from runtime.scene.progress import Cancelled, Watcher, watched_by

T = TypeVar("T")

QUIET_SECONDS = 0.5

_BEAT_SECONDS = 0.2


@contextmanager
def progress_shown(parent: QWidget | None, text: str) -> Iterator[Watcher]:
    """The dialog comes up only if the watcher is still being called after a while."""
    window = parent.window() if parent else None
    dialog: QProgressDialog | None = None
    due = time.perf_counter() + QUIET_SECONDS

    def watch() -> bool:
        nonlocal dialog, due
        if time.perf_counter() >= due:
            due, dialog = math.inf, dialog or _dialog(window, text)  # panels that catch up may beat too
            QApplication.processEvents()
            due = time.perf_counter() + _BEAT_SECONDS
        return dialog is not None and dialog.wasCanceled()

    try:
        yield watch
    finally:
        if dialog:
            dialog.hide()
            dialog.deleteLater()
            if window:
                window.setUpdatesEnabled(True)


def patiently(
    parent: QWidget | None, text: str, make: Callable[[], T], discard: Callable[[T], None] | None = None
) -> T | None:
    """None if it was cancelled. What was finished all the same is discarded, or with no `discard` stands."""
    with progress_shown(parent, text) as is_cancelled, suppress(Cancelled):
        with watched_by(is_cancelled):
            made = make()
        if not (discard and is_cancelled()):
            return made
        discard(made)
    return None


def _dialog(window: QWidget | None, text: str) -> QProgressDialog:
    """The window holds still under it, since drawing a large scene at each beat would take longer than the work."""
    if window:
        window.setUpdatesEnabled(False)
    dialog = QProgressDialog("", "Cancel", 0, 0, window)
    dialog.setMinimumWidth(320)
    dialog.setLabel(QLabel(text, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("Diorama")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.show()
    return dialog
