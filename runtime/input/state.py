"""The input state that a game reads. It depends only on tape events, so a tape can replace the devices."""

from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.input.devices import clamped_sum
from diorama.runtime.input.events import CENTRED, ActionEvent, Stick, TouchDragEvent

_PRESS_THRESHOLD, _RELEASE_THRESHOLD = 0.5, 0.4  # hysteresis, so that a trigger held near halfway does not chatter


class ActionState:
    """The state of each action. An action that the scene does not declare is never pressed."""

    def __init__(self) -> None:
        self.player_values: dict[str, float | Stick] = {}
        self.drags: dict[str, TouchDragEvent] = {}
        self._injected: dict[str, float | Stick] = {}
        self._pressed: set[str] = set()
        self._edges: set[tuple[str, bool]] = set()
        self._next_edges: set[tuple[str, bool]] = set()

    def is_pressed(self, action: str) -> bool:
        return action in self._pressed

    def just_pressed(self, action: str) -> bool:
        return (action, True) in self._edges

    def just_released(self, action: str) -> bool:
        return (action, False) in self._edges

    def amount(self, action: str) -> float:
        """Returns an action's strength, from 0 to 1. Triggers and sticks give the values between."""
        return float(max([0, *(it for it in self._sources(action) if not isinstance(it, tuple))]))

    def vector(self, action: str) -> Stick:
        """Returns a vector action's value, which is at most 1 long. Up is −y."""
        return clamped_sum(it for it in self._sources(action) if isinstance(it, tuple))

    def begin_tick(self) -> None:
        self._edges, self._next_edges = self._next_edges, set()
        self.drags = {action: drag for action, drag in self.drags.items() if action in self._pressed}

    def clear_edges(self) -> None:
        self._edges = set()

    def apply(self, change: ActionEvent) -> None:
        self.player_values[change.action] = change.value
        self._update_pressed(change.action, self._edges)

    def inject(self, change: ActionEvent) -> None:
        """Sets an action from inside the game.

        It is held at once. Its edge comes with the next tick, since part of this one has already run.
        """
        self._injected[change.action] = change.value
        self._update_pressed(change.action, self._next_edges)

    def _sources(self, action: str) -> tuple[float | Stick, float | Stick]:
        return self.player_values.get(action, 0), self._injected.get(action, 0)

    def _update_pressed(self, action: str, edges: set[tuple[str, bool]]) -> None:
        was_down = action in self._pressed
        is_down = self.amount(action) > (_RELEASE_THRESHOLD if was_down else _PRESS_THRESHOLD)
        if is_down == was_down:
            return
        if is_down:
            self._pressed.add(action)
        else:
            self._pressed.remove(action)
        edges.add((action, is_down))


class PointerState:
    """The state of the mouse or a finger. Positions are in pixels of a view of size `view`, or None outside it."""

    def __init__(self) -> None:
        self.place: Stick | None = None
        self.view: Stick = GAME_SIZE
        self.look = CENTRED
        self.wheel = 0.0
        self.held: set[int] = set()
        self.just_pressed: dict[int, Stick | None] = {}  # the buttons pressed in this tick, with their positions
        self.just_released: dict[int, Stick | None] = {}
        self._is_leaving = False

    def begin_tick(self) -> None:
        if self._is_leaving:
            self.place = None
            self._is_leaving = False
        self.clear_edges()

    def clear_edges(self) -> None:
        self.look = CENTRED
        self.wheel = 0.0
        self.just_pressed = {}
        self.just_released = {}

    def move(self, place: Stick | None, view: Stick) -> None:
        """Moves the pointer. A lifted finger keeps its position until the tick ends, so that its tap lands first."""
        self.view = view
        self._is_leaving = place is None and bool(self.just_released)
        if not self._is_leaving:
            self.place = place

    def click(self, button: int, down: bool) -> None:
        if down and button not in self.held:
            self.held.add(button)
            self.just_pressed[button] = self.place
        elif not down and button in self.held:
            self.held.remove(button)
            self.just_released[button] = self.place
