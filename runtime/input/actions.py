"""A scene's input map: named actions, fed by one queue that each tick drains."""

import math
from collections.abc import Iterable

from runtime.input.events import InputEvent, Look, Press, Release, SetAction, Stick, Tilt
from runtime.scene.containers import Values

DEFAULT_PAD_BUTTONS = {"jump": "Pad0", "sprint": "Pad10", "pause": "Pad9"}
LEFT_STICK_ACTION = "move"

_CENTRED = (0.0, 0.0)


class InputMap:
    """An action that the scene does not declare is never pressed."""

    def __init__(self, declared: Values) -> None:
        self.buttons = {name: set(it["keys"]) for name, it in declared.items() if it.get("type") == "button"}
        self.vectors = {name: it["keys"] for name, it in declared.items() if it.get("type") == "vector2"}
        authored = self.bound_codes
        for name, code in DEFAULT_PAD_BUTTONS.items():
            keys = self.buttons.get(name)
            if keys is not None and code not in authored and not any(key.startswith("Pad") for key in keys):
                keys.add(code)
        self.look = _CENTRED
        self._queue: list[InputEvent] = []
        self._held: set[tuple[int, str]] = set()
        self._sticks: dict[tuple[int, int], Stick] = {}
        self._injected: dict[str, bool | Stick] = {}
        self._pressed: set[str] = set()
        self._went_down: set[str] = set()
        self._went_up: set[str] = set()

    @property
    def bound_codes(self) -> set[str]:
        directions = [keys for vector in self.vectors.values() for keys in vector.values()]
        return {code for keys in (*self.buttons.values(), *directions) for code in keys}

    def send(self, event: InputEvent) -> None:
        self._queue.append(event)

    def drain(self) -> None:
        """Starts a tick. A press and release since the last one give both edges, once each."""
        self._went_down, self._went_up, self.look = set(), set(), _CENTRED
        events, self._queue = self._queue, []
        for event in events:
            self._apply(event)
            pressed = {name for name, keys in self.buttons.items() if self._injected.get(name) or self._any_held(keys)}
            self._went_down |= pressed - self._pressed
            self._went_up |= self._pressed - pressed
            self._pressed = pressed

    def is_pressed(self, action: str) -> bool:
        return action in self._pressed

    def just_pressed(self, action: str) -> bool:
        return action in self._went_down

    def just_released(self, action: str) -> bool:
        return action in self._went_up

    def stick(self, index: int) -> Stick:
        return _limited(value for (_, stick), value in self._sticks.items() if stick == index)

    def vector(self, action: str) -> Stick:
        """At most 1 long. Up is −y."""
        if action not in self.vectors:
            return _CENTRED
        held = {direction: self._any_held(keys) for direction, keys in self.vectors[action].items()}
        parts = [_limited([(held["right"] - held["left"], held["down"] - held["up"])])]
        if isinstance(injected := self._injected.get(action), tuple):
            parts.append(injected)
        if action == LEFT_STICK_ACTION:
            parts.append(self.stick(0))
        return _limited(parts)

    def _any_held(self, codes: Iterable[str]) -> bool:
        return any(code in codes for _, code in self._held)

    def _apply(self, event: InputEvent) -> None:
        match event:
            case Press(code, True, device):
                self._held.add((device, code))
            case Press(code, False, device):
                self._held.discard((device, code))
            case Tilt(stick, value, device):
                self._sticks[device, stick] = value
            case Look(x, y):
                self.look = (self.look[0] + x, self.look[1] + y)
            case SetAction(action, held_at):
                self._injected[action] = held_at
            case Release(gone):
                self._held = {key for key in self._held if gone not in (None, key[0])}
                self._sticks = {key: value for key, value in self._sticks.items() if gone not in (None, key[0])}


def _limited(parts: Iterable[Stick]) -> Stick:
    x, y = (math.fsum(axis) for axis in zip(_CENTRED, *parts, strict=True))
    length = max(math.hypot(x, y), 1.0)
    return x / length, y / length
