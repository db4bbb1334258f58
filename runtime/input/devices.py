"""Tracks the state of keys, buttons and sticks, and turns it into changes to actions."""

import math
from collections.abc import Iterable, Iterator

from runtime.input.bindings import Bindings, Slot
from runtime.input.events import CENTRED, Change, Click, InputEvent, Press, Release, SetAction, Stick, Tilt
from runtime.scene.key_codes import MODIFIERS, STICK_WAYS, Chord

_MOUSE = "Mouse"


class Devices:
    """Tracks what each device holds.

    A chord suppresses the bindings of its key that have fewer modifiers, until the key is released.
    """

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self._held: dict[tuple[int, str], float] = {}
        self._sticks: dict[tuple[int, int], Stick] = {}
        self._set: dict[str, float | Stick] = {}
        self._beaten: set[Chord] = set()
        self._told: dict[str, float | Stick] = {}

    def feed(self, event: InputEvent) -> Iterator[Change]:
        """Applies an event, and yields the changes that result. Events that are not from a device pass through."""
        match event:
            case Press(code, down, pad):
                self._held[pad, code] = down
                if code.startswith(_MOUSE):
                    yield Click(int(code.removeprefix(_MOUSE)), bool(down))
            case Release(released_pad):
                held: list[Press | Tilt] = [Press(code, 0, pad) for (pad, code), down in self._held.items() if down]
                held += [Tilt(stick, CENTRED, pad) for (pad, stick), at in self._sticks.items() if at != CENTRED]
                for release in held:
                    if released_pad in (None, release.pad):
                        yield from self.feed(release)
            case Tilt(stick, value, pad):
                self._sticks[pad, stick] = value
                yield event
            case SetAction(action, forced):
                self._set[action] = forced
            case _:
                yield event
                return
        yield from self.news()

    def news(self) -> Iterator[SetAction]:
        """Yields an event for each action whose value has changed since it was last reported."""
        self._settle_chords()
        for action, value in self.values().items():
            if value != self._told.get(action, at_rest(value)):
                self._told[action] = value
                yield SetAction(action, value)

    def values(self) -> dict[str, float | Stick]:
        amounts = {slot[:2]: self._amount(slot) for slot in self.bindings}
        values: dict[str, float | Stick] = {}
        for action, direction in amounts:
            forced = self._set.get(action, 0)
            if not direction:
                values[action] = max(amounts[action, ""], 0 if isinstance(forced, tuple) else forced)
            elif direction == "up":
                x = amounts[action, "right"] - amounts[action, "left"]
                y = amounts[action, "down"] - amounts[action, "up"]
                values[action] = limited([limited([(x, y)]), forced if isinstance(forced, tuple) else CENTRED])
        return values

    def _amount(self, slot: Slot) -> float:
        return max((self._depth(it, slot.pad) for it in self.bindings[slot] if it not in self._beaten), default=0)

    def _depth(self, chord: Chord, only_pad: int = 0) -> float:
        if chord.is_stick:
            wanted, axis, sign = STICK_WAYS[chord.code]
            strengths = [(pad, at[axis] * sign) for (pad, stick), at in self._sticks.items() if stick == wanted]
        elif all(any(self._held.get((0, key)) for key in MODIFIERS[name]) for name in chord.modifiers):
            strengths = [(pad, down) for (pad, code), down in self._held.items() if code == chord.code]
        else:
            return 0
        return max([0, *(strength for pad, strength in strengths if not pad or only_pad in (0, pad))])

    def _settle_chords(self) -> None:
        chords = [chord for chords in self.bindings.values() for chord in chords]
        self._beaten = {chord for chord in self._beaten if self._held.get((0, chord.code))}
        for winner in (chord for chord in chords if chord.modifiers and self._depth(chord)):
            self._beaten |= {it for it in chords if it.code == winner.code and it.modifiers < winner.modifiers}


def limited(parts: Iterable[Stick]) -> Stick:
    """Returns the sum of the vectors, clamped to a length of 1."""
    x, y = (math.fsum(axis) for axis in zip(CENTRED, *parts, strict=True))
    length = math.hypot(x, y)
    return (x / length, y / length) if length > 1 + 1e-12 else (x, y)


def at_rest(value: float | Stick) -> float | Stick:
    return CENTRED if isinstance(value, tuple) else 0
