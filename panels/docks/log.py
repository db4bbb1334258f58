"""The log panel."""

import logging
from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from diorama.panels.theme import COLORS


class LogPanel(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, maximumBlockCount=2000)

    def add(self, text: str, color: str) -> None:
        style = QTextCharFormat()
        style.setForeground(QColor(COLORS[color]))
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(text if cursor.atStart() else "\n" + text, style)
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def event(self, event: QEvent) -> bool:
        """Makes Copy and Select All act on the log's text instead of the scene's nodes."""
        keys = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.SelectAll)
        is_text_key = isinstance(event, QKeyEvent) and any(map(event.matches, keys))
        if is_text_key and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


class GameLogHandler(logging.Handler):
    """Forwards a running game's log messages to a callback until it is closed."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__()
        self._on_message = say
        logging.getLogger("diorama").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._on_message(record.getMessage())

    def close(self) -> None:
        logging.getLogger("diorama").removeHandler(self)
        super().close()
