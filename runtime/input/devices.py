"""Turns what keys, buttons and sticks do into changes to actions."""

import math
from collections.abc import Iterable, Iterator

from runtime.input.bindings import Bindings, Slot
from runtime.input.events import CENTRED, Change, Click, InputEvent, Press, Release, SetAction, Stick, Tilt
from runtime.scene.key_codes import MODIFIERS, STICK_WAYS, Chord

_MOUSE = "Mouse"


class Devices:
    """A chord wins over any binding of its key with fewer modifiers, until that key comes up."""

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self._held: dict[tuple[int, str], float] = {}
        self._sticks: dict[tuple[int, int], Stick] = {}
        self._set: dict[str, float | Stick] = {}
        self._beaten: set[Chord] = set()
        self._told: dict[str, float | Stick] = {}

    def feed(self, event: InputEvent) -> Iterator[Change]:
        """What is no device's doing passes through."""
        match event:
            case Press(code, down, pad):
                self._held[pad, code] = down
                if code.startswith(_MOUSE):
                    yield Click(int(code.removeprefix(_MOUSE)), bool(down))
            case Release(gone):
                held: list[Press | Tilt] = [Press(code, 0, pad) for (pad, code), down in self._held.items() if down]
                held += [Tilt(stick, CENTRED, pad) for (pad, stick), at in self._sticks.items() if at != CENTRED]
                for letting_go in held:
                    yield from self.feed(letting_go) if gone in (None, letting_go.pad) else ()
            case Tilt(stick, value, pad):
                self._sticks[pad, stick] = value
                yield event
            case SetAction(action, held_at):
                self._set[action] = held_at
            case _:
                yield event
                return
        yield from self.news()

    def news(self) -> Iterator[SetAction]:
        """The actions whose values differ from what was last told."""
        self._settle_chords()
        for action, value in self.values().items():
            if value != self._told.get(action, at_rest(value)):
                self._told[action] = value
                yield SetAction(action, value)

    def values(self) -> dict[str, float | Stick]:
        amounts = {slot[:2]: self._amount(slot) for slot in self.bindings}
        values: dict[str, float | Stick] = {}
        for action, direction in amounts:
            held_at = self._set.get(action, 0)
            if not direction:
                values[action] = max(amounts[action, ""], 0 if isinstance(held_at, tuple) else held_at)
            elif direction == "up":
                x, y = (amounts[action, to] - amounts[action, fro] for to, fro in (("right", "left"), ("down", "up")))
                values[action] = limited([limited([(x, y)]), held_at if isinstance(held_at, tuple) else CENTRED])
        return values

    def _amount(self, slot: Slot) -> float:
        return max((self._depth(it, slot.pad) for it in self.bindings[slot] if it not in self._beaten), default=0)

    def _depth(self, chord: Chord, only_pad: int = 0) -> float:
        if chord.is_stick:
            wanted, axis, sign = STICK_WAYS[chord.code]
            depths = [(pad, at[axis] * sign) for (pad, stick), at in self._sticks.items() if stick == wanted]
        elif all(any(self._held.get((0, key)) for key in MODIFIERS[name]) for name in chord.modifiers):
            depths = [(pad, down) for (pad, code), down in self._held.items() if code == chord.code]
        else:
            return 0
        return max([0, *(depth for pad, depth in depths if not pad or only_pad in (0, pad))])

    def _settle_chords(self) -> None:
        chords = [chord for chords in self.bindings.values() for chord in chords]
        self._beaten = {chord for chord in self._beaten if self._held.get((0, chord.code))}
        for winner in (chord for chord in chords if chord.modifiers and self._depth(chord)):
            self._beaten |= {it for it in chords if it.code == winner.code and it.modifiers < winner.modifiers}


def limited(parts: Iterable[Stick]) -> Stick:
    """Their sum, at most 1 long."""
    x, y = (math.fsum(axis) for axis in zip(CENTRED, *parts, strict=True))
    length = math.hypot(x, y)
    return (x / length, y / length) if length > 1 + 1e-12 else (x, y)


def at_rest(value: float | Stick) -> float | Stick:
    return CENTRED if isinstance(value, tuple) else 0
