"""Each system's numbers for the places of keys, its names for them, and the shortcuts that it keeps for itself."""

import re

from diorama.runtime.platforms import system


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

# On macOS, Qt's Ctrl is the Command key, and its Meta is the Control key.
_MACOS_SHORTCUTS = {
    "Ctrl+Tab": "Meta+Tab",  # Command+Tab switches programs
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    "Ctrl+F5": "Alt+F5",  # Command+F5 starts VoiceOver
    "Ctrl+H": "Ctrl+Shift+H",  # Command+H hides the program
    "Del": "Backspace; Del",  # a laptop has no Del key
}
_MACOS_SWAPPED = {"ControlLeft": "MetaLeft", "MetaLeft": "ControlLeft", "Ctrl": "Meta", "Meta": "Ctrl"}
_MACOS_NAMES = {"Ctrl": "Cmd", "Alt": "Option", "Meta": "Control"}


def key_place(scan_code: int, virtual_key: int, by_label: str | None, text: str) -> str | None:
    """Returns the code of a key's place, from the parts of Qt's event. `by_label` is the code that its label has."""
    if system.NAME != "darwin":
        return _BY_SCAN_CODE.get(system.NAME, {}).get(scan_code) or by_label
    # macOS gives no scan codes. Its virtual key 0 is the place of A, but an event with no native key has 0 too.
    by_label = _MACOS_SWAPPED.get(by_label or "", by_label)
    if virtual_key:
        return _MACOS_VIRTUAL_KEYS.get(virtual_key) or by_label
    is_in_place_of_a = by_label == "KeyQ" or (by_label is None and text.isalpha())  # AZERTY, or not Latin
    return "KeyA" if is_in_place_of_a else by_label


def native_shortcuts(keys: str) -> str:
    """Returns a list of shortcuts, such as "Ctrl+Y; Del", with those replaced that this system can't have."""
    if system.NAME == "darwin":
        return "; ".join(_MACOS_SHORTCUTS.get(it, it) for it in keys.split("; "))
    return keys


def modifier_key(qt_name: str) -> str:
    """Returns which key Qt means by Ctrl, Alt or Meta, as a game's chords name it."""
    return _MACOS_SWAPPED.get(qt_name, qt_name) if system.NAME == "darwin" else qt_name


def with_native_key_names(text: str) -> str:
    """Returns a hint such as "Ctrl snaps" with the names that are on this system's keys."""
    if system.NAME == "darwin":
        return re.sub(r"\b(Ctrl|Alt|Meta)\b", lambda match: _MACOS_NAMES[match[0]], text)
    return text
