"""The interface through which a character controller animates a 2D or 3D skin."""

from collections.abc import Mapping

# For each movement state, the animation names to try, the best first.
FALLBACK_ANIMATIONS = {
    "idle": ("idle",),
    "walk": ("walk", "run", "idle"),
    "run": ("run", "walk", "idle"),
    "fastRun": ("fastRun", "sprint", "run", "walk", "idle"),
    "airborne": ("airborne", "jump", "fall", "idle"),
    "fall": ("fall",),  # airborne and on the way down, for a controller with `playsFall`
    "swim": ("swim", "walk", "run", "idle"),
    "climb": ("climb", "walk", "run", "idle"),
    "wallSlide": ("wallSlide", "airborne", "fall", "jump", "idle"),
}


class AnimatedSkin:
    is_held_still = False  # its animation waits, as while a climber hangs on a ladder

    def has_animation(self, animation: str) -> bool:
        raise NotImplementedError

    def ensure_playing(self, animation: str, loops: bool) -> None:
        """Plays an animation, without restarting it if it is already playing."""
        raise NotImplementedError

    def play_movement_state(self, state: str, animations: Mapping[str, str]) -> None:
        """Plays the animation for a movement state.

        A state that `animations` does not map uses the skin's animation of the same name, or else the first fallback
        that the skin has.
        """
        for name in FALLBACK_ANIMATIONS[state]:
            animation = animations.get(name) or name
            if self.has_animation(animation):
                self.ensure_playing(animation, loops=name not in ("airborne", "jump"))
                return
