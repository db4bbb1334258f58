"""Gamepad rumble, with a cooldown for each kind of event."""

from collections.abc import Callable


class Haptics:
    def __init__(self, seconds_played: Callable[[], float]) -> None:
        self.enabled = True
        self.output: Callable[[float, float, int], None] | None = None  # takes strength, seconds and pad
        self._now = seconds_played
        self._cooldown_ends: dict[str, float] = {}

    def rumble(self, kind: str, strength: float, seconds: float, gap: float, pad: int = 0) -> None:
        """Vibrates a gamepad, unless this `kind` is still in its cooldown of `gap` seconds. Pad 0 is all of them."""
        if self.enabled and self.output and self._now() >= self._cooldown_ends.get(kind, 0) - 1e-9:
            self._cooldown_ends[kind] = self._now() + gap
            self.output(strength, seconds, pad)
