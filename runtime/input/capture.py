"""Captures the player's next input, in order to bind it."""

from collections.abc import Iterable, Iterator

from diorama.runtime.input.events import ButtonEvent, InputEvent, StickEvent
from diorama.runtime.scene.fields.key_codes import MODIFIERS, STICK_DIRECTIONS, Chord

_THRESHOLD = 0.6  # so that a drifting stick never binds
_MODIFIER_OF = {key: name for name, keys in MODIFIERS.items() for key in keys}


class InputCapture:
    """Waits for one chord. Escape cancels, unless `takes_escape`. A modifier binds only when it is released alone."""

    def __init__(self, on_pad: bool | None = None, held: Iterable[InputEvent] = (), takes_escape: bool = False) -> None:
        """`on_pad` accepts only gamepads (True) or only other devices (False).

        Inputs that are `held` at the start are ignored until they have been released.
        """
        self.is_finished = False
        self.result: Chord | None = None
        self._on_pad = on_pad
        self._takes_escape = takes_escape
        self._held_at_start = {(pad, code) for event in held for pad, code, is_down in _input_states(event) if is_down}
        self._modifiers: set[str] = set()

    def feed(self, event: InputEvent) -> None:
        for pad, code, is_down in _input_states(event):
            if (pad, code) in self._held_at_start:
                if not is_down:
                    self._held_at_start.discard((pad, code))
            elif code == "Escape" and is_down and not self._takes_escape:
                self.is_finished = True
            elif code in _MODIFIER_OF and is_down:
                self._modifiers.add(code)
            elif is_down or code in self._modifiers:
                self._modifiers.discard(code)
                modifiers = [] if pad else [_MODIFIER_OF[it] for it in self._modifiers]
                self._offer(Chord(code, frozenset(modifiers)))

    def _offer(self, chord: Chord) -> None:
        if not self.is_finished and self._on_pad in (None, chord.is_on_pad):
            self.is_finished = True
            self.result = chord


def _input_states(event: InputEvent) -> Iterator[tuple[int, str, bool]]:
    if isinstance(event, ButtonEvent):
        yield event.pad, event.code, event.down > _THRESHOLD
    elif isinstance(event, StickEvent):
        for code, (stick, axis, sign) in STICK_DIRECTIONS.items():
            if stick == event.stick:
                yield event.pad, code, event.value[axis] * sign > _THRESHOLD
