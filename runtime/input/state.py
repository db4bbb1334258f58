"""What a game reads of its input. It follows from the changes alone, so that a tape can stand in for the devices."""

from runtime.input.devices import limited
from runtime.input.events import CENTRED, Drag, SetAction, Stick
from runtime.nodes.cameras import GAME_SIZE

_DOWN, _UP = 0.5, 0.4  # apart, so that a trigger held near halfway does not chatter


class Actions:
    """An action that the scene does not declare is never pressed."""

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
        """From 0 to 1. Triggers and sticks give what lies between."""
        return float(max([0, *(it for it in self._sources(action) if not isinstance(it, tuple))]))

    def vector(self, action: str) -> Stick:
        """At most 1 long. Up is −y."""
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
        """It is held at once. Its edge comes with the next tick, since part of this one has already run."""
        self._injected[change.action] = change.value
        self._follow(change.action, self._edges_due)

    def _sources(self, action: str) -> tuple[float | Stick, float | Stick]:
        return self.given.get(action, 0), self._injected.get(action, 0)

    def _follow(self, action: str, edges: set[tuple[str, bool]]) -> None:
        was_down = action in self._pressed
        if (self.amount(action) > (_UP if was_down else _DOWN)) != was_down:
            self._pressed ^= {action}
            edges.add((action, not was_down))


class Pointer:
    """The mouse, or a finger. Places are in the pixels of a view of size `view`, and None is outside it."""

    def __init__(self) -> None:
        self.place: Stick | None = None
        self.view: Stick = GAME_SIZE
        self.look = CENTRED
        self.wheel = 0.0
        self.held: set[int] = set()
        self.went_down: dict[int, Stick | None] = {}  # in this tick, each with its place
        self.went_up: dict[int, Stick | None] = {}
        self._is_leaving = False

    def begin_tick(self) -> None:
        if self._is_leaving:
            self.place, self._is_leaving = None, False
        self.forget_edges()

    def forget_edges(self) -> None:
        self.look, self.wheel, self.went_down, self.went_up = CENTRED, 0.0, {}, {}

    def move(self, place: Stick | None, view: Stick) -> None:
        """A finger that lifts is there until its tick ends, so that its tap lands first."""
        self.view, self._is_leaving = view, place is None and bool(self.went_up)
        if not self._is_leaving:
            self.place = place

    def click(self, button: int, down: bool) -> None:
        if down != (button in self.held):
            self.held ^= {button}
            (self.went_down if down else self.went_up)[button] = self.place
