"""Reports an uncaught exception in the editor, and writes recovery copies of the unsaved scenes."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from diorama.panels.app.main_window import MainWindow


class CrashReporter:
    """A `sys.excepthook`. It reports each traceback once, since an error in painting repeats with every frame."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._seen: set[str] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if self._window.session.plugins.handle_uncaught(error.with_traceback(trace)):
            return
        location = "".join(traceback.format_tb(trace))
        if location in self._seen:
            return
        self._seen.add(location)
        sys.__excepthook__(kind, error, trace)
        report = "".join(traceback.format_exception(error))
        session = self._window.session
        try:
            self._window.files.autosaver.recovery.save(session.scenes.all)
            recovery_note = "A recovery copy of your unsaved changes has been written."
        except Exception as failure:  # after an uncaught exception, anything may fail
            recovery_note = f"No recovery copy could be written: {failure}"
        session.messages.logged.emit(f"Diorama had an internal error.\n{report}", True)
        cause = f"{kind.__name__}: {str(error)[:300]}"
        text = f"Diorama had an internal error.\n\n{cause}\n\n{recovery_note} Save your work, and start Diorama again."
        box = QMessageBox(QMessageBox.Icon.Critical, "Diorama", text, parent=self._window, detailedText=report)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
