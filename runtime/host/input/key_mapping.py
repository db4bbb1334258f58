"""Maps Qt's key and mouse events to the scene format's codes, which name a key's position and not its label."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from diorama.runtime.input.events import ButtonEvent
from diorama.runtime.platforms.keyboard import key_place

Key = Qt.Key

MOUSE_CODES = {
    Qt.MouseButton.LeftButton: "Mouse0",
    Qt.MouseButton.MiddleButton: "Mouse1",
    Qt.MouseButton.RightButton: "Mouse2",
    Qt.MouseButton.BackButton: "Mouse3",
    Qt.MouseButton.ForwardButton: "Mouse4",
}


_SAME_NAME = """Space Escape Tab Backspace Insert Delete Home End PageUp PageDown Pause
    Minus Equal Comma Period Slash Backslash Semicolon BracketLeft BracketRight"""

# For keys that have the same position on every layout, and for events without a known scan code.
_BY_LABEL: dict[int, str] = {
    **{ord(letter): f"Key{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
    **{ord(digit): f"Digit{digit}" for digit in "0123456789"},
    **{Key.Key_F1 + number: f"F{number + 1}" for number in range(24)},
    **{getattr(Key, f"Key_{name}"): f"Arrow{name}" for name in ("Up", "Down", "Left", "Right")},
    **{getattr(Key, f"Key_{name}"): f"{name}Left" for name in ("Shift", "Control", "Alt", "Meta")},
    **{getattr(Key, f"Key_{name}"): name for name in _SAME_NAME.split()},
    Key.Key_Return: "Enter",
    Key.Key_Enter: "NumpadEnter",
}


def key_code(event: QKeyEvent) -> str | None:
    return key_place(event.nativeScanCode(), event.nativeVirtualKey(), _BY_LABEL.get(event.key()), event.text())


def to_button_event(event: QKeyEvent) -> ButtonEvent | None:
    """Returns a key event as a ButtonEvent, or None for auto-repeat, ShortcutOverride and unknown keys."""
    code = key_code(event)
    if not code or event.type() == QEvent.Type.ShortcutOverride or event.isAutoRepeat():
        return None
    return ButtonEvent(code, event.type() == QEvent.Type.KeyPress)
