"""Maps Qt's key and mouse events to the scene format's codes, which name a key's position and not its label."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from diorama.runtime.input.events import ButtonEvent

Key = Qt.Key

MOUSE_CODES = {
    Qt.MouseButton.LeftButton: "Mouse0",
    Qt.MouseButton.MiddleButton: "Mouse1",
    Qt.MouseButton.RightButton: "Mouse2",
    Qt.MouseButton.BackButton: "Mouse3",
    Qt.MouseButton.ForwardButton: "Mouse4",
}


def _scan_code_table(runs: dict[int, str]) -> dict[int, str]:
    """Returns key codes by scan code.

    Each run lists keys with consecutive scan codes. A lone letter or digit is short for its code, such as KeyA.
    """
    codes = {}
    for first, run in runs.items():
        for scan_code, name in enumerate(run.split(), start=first):
            if len(name) > 1:
                codes[scan_code] = name
            else:
                codes[scan_code] = f"Digit{name}" if name.isdigit() else f"Key{name}"
    return codes


# The PC keyboard's scan codes, which Linux and Windows share.
_COMMON = _scan_code_table(
    {
        1: "Escape 1 2 3 4 5 6 7 8 9 0 Minus Equal Backspace",
        15: "Tab Q W E R T Y U I O P BracketLeft BracketRight Enter",
        29: "ControlLeft A S D F G H J K L Semicolon Quote Backquote",
        42: "ShiftLeft Backslash Z X C V B N M Comma Period Slash ShiftRight NumpadMultiply AltLeft Space CapsLock",
        59: "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NumLock ScrollLock",
        71: "Numpad7 Numpad8 Numpad9 NumpadSubtract Numpad4 Numpad5 Numpad6 NumpadAdd",
        79: "Numpad1 Numpad2 Numpad3 Numpad0 NumpadDecimal",
        86: "IntlBackslash F11 F12",
    }
)
_EVDEV = _COMMON | _scan_code_table(
    {
        89: "IntlRo",
        96: "NumpadEnter ControlRight NumpadDivide PrintScreen AltRight",
        117: "NumpadEqual",
        121: "NumpadComma",
        124: "IntlYen MetaLeft MetaRight ContextMenu",
    }
)
_BY_SCAN_CODE = {"linux": {code + 8: name for code, name in _EVDEV.items()}, "win32": _COMMON}
_MACOS_VIRTUAL_KEYS = _scan_code_table(
    {
        1: "S D F H G Z X C V IntlBackslash B Q W E R Y T 1 2 3 4 6 5 Equal 9 7 Minus 8 0",
        30: "BracketRight O U BracketLeft I P Enter L J Quote K Semicolon Backslash Comma Slash N M Period",
        48: "Tab Space Backquote Backspace",
        53: "Escape MetaRight MetaLeft ShiftLeft CapsLock AltLeft ControlLeft ShiftRight AltRight ControlRight",
        65: "NumpadDecimal",
        67: "NumpadMultiply",
        69: "NumpadAdd",
        75: "NumpadDivide NumpadEnter",
        78: "NumpadSubtract",
        81: "NumpadEqual Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7",
        91: "Numpad8 Numpad9 IntlYen IntlRo NumpadComma",
    }
)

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
_MACOS_BY_LABEL = _BY_LABEL | {Key.Key_Control: "MetaLeft", Key.Key_Meta: "ControlLeft"}  # Qt swaps them there


def key_code(event: QKeyEvent, platform: str = sys.platform) -> str | None:
    if platform == "darwin":
        return _macos_key_code(event)
    return _BY_SCAN_CODE.get(platform, {}).get(event.nativeScanCode()) or _BY_LABEL.get(event.key())


def _macos_key_code(event: QKeyEvent) -> str | None:
    """macOS gives no scan codes. Its virtual key 0 is the place of A, but an event with no native key has 0 too."""
    by_label = _MACOS_BY_LABEL.get(event.key())
    if event.nativeVirtualKey():
        return _MACOS_VIRTUAL_KEYS.get(event.nativeVirtualKey()) or by_label
    is_in_place_of_a = by_label == "KeyQ" or (by_label is None and event.text().isalpha())  # AZERTY, or not Latin
    return "KeyA" if is_in_place_of_a else by_label


def to_button_event(event: QKeyEvent) -> ButtonEvent | None:
    """Returns a key event as a ButtonEvent, or None for auto-repeat, ShortcutOverride and unknown keys."""
    code = key_code(event)
    if not code or event.type() == QEvent.Type.ShortcutOverride or event.isAutoRepeat():
        return None
    return ButtonEvent(code, event.type() == QEvent.Type.KeyPress)
