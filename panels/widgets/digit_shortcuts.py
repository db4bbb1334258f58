"""Shortcuts on the row of digits, which go by the key's place.

French and Czech keyboards type their digits with Shift. Qt goes by what is typed, so it takes Shift+1 for 1 there.
"""

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QKeySequenceEdit, QWidget

from diorama.runtime.host.input.key_mapping import key_code


def digit_shortcut(event: QKeyEvent) -> QKeySequence | None:
    """Returns the shortcut, such as Shift+1, of a key in the row of digits. Any other key has None."""
    code = key_code(event) or ""
    if not code.startswith("Digit"):
        return None
    return QKeySequence(QKeyCombination(event.modifiers(), Qt.Key(ord(code[-1]))))


class DigitShortcuts(QObject):
    """Triggers a window's actions by the digits' places. Install it on the window, and on each dock that can float.

    Qt first offers each key as a ShortcutOverride, which gets that far only if no widget wants the key. Accepting it
    stops Qt's own matching. The press then goes to the widget with the focus, and is taken from it.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._awaited_press = _AwaitedPress(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if (keys := digit_shortcut(event)) is None:
            return False
        action = next((it for it in self._window.actions() if it.isEnabled() and keys in it.shortcuts()), None)
        if action:
            self._awaited_press.expect(keys, action, QApplication.focusWidget() or watched)
            event.accept()
        return action is not None


class _AwaitedPress(QObject):
    def expect(self, keys: QKeySequence, action: QAction, receiver: QObject) -> None:
        self._keys, self._action = keys, action
        receiver.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        watched.removeEventFilter(self)
        if digit_shortcut(event) != self._keys:
            return False
        if self._action.autoRepeat() or not event.isAutoRepeat():
            self._action.trigger()
        return True


class ShortcutEdit(QKeySequenceEdit):
    """Records a digit's key as that digit, whatever it types."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (keys := digit_shortcut(event)) is None:
            super().keyPressEvent(event)
        else:
            self.setKeySequence(keys)
            self.editingFinished.emit()
