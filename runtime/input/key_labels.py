"""The names that are shown for keys and gamepad buttons."""

import re
from collections.abc import Mapping

from diorama.runtime.scene.fields.key_codes import MODIFIERS, STICK_DIRECTIONS, Chord

_PAD = (
    "A,B,X,Y,LB,RB,LT,RT,Back,Start,Left stick press,Right stick press,D-pad up,D-pad down,D-pad left,D-pad right,Guide"
)
_MOUSE = "Left click,Middle click,Right click,Mouse back,Mouse forward"
_PUNCTUATION = (
    "Backquote ` Minus - Equal = BracketLeft [ BracketRight ] Backslash \\ Semicolon ; Quote ' Comma , Period . Slash /"
)
_DIRECTIONS = (("left", "right"), ("up", "down"))
_NAMES = {
    **{f"Pad{number}": name for number, name in enumerate(_PAD.split(","))},
    **{f"Mouse{number}": name for number, name in enumerate(_MOUSE.split(","))},
    **{
        code: f"{('Left', 'Right')[stick]} stick {_DIRECTIONS[axis][sign > 0]}"
        for code, (stick, axis, sign) in STICK_DIRECTIONS.items()
    },
    **{
        key: f"{side} {name}"
        for name, keys in MODIFIERS.items()
        for side, key in zip(("Left", "Right"), keys, strict=True)
    },
    **dict(zip(_PUNCTUATION.split()[::2], _PUNCTUATION.split()[1::2], strict=True)),
    "ArrowUp": "↑",
    "ArrowDown": "↓",
    "ArrowLeft": "←",
    "ArrowRight": "→",
    "Escape": "Esc",
}


def chord_label(chord: Chord, names: Mapping[str, str] = _NAMES) -> str:
    """Returns a chord's name as on a US keyboard or an Xbox gamepad, unless `names` has its code."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", re.sub(r"^(Key|Digit)", "", chord.code)).replace("Numpad", "Num")
    return str(chord._replace(code=names.get(chord.code) or _NAMES.get(chord.code, spaced)))
