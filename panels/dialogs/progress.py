"""A progress dialog for long operations, with a Cancel button."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QProgressDialog, QWidget

from diorama.runtime.scene.progress import CancelCheck, Cancelled, cancellable

T = TypeVar("T")

SHOW_DELAY_SECONDS = 0.5

_POLL_SECONDS = 0.2


@contextmanager
def progress_dialog(parent: QWidget | None, text: str) -> Iterator[CancelCheck]:
    """Yields a function that polls for Cancel. The dialog opens only if polling goes on past a short delay."""
    window = parent.window() if parent else None
    dialog: QProgressDialog | None = None
    due = time.perf_counter() + SHOW_DELAY_SECONDS

    def poll_cancel() -> bool:
        nonlocal dialog, due
        if time.perf_counter() >= due:
            dialog = dialog or _create_dialog(window, text)
            due = math.inf  # panels that refresh during processEvents may poll too, and must not re-enter
            QApplication.processEvents()
            due = time.perf_counter() + _POLL_SECONDS
        return dialog is not None and dialog.wasCanceled()

    try:
        yield poll_cancel
    finally:
        if dialog:
            dialog.hide()
            dialog.deleteLater()
            if window:
                window.setUpdatesEnabled(True)


def run_with_progress(
    parent: QWidget | None, text: str, work: Callable[[], T], discard: Callable[[T], None] | None = None
) -> T | None:
    """Returns the result of `work`, or None if the user cancelled it.

    If the work finishes despite Cancel, its result goes to `discard`. With no `discard`, the result is returned.
    """
    with progress_dialog(parent, text) as is_cancelled, suppress(Cancelled):
        with cancellable(is_cancelled):
            result = work()
        if not (discard and is_cancelled()):
            return result
        discard(result)
    return None


def _create_dialog(window: QWidget | None, text: str) -> QProgressDialog:
    """Opens the dialog and freezes the window, since redrawing a large scene at each poll would outlast the work."""
    if window:
        window.setUpdatesEnabled(False)
    dialog = QProgressDialog("", "Cancel", 0, 0, window)
    dialog.setMinimumWidth(320)
    dialog.setLabel(QLabel(text, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("Diorama")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.show()
    return dialog
