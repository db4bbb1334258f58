"""The calls of connections with a `delay`, which wait for a number of fixed steps."""

import math
from collections.abc import Callable
from dataclasses import dataclass

MAX_WAITING_CALLS = 10_000


@dataclass(eq=False)
class _Waiting:
    call: Callable[[], None]
    seconds: float
    steps_waited: int = 0
    goes_on_in_pause: bool = False

    def is_due(self, dt: float) -> bool:
        return self.steps_waited >= math.ceil(self.seconds / dt - 1e-6)


class DelayedCalls:
    """A pause holds a delay up, unless the delay began in that pause or with it, as one from a menu's button does."""

    def __init__(self) -> None:
        self._waiting: list[_Waiting] = []

    def add(self, call: Callable[[], None], seconds: float) -> None:
        """Raises ValueError if too many are waiting, which takes connections that set each other off."""
        if len(self._waiting) >= MAX_WAITING_CALLS:
            raise ValueError(f"{MAX_WAITING_CALLS:,} delayed calls are waiting already")
        self._waiting.append(_Waiting(call, seconds))

    def step(self, dt: float, is_paused: bool) -> None:
        """Counts one step, and makes the calls that are due, in the order of their signals."""
        for waiting in self._waiting:
            waiting.goes_on_in_pause = is_paused and (waiting.goes_on_in_pause or not waiting.steps_waited)
            if waiting.goes_on_in_pause or not is_paused:
                waiting.steps_waited += 1
        for waiting in [it for it in self._waiting if it.is_due(dt)]:
            self._waiting.remove(waiting)  # one at a time, so that the rest are kept if a call fails
            waiting.call()
