"""The log panel."""

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from panels.theme import COLORS


class LogPanel(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, maximumBlockCount=2000)

    def add(self, text: str, is_error: bool) -> None:
        style = QTextCharFormat()
        style.setForeground(QColor(COLORS["error" if is_error else "text"]))
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(text if cursor.atStart() else "\n" + text, style)
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
