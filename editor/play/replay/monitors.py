"""Records the timings, inputs, watched values and signals of a run's last steps, which stay available after Stop."""

from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from diorama.editor.play.replay import MAX_REPLAY_STEPS
from diorama.editor.play.replay.watches import Watch
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.input.events import ActionEvent
from diorama.runtime.nodes.core.node import Node, NodeKey, to_json_value

_MAX_SIGNALS = 5000

Samples = deque[tuple[int, Any]]  # steps with their values
Curves = dict[str, Array]  # each is rows of a step and a value


class SignalEmission(NamedTuple):
    step: int  # the first step that shows its effect
    key: NodeKey
    path: str
    signal: str
    arguments: list[Any]


class Monitors:
    def __init__(self) -> None:
        self.last_step = 0
        self.draw_seconds = 0.0  # the seconds that the latest frame took, as the view reports them
        self.signals: deque[SignalEmission] = deque(maxlen=_MAX_SIGNALS)
        self._times: deque[tuple[int, float, float, float]] = deque(maxlen=MAX_REPLAY_STEPS)
        self._actions: dict[str, Samples] = {}
        self._watched: dict[Watch, Samples] = {}

    @property
    def first_step(self) -> int:
        return max(self.last_step - MAX_REPLAY_STEPS, 0)

    def attach(self, game: Game, watches: Sequence[Watch]) -> None:
        """Starts recording a game. `watches` may change while it runs."""
        timestamps: list[float] = []

        def record_time() -> None:
            timestamps.append(perf_counter())

        def record_tick() -> None:
            physics = timestamps[2] - timestamps[1] if len(timestamps) > 2 else 0.0
            step = self.last_step = game.ticks
            self._times.append((step, physics, perf_counter() - timestamps[0] - physics, self.draw_seconds))
            timestamps.clear()
            for change in game.changes:
                if isinstance(change, ActionEvent):
                    _samples_for(self._actions, change.action).append((step, change.value))
            for watch in watches:
                _samples_for(self._watched, watch).append((step, watch.read(game.tree)))

        def record_signal(node: Node, signal: str, arguments: tuple[Any, ...]) -> None:
            self.signals.append(SignalEmission(game.ticks + 1, node.key, node.path, signal, to_json_value(arguments)))

        game.before_tick = game.around_physics = record_time
        game.after_tick.insert(0, record_tick)
        game.signal_loggers.append(record_signal)

    def times(self) -> Curves:
        """Returns the timings in milliseconds. "scripts" is the whole of a tick except physics."""
        rows = np.reshape(self._times, (-1, 4)) * (1, 1000, 1000, 1000)
        return {name: rows[:, [0, column]] for column, name in enumerate(("physics", "scripts", "drawing"), start=1)}

    def values(self, watches: Sequence[Watch]) -> Curves:
        return {str(watch): np.reshape(self._watched.get(watch, ()), (-1, 2)) for watch in watches}

    def actions(self) -> Curves:
        """Returns a stepped curve for each input action that was used."""
        curves = {}
        for action, track in self._actions.items():
            is_vector = isinstance(track[-1][1], tuple)
            changes = [it for it in track if isinstance(it[1], tuple) == is_vector]  # its type may differ by scene
            values = np.reshape([value for _, value in changes], (len(changes), -1)).astype(float)
            steps = np.repeat([0, *(step for step, _ in changes), self.last_step], 2)[1:-1]
            for part, column in enumerate(values.T):
                name = f"{action}.{'xy'[part]}" if is_vector else action
                curves[name] = np.column_stack([steps, np.repeat([0, *column], 2)])
        return curves


def _samples_for(tracks: dict[Any, Samples], name: object) -> Samples:
    if name not in tracks:
        tracks[name] = deque(maxlen=2 * MAX_REPLAY_STEPS)
    return tracks[name]
