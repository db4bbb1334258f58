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
    durations: Sequence[float] = ()  # of its first frames, each as a multiple of 1 / fps. The rest are 1.

    def frames_within(self, count: int) -> list[int]:
        """Returns its frames on a sheet of so many. A run stops at the last, which also stands in for any past it."""
        if not isinstance(self.frames, range):
            return [min(frame, count - 1) for frame in self.frames]
        first, last = min(self.frames[0], count - 1), min(self.frames[-1], count - 1)
        return list(range(first, last + self.frames.step, self.frames.step))

    def duration_of(self, step: int) -> float:
        return self.durations[step] if step < len(self.durations) else 1.0

    def step_at(self, seconds: float) -> tuple[int, bool]:
        """Returns the place in `frames` that is shown after so long, and whether the clip has finished."""
        elapsed, timed = seconds * self.fps + 1e-6, self._starts[-1]
        length = timed + len(self.frames) - len(self.durations)
        if elapsed >= length and not self.loop:
            return len(self.frames) - 1, True
        elapsed %= length
        step = bisect_right(self._starts, elapsed) - 1 + int(max(elapsed - timed, 0))
        return min(step, len(self.frames) - 1), False

    @cached_property
    def _starts(self) -> list[float]:
        return list(accumulate(self.durations, initial=0.0))
