"""The input state that a game reads. It depends only on tape events, so a tape can replace the devices."""

from runtime.input.devices import limited
from runtime.input.events import CENTRED, Drag, SetAction, Stick
from runtime.nodes.cameras import GAME_SIZE

_DOWN, _UP = 0.5, 0.4  # hysteresis, so that a trigger held near halfway does not chatter


class Actions:
    """The state of each action. An action that the scene does not declare is never pressed."""

    def __init__(self) -> None:
        self.given: dict[str, float | Stick] = {}
        self.drags: dict[str, Drag] = {}
        self._injected: dict[str, float | Stick] = {}
        self._pressed: set[str] = set()
        self._edges: set[tuple[str, bool]] = set()
        self._edges_due: set[tuple[str, bool]] = set()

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
        return limited(it for it in self._sources(action) if isinstance(it, tuple))

    def begin_tick(self) -> None:
        self._edges, self._edges_due = self._edges_due, set()
        self.drags = {action: drag for action, drag in self.drags.items() if action in self._pressed}

    def forget_edges(self) -> None:
        self._edges = set()

    def give(self, change: SetAction) -> None:
        self.given[change.action] = change.value
        self._follow(change.action, self._edges)

    def inject(self, change: SetAction) -> None:
        """Sets an action from inside the game.

        It is held at once. Its edge comes with the next tick, since part of this one has already run.
        """
        self._injected[change.action] = change.value
        self._follow(change.action, self._edges_due)

    def _sources(self, action: str) -> tuple[float | Stick, float | Stick]:
        return self.given.get(action, 0), self._injected.get(action, 0)

    def _follow(self, action: str, edges: set[tuple[str, bool]]) -> None:
        was_down = action in self._pressed
        is_down = self.amount(action) > (_UP if was_down else _DOWN)
        if is_down == was_down:
            return
        if is_down:
            self._pressed.add(action)
        else:
            self._pressed.remove(action)
        edges.add((action, is_down))


class Pointer:
    """The state of the mouse or a finger. Positions are in pixels of a view of size `view`, or None outside it."""

    def __init__(self) -> None:
        self.place: Stick | None = None
        self.view: Stick = GAME_SIZE
        self.look = CENTRED
        self.wheel = 0.0
        self.held: set[int] = set()
        self.went_down: dict[int, Stick | None] = {}  # the buttons pressed in this tick, with their positions
        self.went_up: dict[int, Stick | None] = {}
        self._is_leaving = False

    def begin_tick(self) -> None:
        if self._is_leaving:
            self.place = None
            self._is_leaving = False
        self.forget_edges()

    def forget_edges(self) -> None:
        self.look = CENTRED
        self.wheel = 0.0
        self.went_down = {}
        self.went_up = {}

    def move(self, place: Stick | None, view: Stick) -> None:
        """Moves the pointer. A lifted finger keeps its position until the tick ends, so that its tap lands first."""
        self.view = view
        self._is_leaving = place is None and bool(self.went_up)
        if not self._is_leaving:
            self.place = place

    def click(self, button: int, down: bool) -> None:
        if down and button not in self.held:
            self.held.add(button)
            self.went_down[button] = self.place
        elif not down and button in self.held:
            self.held.remove(button)
            self.went_up[button] = self.place
