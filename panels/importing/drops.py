"""Imports the files that are dropped on the window, before a panel can take them for assets."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from diorama.panels.importing.controller import ImportController
from diorama.panels.widgets.common import dropped_files


class ImportDrops(QObject):
    def __init__(self, imports: ImportController, *targets: QWidget) -> None:
        super().__init__(imports)
        self._imports = imports
        self._files: list[Path] = []
        for target in targets:
            target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # entering and moving are of this class too
            return False
        if event.type() == QEvent.Type.DragEnter:
            self._files = list(filter(self._imports.needs_import, dropped_files(event)))
        if not self._files:
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            QTimer.singleShot(0, self, partial(self._import, self._files))  # after the drag has ended
            self._files = []
        return True

    def _import(self, files: list[Path]) -> None:
        for file in files:
            self._imports.import_file(file)
