"""What an action can be bound to: DOM `KeyboardEvent.code` names, mouse and pad buttons, sticks, and chords."""

import string
from typing import NamedTuple

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean

_LEFT_RIGHT_KEYS = ("Shift", "Control", "Alt", "Meta")
_NAMED = """Space Enter Escape Tab Backspace CapsLock ContextMenu ArrowUp ArrowDown ArrowLeft ArrowRight
    Insert Delete Home End PageUp PageDown PrintScreen ScrollLock Pause NumLock
    Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    NumpadEqual NumpadComma"""

CODES = frozenset(
    [f"Key{letter}" for letter in string.ascii_uppercase]
    + [f"{block}{digit}" for block in ("Digit", "Numpad") for digit in range(10)]
    + [f"F{number}" for number in range(1, 25)]
    + [f"{key}{side}" for key in _LEFT_RIGHT_KEYS for side in ("Left", "Right")]
    + [f"Mouse{button}" for button in range(5)]
    + [f"Pad{button}" for button in range(17)]
    + _NAMED.split()
)

# Each modifier's name in a chord, and the keys that press it.
MODIFIERS = {
    key.replace("Control", "Ctrl"): (f"{key}Left", f"{key}Right") for key in ("Control", "Alt", "Shift", "Meta")
}
_PAD_BUTTONS = "a b x y lb rb lt rt back start ls rs up down left right guide"
PAD_BUTTONS = {f"pad:{name}": f"Pad{number}" for number, name in enumerate(_PAD_BUTTONS.split())}
# Each direction that a stick can be pushed in: the stick, its axis and the sign.
STICK_DIRECTIONS = {
    f"pad:{side}{axis}{sign}": ("lr".index(side), "xy".index(axis), int(f"{sign}1"))
    for side in "lr"
    for axis in "xy"
    for sign in "-+"
}


class Chord(NamedTuple):
    """A binding in normal form: a key code and its modifiers. Most have no modifiers."""

    code: str
    modifiers: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return "+".join([*(name for name in MODIFIERS if name in self.modifiers), self.code])

    @property
    def is_on_pad(self) -> bool:
        return self.code.lower().startswith("pad")

    @property
    def is_stick(self) -> bool:
        return self.code in STICK_DIRECTIONS


def parse_chord(text: str) -> Chord | None:
    if text in STICK_DIRECTIONS or text in PAD_BUTTONS:
        return Chord(PAD_BUTTONS.get(text, text))
    *modifiers, code = text.split("+")
    chord = Chord(code, frozenset(modifiers))
    is_valid = code in CODES and chord.modifiers <= MODIFIERS.keys() and not (modifiers and chord.is_on_pad)
    return chord if is_valid else None


class KeyCode(Text):
    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        if parse_chord(value) is None:
            diagnostics.error(
                "unknown-key-code", f"'{format_address(at[:-1])}' has no key code '{value}'.{_hint(value)}", at
            )
        elif value not in CODES:
            diagnostics.incanto_unsupported.append((Incanto.NO, at))
        return value

    def constraints(self) -> dict[str, Json]:
        keys = "|".join(sorted(code for code in CODES if not Chord(code).is_on_pad))
        chords = {"type": "string", "pattern": f"^(({'|'.join(MODIFIERS)})\\+)+({keys})$"}
        return {"anyOf": [{"enum": [*sorted(CODES), *PAD_BUTTONS, *STICK_DIRECTIONS]}, chords]}


def _hint(text: str) -> str:
    if text.lower().startswith("pad:"):
        return did_you_mean(text, [*PAD_BUTTONS, *STICK_DIRECTIONS])
    if "+" in text:
        return f" A chord is any of {', '.join(MODIFIERS)} and then a key, as in Ctrl+KeyS."
    word = {"Ctrl": "Control", "Esc": "Escape", "Return": "Enter", " ": "Space"}.get(text.title(), text.title())
    if word in _LEFT_RIGHT_KEYS:
        return f" Did you mean '{word}Left' or '{word}Right'?"
    exact = next((prefix + word for prefix in ("", "Key", "Digit", "Arrow") if prefix + word in CODES), None)
    return did_you_mean(exact or text, sorted(CODES))
