"""The Timer node, which counts down in game time."""

from __future__ import annotations

from typing import Any

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number

TIME_EPSILON = 1e-9  # covers the rounding error left after subtracting steps from a wait


class Timer(Node):
    """Signals after a wait, once or again and again. It stands still while the game is paused."""

    icon = "mdi6.timer-outline"
    signals = ("timeout",)

    wait_time = Number(1.0, "How long it waits.", unit="s", minimum=0)
    one_shot = Flag(False, "Stops after the first timeout.")
    autostart = Flag(False, "Starts with the game, and needs no call to start.")

    is_running = False
    time_left = 0.0

    @handler("start", incanto=Incanto.UNKNOWN)
    def start(self) -> None:
        """Starts the timer, or restarts it if it is already running."""
        self.is_running = True
        self.time_left = self.wait_time

    @handler("stop", incanto=Incanto.UNKNOWN)
    def stop(self) -> None:
        """Stops the timer, with no signal."""
        self.is_running = False
        self.time_left = 0.0

    def readonly_props(self) -> dict[str, Any]:
        return {"isRunning": self.is_running, "timeLeft": self.time_left}

    def ready(self, game: GameContext) -> None:
        if self.autostart:
            self.start()

    def fixed_update(self, game: GameContext) -> None:
        if not self.is_running:
            return
        self.time_left -= game.dt
        if self.time_left < TIME_EPSILON:
            if self.one_shot:
                self.stop()
            else:
                self.time_left = max(self.time_left + self.wait_time, 0.0)
            self.emit("timeout")
