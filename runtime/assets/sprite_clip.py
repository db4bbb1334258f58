"""One animation of a sprite sheet: which frames it shows, and for how long."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate


@dataclass(frozen=True)
class SpriteClip:
    frames: Sequence[int]  # never empty
    fps: float
    loop: bool
    durations: Sequence[float] = ()  # of each frame, as a multiple of 1 / fps. Empty if they are all 1.

    def step_at(self, seconds: float) -> tuple[int, bool]:
        """Returns the place in `frames` that is shown after so long, and whether the clip has finished."""
        elapsed = seconds * self.fps + 1e-6
        length = self._ends[-1] if self.durations else len(self.frames)
        if elapsed >= length and not self.loop:
            return len(self.frames) - 1, True
        elapsed %= length
        return bisect_right(self._ends, elapsed) if self.durations else int(elapsed), False

    @cached_property
    def _ends(self) -> list[float]:
        return list(accumulate(self.durations))
