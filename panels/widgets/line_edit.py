"""Text fields that commit on Enter or on losing focus, and only if something was typed."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy, QToolTip

from diorama.editor.document.scene_access import MIXED
from diorama.panels.theme import plain_tooltip
from diorama.runtime.scene.json_text import Json

_FINISH_KEYS = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_UNDO_REDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class LineEdit(QLineEdit):
    committed = Signal(str)
    empty_text = ""

    def __init__(self) -> None:
        super().__init__(maxLength=2**20)
        self._shown = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self.commit)

    def show_text(self, text: Json) -> None:
        """Shows `text`, unless the user is typing. MIXED shows as an empty field with the placeholder "mixed"."""
        self.setPlaceholderText("mixed" if text is MIXED else self.empty_text)
        self._shown = text = "" if text is MIXED else text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()

    def commit(self) -> None:
        if self.isModified():
            text = self.text()
            self.setModified(False)
            if text != self._shown:
                self.committed.emit(text)
            self.show_text(self._shown)

    def show_error(self, reason: str) -> None:
        """Shows a tooltip under the field. It waits for the focus to move on after Enter, which would hide it."""
        corner = self.mapToGlobal(self.rect().bottomLeft())
        QTimer.singleShot(0, self, lambda: QToolTip.showText(corner, plain_tooltip(reason), msecShowTime=3000))

    def event(self, event: QEvent) -> bool:
        """Leaves the Undo and Redo shortcuts to the scene while nothing has been typed."""
        is_history_key = isinstance(event, QKeyEvent) and any(map(event.matches, _UNDO_REDO_KEYS))
        if is_history_key and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        if event.key() in _FINISH_KEYS:
            self.commit()
            self.clearFocus()
            event.ignore()  # the inspector then returns the focus to the viewport
        else:
            super().keyPressEvent(event)


class MultilineEdit(QPlainTextEdit):
    """A multi-line text field. Enter commits the text and starts a new line."""

    committed = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self._shown = ""
        self.setFixedHeight(62)

    def show_text(self, text: Json) -> None:
        self.setPlaceholderText("mixed" if text is MIXED else "")
        self._shown = "" if text is MIXED else text
        if not self.document().isModified() and self._shown != self.toPlainText():
            self.setPlainText(self._shown)

    def commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self.committed.emit(self.toPlainText())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setPlainText(self._shown)
            self.clearFocus()
            event.ignore()
        elif event.key() in _FINISH_KEYS:
            self.commit()
            self.insertPlainText("\n")
        else:
            super().keyPressEvent(event)
