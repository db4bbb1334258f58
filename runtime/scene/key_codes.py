"""The codes that an action can be bound to: DOM `KeyboardEvent.code` names, mouse buttons and pad buttons."""

import string

from runtime.scene.addresses import Address, describe
from runtime.scene.fields import Text
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.problems import did_you_mean

_SIDED = ("Shift", "Control", "Alt", "Meta")
_NAMED = """Space Enter Escape Tab Backspace CapsLock ContextMenu ArrowUp ArrowDown ArrowLeft ArrowRight
    Insert Delete Home End PageUp PageDown PrintScreen ScrollLock Pause NumLock
    Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    NumpadEqual NumpadComma"""

CODES = frozenset(
    [f"Key{letter}" for letter in string.ascii_uppercase]
    + [f"{block}{digit}" for block in ("Digit", "Numpad") for digit in range(10)]
    + [f"F{number}" for number in range(1, 25)]
    + [f"{key}{side}" for key in _SIDED for side in ("Left", "Right")]
    + [f"Mouse{button}" for button in range(5)]
    + [f"Pad{button}" for button in range(17)]
    + _NAMED.split()
)


class KeyCode(Text):
    def convert(self, value: str, at: Address, notes: Notes) -> str:
        if value not in CODES:
            notes.error("unknown-key-code", f"'{describe(at[:-1])}' has no key code '{value}'.{_hint(value)}", at)
        return value

    def constraints(self) -> dict[str, Json]:
        return {"enum": sorted(CODES)}


def _hint(text: str) -> str:
    word = {"Ctrl": "Control", "Esc": "Escape", "Return": "Enter", " ": "Space"}.get(text.title(), text.title())
    if word in _SIDED:
        return f" Did you mean '{word}Left' or '{word}Right'?"
    exact = next((prefix + word for prefix in ("", "Key", "Digit", "Arrow") if prefix + word in CODES), None)
    return did_you_mean(exact or text, sorted(CODES))
