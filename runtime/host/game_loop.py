"""The fixed-timestep loop, which runs a game's ticks in real time."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from diorama.runtime.game import Game
from diorama.runtime.host.audio.mixer import Mixer
from diorama.runtime.nodes.core.errors import GameError

_MAX_TICKS_PER_FRAME = 6  # past this, a slow machine runs the game slowly rather than falling ever further behind


class GameLoop(QObject):
    advanced = Signal()
    paused_changed = Signal(bool)
    failed = Signal(GameError)

    def __init__(self, game: Game, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.game = game
        self.speed = 1.0  # game time per unit of real time; steps stay 1/60 s
        self._accumulator = game.dt
        self._last_time: float | None = None
        self._timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._run_due_ticks)
        self._timer.start()
        self._mixer = Mixer(game)

    @property
    def paused(self) -> bool:
        return not self._timer.isActive()

    @property
    def interpolation_fraction(self) -> float:
        """How far the drawn frame is between the last two ticks, from 0 to 1."""
        return 1.0 if self.paused else min(self._accumulator / self.game.dt, 1.0)

    def set_paused(self, paused: bool) -> None:
        if paused == self.paused:
            return
        if paused:
            self._timer.stop()
        else:
            self.game.input.flush()
            self._last_time = None
            self._accumulator = self.game.dt
            self._timer.start()
        self._mixer.set_paused(paused)
        self.paused_changed.emit(paused)
        self.advanced.emit()

    def step(self) -> None:
        self.set_paused(True)
        self._tick()
        self.advanced.emit()

    def close(self) -> None:
        self._timer.stop()
        self._mixer.close()
        self.deleteLater()

    def _run_due_ticks(self) -> None:
        now = time.perf_counter()
        elapsed = now - self._last_time if self._last_time else 0.0
        self._accumulator = min(self._accumulator + elapsed * self.speed, _MAX_TICKS_PER_FRAME * self.game.dt)
        self._last_time = now
        while self._accumulator >= self.game.dt and not self.paused:
            self._accumulator -= self.game.dt
            self._tick()
        self.advanced.emit()

    def _tick(self) -> None:
        try:
            self.game.tick()
        except GameError as error:
            self.set_paused(True)
            self.failed.emit(error)
        self._mixer.sync()
