"""What surrounds play: screens, restarts and saved games."""

from runtime.behaviors.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = ()
