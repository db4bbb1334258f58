"""Converts a level's actions to Godot's input events. A vector action becomes four, such as `move_left`."""

import string

from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import Resource, string_name, unique_name
from diorama.runtime.input.bindings import effective_bindings
from diorama.runtime.level.data import Level
from diorama.runtime.scene.fields.key_codes import STICK_DIRECTIONS, Chord
from diorama.runtime.scene.json_text import Json

_SPECIAL = 1 << 22  # Godot's keys that type nothing are counted from here
_SPECIAL_KEYS = {
    "Escape": 1,
    "Tab": 2,
    "Backspace": 4,
    "Enter": 5,
    "NumpadEnter": 6,
    "Insert": 7,
    "Delete": 8,
    "Pause": 9,
    "PrintScreen": 10,
    "Home": 13,
    "End": 14,
    "ArrowLeft": 15,
    "ArrowUp": 16,
    "ArrowRight": 17,
    "ArrowDown": 18,
    "PageUp": 19,
    "PageDown": 20,
    "CapsLock": 25,
    "NumLock": 26,
    "ScrollLock": 27,
    "ContextMenu": 66,
    "NumpadMultiply": 129,
    "NumpadDivide": 130,
    "NumpadSubtract": 131,
    "NumpadDecimal": 132,
    "NumpadAdd": 133,
    **{f"F{number}": 27 + number for number in range(1, 25)},
    **{f"Numpad{digit}": 134 + digit for digit in range(10)},
}
_TYPING_KEYS = {
    "Space": " ",
    "Backquote": "`",
    "Minus": "-",
    "Equal": "=",
    "BracketLeft": "[",
    "BracketRight": "]",
    "Backslash": "\\",
    "Semicolon": ";",
    "Quote": "'",
    "Comma": ",",
    "Period": ".",
    "Slash": "/",
    "IntlBackslash": "§",
    "IntlYen": "¥",
    **{f"Key{letter}": letter for letter in string.ascii_uppercase},
    **{f"Digit{digit}": digit for digit in string.digits},
}
_KEYS = {code: _SPECIAL + it for code, it in _SPECIAL_KEYS.items()} | {
    code: ord(it) for code, it in _TYPING_KEYS.items()
}
_SIDED_KEYS = {
    f"{key}{side}": {"physical_keycode": _SPECIAL + number, "location": location}
    for key, number in (("Shift", 21), ("Control", 22), ("Meta", 23), ("Alt", 24))
    for side, location in (("Left", 1), ("Right", 2))
}
_MOUSE_BUTTONS = {f"Mouse{index}": it for index, it in enumerate((1, 3, 2, 8, 9))}
_TRIGGER_AXES = {"Pad6": 4, "Pad7": 5}
_PAD_BUTTONS = {
    f"Pad{index}": it for index, it in enumerate((0, 1, 2, 3, 9, 10, -1, -1, 4, 6, 7, 8, 11, 12, 13, 14, 5))
}


class InputActions:
    def __init__(self, level: Level) -> None:
        self.events: dict[str, list[Resource]] = {}  # by Godot's name for the action
        self.keys_left_out: list[str] = []
        self._names: dict[tuple[str, str], str] = {}
        taken = {""}
        for slot, chords in sorted(effective_bindings(level["input"]).items(), key=lambda it: bool(it[0].direction)):
            name = unique_name(f"{slot.action}_{slot.direction}" if slot.direction else slot.action, taken)
            self._names[slot.action, slot.direction] = name
            events = {chord: _event(chord, slot.pad - 1) for chord in chords}
            self.events[name] = [it for it in events.values() if it]
            self.keys_left_out += [str(chord) for chord, it in events.items() if not it]

    def set_on(self, node: GodotNode, props: Json) -> None:
        """Gives a node's script the actions that a controller's props name."""
        for direction in ("left", "right", "up", "down"):
            name = self._name_of(props["moveAction"], direction)
            node.set(f"{direction}_action", string_name(name), string_name(f"move_{direction}"))
        for button in ("jump", "sprint", "dash", "brake"):
            if f"{button}Action" in props:
                node.set(f"{button}_action", string_name(self._name_of(props[f"{button}Action"])), string_name(button))

    def _name_of(self, action: str, direction: str = "") -> str:
        """Returns Godot's name for an action. One that the level lacks may be in the Godot project."""
        usual = f"{action}_{direction}" if action and direction else action
        return self._names.get((action, direction), usual)


def _event(chord: Chord, pad: int) -> Resource | None:
    """`pad` counts from 0, and −1 is any."""
    code = chord.code
    if chord.is_stick:
        stick, axis, sign = STICK_DIRECTIONS[code]
        return Resource("InputEventJoypadMotion", device=pad, axis=2 * stick + axis, axis_value=float(sign))
    if code in _TRIGGER_AXES:
        return Resource("InputEventJoypadMotion", device=pad, axis=_TRIGGER_AXES[code], axis_value=1.0)
    if code in _PAD_BUTTONS:
        return Resource("InputEventJoypadButton", device=pad, button_index=_PAD_BUTTONS[code])
    common = {"device": -1} | {f"{name.lower()}_pressed": True for name in sorted(chord.modifiers)}
    if code in _MOUSE_BUTTONS:
        return Resource("InputEventMouseButton", common, button_index=_MOUSE_BUTTONS[code])
    if code in _SIDED_KEYS:
        return Resource("InputEventKey", common | _SIDED_KEYS[code])
    return Resource("InputEventKey", common, physical_keycode=_KEYS[code]) if code in _KEYS else None
