"""What a controller needs of a skin, in 2D or 3D, to show how its body moves."""

from collections.abc import Mapping

# For each movement state, the names that will do, the best first.
_STAND_INS = {
    "idle": ("idle",),
    "walk": ("walk", "run", "idle"),
    "run": ("run", "walk", "idle"),
    "fastRun": ("fastRun", "sprint", "run", "walk", "idle"),
    "airborne": ("airborne", "jump", "fall", "idle"),
    "swim": ("swim", "walk", "run", "idle"),
}


class Performer:
    def knows(self, animation: str) -> bool:
        raise NotImplementedError

    def perform(self, animation: str, loops: bool) -> None:
        """Goes on with it, if that is what it plays already."""
        raise NotImplementedError

    def show_state(self, state: str, animations: Mapping[str, str]) -> None:
        """A state that `animations` lacks plays the skin's own animation of that name, or else the nearest."""
        for name in _STAND_INS[state]:
            if self.knows(animation := animations.get(name) or name):
                self.perform(animation, loops=name not in ("airborne", "jump"))
                return
