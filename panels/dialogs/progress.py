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

_LOADING_DELAY_SECONDS = 0.15
_POLL_SECONDS = 0.1


@contextmanager
def progress_dialog(
    parent: QWidget | None, text: str, is_loading: bool = False, can_cancel: bool = True
) -> Iterator[CancelCheck]:
    """Yields a function that polls for Cancel. The dialog opens only if polling goes on past a short delay.

    The delay is shorter for loading, during which the user is waiting and not in the middle of a gesture.
    """
    window = parent.window() if parent else None
    dialog: QProgressDialog | None = None
    due = time.perf_counter() + min(SHOW_DELAY_SECONDS, _LOADING_DELAY_SECONDS if is_loading else math.inf)

    def poll_cancel() -> bool:
        nonlocal dialog, due
        if time.perf_counter() >= due:
            due = math.inf  # opening the dialog and processEvents both refresh panels, which may poll too
            dialog = dialog or _create_dialog(window, text, can_cancel)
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


@contextmanager
def reloading_progress(parent: QWidget, text: str) -> Iterator[None]:
    """Shows progress for work that can't be stopped halfway. If the user closes the dialog, events wait for the end."""
    is_closed = False

    def turn_event_loop() -> bool:
        nonlocal is_closed
        is_closed = is_closed or poll()
        return False

    with progress_dialog(parent, text, is_loading=True, can_cancel=False) as poll, cancellable(turn_event_loop):
        yield


def run_with_progress(
    parent: QWidget | None,
    text: str,
    work: Callable[[], T],
    discard: Callable[[T], None] | None = None,
    is_loading: bool = False,
) -> T | None:
    """Returns the result of `work`, or None if the user cancelled it.

    If the work finishes despite Cancel, its result goes to `discard`. With no `discard`, the result is returned.
    """
    with progress_dialog(parent, text, is_loading) as is_cancelled, suppress(Cancelled):
        with cancellable(is_cancelled):
            result = work()
        if not (discard and is_cancelled()):
            return result
        discard(result)
    return None


def _create_dialog(window: QWidget | None, text: str, can_cancel: bool) -> QProgressDialog:
    """Opens the dialog and freezes the window, since redrawing a large scene at each poll would outlast the work."""
    if window:
        window.setUpdatesEnabled(False)
    dialog = QProgressDialog("", "Cancel", 0, 0, window)
    dialog.setMinimumWidth(320)
    if not can_cancel:
        dialog.setCancelButton(None)
    dialog.setLabel(QLabel(text, textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("Diorama")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.show()
    return dialog
