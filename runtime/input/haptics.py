"""Rumble, at most once in each kind of moment's gap."""

from collections.abc import Callable
from typing import NamedTuple


class Buzz(NamedTuple):
    strength: float
    seconds: float
    pad: int = 0  # 0 is all of them


class Haptics:
    def __init__(self, seconds_played: Callable[[], float]) -> None:
        self.enabled = True
        self.player: Callable[[Buzz], None] | None = None  # the host's pads
        self._now = seconds_played
        self._quiet_until: dict[str, float] = {}

    def buzz(self, kind: str, buzz: Buzz, gap: float) -> None:
        if self.enabled and self.player and self._now() >= self._quiet_until.get(kind, 0) - 1e-9:
            self._quiet_until[kind] = self._now() + gap
            self.player(buzz)
