"""Finds widgets that are shown before they have a parent.

Each opens as a window for an instant. On Windows that flashes, and takes the focus, which cancels a drag.
"""

import traceback
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QWidget


class _Watcher(QObject):
    def __init__(self):
        super().__init__()
        self.places = set()

    def eventFilter(self, target, event):
        is_shown = event.type() == QEvent.Type.Show and isinstance(target, QWidget)
        if is_shown and target.windowType() == Qt.WindowType.Window and not isinstance(target, QMainWindow | QDialog):
            caller = traceback.extract_stack()[-2]
            self.places.add(f"{type(target).__name__} at {caller.filename}:{caller.lineno}")
        return False


@contextmanager
def no_stray_windows():
    watcher = _Watcher()
    QApplication.instance().installEventFilter(watcher)
    try:
        yield
    finally:
        QApplication.instance().removeEventFilter(watcher)
    assert not watcher.places, "\n".join(sorted(watcher.places))
