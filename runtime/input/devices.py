"""Tracks the state of keys, buttons and sticks, and turns it into changes to actions."""

import math
from collections.abc import Iterable, Iterator

from diorama.runtime.input.bindings import ActionSlot, Bindings
from diorama.runtime.input.events import (
    CENTRED,
    ActionEvent,
    ButtonEvent,
    InputEvent,
    PointerButtonEvent,
    ReleaseAllEvent,
    Stick,
    StickEvent,
    TapeEvent,
)
from diorama.runtime.scene.fields.key_codes import MODIFIERS, STICK_DIRECTIONS, Chord

_MOUSE = "Mouse"


class DeviceState:
    """Tracks what each device holds.

    A chord suppresses the bindings of its key that have fewer modifiers, until the key is released.
    """

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self._held: dict[tuple[int, str], float] = {}
        self._sticks: dict[tuple[int, int], Stick] = {}
        self._forced_values: dict[str, float | Stick] = {}
        self._suppressed_chords: set[Chord] = set()
        self._reported_values: dict[str, float | Stick] = {}

    def feed(self, event: InputEvent) -> Iterator[TapeEvent]:
        """Applies an event, and yields the changes that result. Events that are not from a device pass through."""
        match event:
            case ButtonEvent(code, down, pad):
                self._held[pad, code] = down
                if code.startswith(_MOUSE):
                    yield PointerButtonEvent(int(code.removeprefix(_MOUSE)), bool(down))
            case ReleaseAllEvent(released_pad):
                held: list[ButtonEvent | StickEvent] = [
                    ButtonEvent(code, 0, pad) for (pad, code), down in self._held.items() if down
                ]
                held += [StickEvent(stick, CENTRED, pad) for (pad, stick), at in self._sticks.items() if at != CENTRED]
                for release in held:
                    if released_pad in (None, release.pad):
                        yield from self.feed(release)
            case StickEvent(stick, value, pad):
                self._sticks[pad, stick] = value
                yield event
            case ActionEvent(action, forced):
                self._forced_values[action] = forced
            case _:
                yield event
                return
        yield from self.action_changes()

    def action_changes(self) -> Iterator[ActionEvent]:
        """Yields an event for each action whose value has changed since it was last reported."""
        self._update_suppressed_chords()
        for action, value in self.action_values().items():
            if value != self._reported_values.get(action, rest_value(value)):
                self._reported_values[action] = value
                yield ActionEvent(action, value)

    def action_values(self) -> dict[str, float | Stick]:
        amounts = {slot[:2]: self._slot_strength(slot) for slot in self.bindings}
        values: dict[str, float | Stick] = {}
        for action, direction in amounts:
            forced = self._forced_values.get(action, 0)
            if not direction:
                values[action] = max(amounts[action, ""], 0 if isinstance(forced, tuple) else forced)
            elif direction == "up":
                x = amounts[action, "right"] - amounts[action, "left"]
                y = amounts[action, "down"] - amounts[action, "up"]
                values[action] = clamped_sum([clamped_sum([(x, y)]), forced if isinstance(forced, tuple) else CENTRED])
        return values

    def _slot_strength(self, slot: ActionSlot) -> float:
        return max(
            (self._chord_strength(it, slot.pad) for it in self.bindings[slot] if it not in self._suppressed_chords),
            default=0,
        )

    def _chord_strength(self, chord: Chord, only_pad: int = 0) -> float:
        if chord.is_stick:
            wanted, axis, sign = STICK_DIRECTIONS[chord.code]
            strengths = [(pad, at[axis] * sign) for (pad, stick), at in self._sticks.items() if stick == wanted]
        elif all(any(self._held.get((0, key)) for key in MODIFIERS[name]) for name in chord.modifiers):
            strengths = [(pad, down) for (pad, code), down in self._held.items() if code == chord.code]
        else:
            return 0
        return max([0, *(strength for pad, strength in strengths if not pad or only_pad in (0, pad))])

    def _update_suppressed_chords(self) -> None:
        chords = [chord for chords in self.bindings.values() for chord in chords]
        self._suppressed_chords = {chord for chord in self._suppressed_chords if self._held.get((0, chord.code))}
        for winner in (chord for chord in chords if chord.modifiers and self._chord_strength(chord)):
            self._suppressed_chords |= {
                it for it in chords if it.code == winner.code and it.modifiers < winner.modifiers
            }


def clamped_sum(parts: Iterable[Stick]) -> Stick:
    """Returns the sum of the vectors, clamped to a length of 1."""
    x, y = (math.fsum(axis) for axis in zip(CENTRED, *parts, strict=True))
    length = math.hypot(x, y)
    return (x / length, y / length) if length > 1 + 1e-12 else (x, y)


def rest_value(value: float | Stick) -> float | Stick:
    return CENTRED if isinstance(value, tuple) else 0
