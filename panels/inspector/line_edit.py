"""A one-line field that commits on Enter or on losing focus, and only if something was typed."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QToolTip

_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class LineEdit(QLineEdit):
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__(maxLength=2**20)
        self._shown = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.editingFinished.connect(self.commit)

    def show_text(self, text: str) -> None:
        """Leaves alone what is being typed."""
        self._shown = text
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
                self.typed.emit(text)
            self.show_text(self._shown)

    def refuse(self, reason: str) -> None:
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), reason, msecShowTime=3000)

    def event(self, event: QEvent) -> bool:
        """With nothing typed, Undo is the scene's."""
        is_history_key = isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS))
        if is_history_key and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
            self.clearFocus()
            event.ignore()  # the inspector then hands the keyboard back
        else:
            super().keyPressEvent(event)
