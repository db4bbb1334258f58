"""What happens when the editor hits a fault of its own."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from panels.window import EditorWindow


class FaultReporter:
    """For `sys.excepthook`. Each place is reported once, since a fault in painting comes with every frame."""

    def __init__(self, window: EditorWindow) -> None:
        self._window = window
        self._seen: set[str] = set()

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if (place := "".join(traceback.format_tb(trace))) in self._seen:
            return
        self._seen.add(place)
        sys.__excepthook__(kind, error, trace)
        report, session = "".join(traceback.format_exception(error)), self._window.session
        try:
            self._window.files.disk.recovery.save(session.workspaces)
            safety = "A recovery copy of your unsaved changes has been written."
        except Exception as failure:  # nothing is sure by now
            safety = f"No recovery copy could be written: {failure}"
        session.said.emit(f"Diorama hit a fault of its own.\n{report}", True)
        cause = f"{kind.__name__}: {str(error)[:300]}"
        text = f"Diorama hit a fault of its own.\n\n{cause}\n\n{safety} Save your work, and start Diorama again."
        box = QMessageBox(QMessageBox.Icon.Critical, "Diorama", text, parent=self._window, detailedText=report)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()
