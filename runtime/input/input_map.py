"""A game's input map: one event queue that each tick drains, and the action state that results."""

import math
from collections.abc import Iterable, Mapping, Sequence

from diorama.runtime.input.bindings import Bindings, effective_bindings
from diorama.runtime.input.devices import DeviceState, clamped_sum, rest_value
from diorama.runtime.input.events import (
    CENTRED,
    ActionEvent,
    FlushEvent,
    InputEvent,
    LookEvent,
    PointerButtonEvent,
    PointerMoveEvent,
    Stick,
    StickEvent,
    TapeEvent,
    TouchDragEvent,
    WheelEvent,
)
from diorama.runtime.input.state import ActionState, PointerState
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.problems import did_you_mean

_BUTTON, _VECTOR = "button", "vector2"


class InputMap:
    """The input of one game.

    Asking about an action that the scene lacks raises ValueError. Ask `optional` to have it read as not pressed.
    """

    def __init__(self, declared: Values) -> None:
        self.devices = DeviceState({})
        self.optional = ActionState()
        self.pointer = PointerState()
        self._sticks: dict[tuple[int, int], Stick] = {}
        self._queue: list[InputEvent] = []
        self._replay_changes: Mapping[int, Sequence[TapeEvent]] | None = None
        self._replay_end_step = math.inf
        self.set_actions(declared)

    def set_actions(self, declared: Values) -> None:
        """Replaces the actions with those that a scene declares."""
        self.action_types: dict[str, str] = {name: action["type"] for name, action in declared.items() if action}
        self.rebind(effective_bindings(declared))

    def rebind(self, bindings: Bindings) -> None:
        self.devices.bindings = bindings
        self._is_stale = True

    def send(self, event: InputEvent) -> None:
        """Queues an event from outside the game. It takes effect on the next tick, and is recorded on the tape."""
        last = self._queue[-1] if self._queue else None
        if isinstance(event, LookEvent) and isinstance(last, LookEvent):  # a mouse reports many times a tick
            event = LookEvent((last.pixels[0] + event.pixels[0], last.pixels[1] + event.pixels[1]))
        if isinstance(event, PointerMoveEvent | LookEvent) and type(last) is type(event):
            self._queue.pop()
        self._queue.append(event)

    def flush(self) -> None:
        """Discards the presses and releases since the last tick. What is held stays held."""
        self.send(FlushEvent())

    @property
    def is_replaying(self) -> bool:
        return self._replay_changes is not None

    def replay(self, changes: Mapping[int, Sequence[TapeEvent]] | None, until: float = math.inf) -> None:
        """Makes ticks read `changes` instead of the devices, until step `until`. Passing None ends the replay."""
        if changes is None and self._replay_changes is not None:
            self._is_stale = True
            self._queue[:0] = [PointerButtonEvent(button, False) for button in sorted(self.pointer.held)]
            self._queue[:0] = [StickEvent(stick, CENTRED, pad) for pad, stick in self._sticks]
        self._replay_changes = changes
        self._replay_end_step = until

    def drain(self, step: int = 0) -> list[TapeEvent]:
        """Starts a tick, and returns the events that it applied.

        If an action was pressed and released since the last tick, both edges are reported, once each.
        """
        if step >= self._replay_end_step:
            self.replay(None)
        events, self._queue = self._queue, []
        changes = [*self._resync_changes(), *(change for event in events for change in self.devices.feed(event))]
        if self._replay_changes is not None:
            changes = list(self._replay_changes.get(step, ()))
        self.optional.begin_tick()
        self.pointer.begin_tick()
        for change in changes:
            self._apply(change)
        return changes

    def is_pressed(self, action: str) -> bool:
        """Returns whether a button action is held."""
        return self.optional.is_pressed(self._checked(action, _BUTTON))

    def just_pressed(self, action: str) -> bool:
        """Returns whether a button action was pressed in this step."""
        return self.optional.just_pressed(self._checked(action, _BUTTON))

    def just_released(self, action: str) -> bool:
        """Returns whether a button action was released in this step."""
        return self.optional.just_released(self._checked(action, _BUTTON))

    def amount(self, action: str) -> float:
        """Returns how far a button action is pressed, from 0 to 1. A trigger gives the values between."""
        return self.optional.amount(self._checked(action, _BUTTON))

    def vector(self, action: str) -> Stick:
        """Returns the x and y of a vector action. Its length is at most 1."""
        return self.optional.vector(self._checked(action, _VECTOR))

    def stick(self, index: int, pad: int = 0) -> Stick:
        """Returns a stick's position. Stick 0 is the left one. Pad 0 combines all gamepads."""
        return clamped_sum(at for (number, stick), at in self._sticks.items() if stick == index and pad in (0, number))

    def press_action(self, action: str) -> None:
        """Holds a button action from inside the game, on top of the player's input."""
        self.optional.inject(ActionEvent(self._checked(action, _BUTTON), True))

    def release_action(self, action: str) -> None:
        """Ends a `press_action`."""
        self.optional.inject(ActionEvent(self._checked(action, _BUTTON), False))

    def set_action_vector(self, action: str, x: float, y: float) -> None:
        """Steers a vector action from inside the game, on top of the player's input."""
        self.optional.inject(ActionEvent(self._checked(action, _VECTOR), (x, y)))

    def _checked(self, action: str, kind: str) -> str:
        if action and self.action_types.get(action) != kind:
            fitting = [name for name, it in self.action_types.items() if it == kind]
            raise ValueError(f"the scene has no {kind} action '{action}'.{known_actions_hint(action, fitting)}")
        return action

    def _resync_changes(self) -> list[TapeEvent]:
        """Returns events that make the actions match the devices after a replay or a rebinding, without edges."""
        if not self._is_stale:
            return []
        self._is_stale = False
        given = self.optional.player_values
        list(self.devices.action_changes())  # marks the devices' current values as reported
        held = {name: rest_value(it) for name, it in given.items()} | self.devices.action_values()
        fixes = [ActionEvent(name, it) for name, it in held.items() if it != given.get(name, rest_value(it))]
        return [*fixes, FlushEvent()] if fixes else []

    def _apply(self, change: TapeEvent) -> None:
        match change:
            case ActionEvent():
                self.optional.apply(change)
            case TouchDragEvent(action):
                self.optional.drags[action] = change
            case StickEvent(stick, value, pad):
                self._sticks[pad, stick] = value
            case LookEvent((x, y)):
                self.pointer.look = (self.pointer.look[0] + x, self.pointer.look[1] + y)
            case PointerMoveEvent(position, view):
                self.pointer.move((position[0], position[1]) if position else None, view)
            case PointerButtonEvent(button, down):
                self.pointer.click(button, down)
            case WheelEvent(notches):
                self.pointer.wheel += notches
            case FlushEvent():
                self.optional.clear_edges()
                self.pointer.clear_edges()


def known_actions_hint(name: str, known: Iterable[str]) -> str:
    """Returns a suggestion and the list of known actions, with a leading space, to append to an error message."""
    names = list(known)
    return f"{did_you_mean(name, names)} It has: {', '.join(names) or 'none'}."
