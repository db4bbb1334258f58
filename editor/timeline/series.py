"""The numbers and signals of a run's last steps. They outlive the game, so that they can be studied after Stop."""

from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from editor.timeline import MOST_STEPS
from editor.timeline.watches import Watch
from runtime.game import Game
from runtime.geometry.rotations import Array
from runtime.input.events import SetAction
from runtime.nodes.node import Node, NodeKey, plain

_MOST_SIGNALS = 5000

Track = deque[tuple[int, Any]]  # steps with their values
Curves = dict[str, Array]  # each is rows of a step and a value


class Emission(NamedTuple):
    step: int  # the first that shows it
    key: NodeKey
    path: str
    signal: str
    arguments: list[Any]


class Series:
    def __init__(self) -> None:
        self.last = 0
        self.drawing = 0.0  # the seconds that the latest frame took, as the view reports them
        self.signals: deque[Emission] = deque(maxlen=_MOST_SIGNALS)
        self._times: deque[tuple[int, float, float, float]] = deque(maxlen=MOST_STEPS)
        self._actions: dict[str, Track] = {}
        self._watched: dict[Watch, Track] = {}

    @property
    def first(self) -> int:
        return max(self.last - MOST_STEPS, 0)

    def follow(self, game: Game, watches: Sequence[Watch]) -> None:
        """`watches` may change as the game goes on."""
        clock: list[float] = []

        def punch() -> None:
            clock.append(perf_counter())

        def note_tick() -> None:
            physics = clock[2] - clock[1] if len(clock) > 2 else 0.0
            step = self.last = game.ticks
            self._times.append((step, physics, perf_counter() - clock[0] - physics, self.drawing))
            clock.clear()
            for change in game.changes:
                if isinstance(change, SetAction):
                    _track(self._actions, change.action).append((step, change.value))
            for watch in watches:
                _track(self._watched, watch).append((step, watch.read(game.tree)))

        def note_signal(node: Node, signal: str, arguments: tuple[Any, ...]) -> None:
            self.signals.append(Emission(game.ticks + 1, node.key, node.path, signal, plain(arguments)))

        game.before_tick = game.around_physics = punch
        game.after_tick.insert(0, note_tick)
        game.signal_logs.append(note_signal)

    def times(self) -> Curves:
        """In milliseconds. Scripts are all of a tick that is not physics."""
        rows = np.reshape(self._times, (-1, 4)) * (1, 1000, 1000, 1000)
        return {name: rows[:, [0, column]] for column, name in enumerate(("physics", "scripts", "drawing"), start=1)}

    def values(self, watches: Sequence[Watch]) -> Curves:
        return {str(watch): np.reshape(self._watched.get(watch, ()), (-1, 2)) for watch in watches}

    def actions(self) -> Curves:
        """Those that were used. Each holds its value until the next."""
        curves = {}
        for action, track in self._actions.items():
            is_vector = isinstance(track[-1][1], tuple)
            changes = [it for it in track if isinstance(it[1], tuple) == is_vector]  # another scene's may differ
            values = np.reshape([value for _, value in changes], (len(changes), -1)).astype(float)
            steps = np.repeat([0, *(step for step, _ in changes), self.last], 2)[1:-1]
            for part, column in enumerate(values.T):
                name = f"{action}.{'xy'[part]}" if is_vector else action
                curves[name] = np.column_stack([steps, np.repeat([0, *column], 2)])
        return curves


def _track(tracks: dict[Any, Track], name: object) -> Track:
    if name not in tracks:
        tracks[name] = deque(maxlen=2 * MOST_STEPS)
    return tracks[name]
