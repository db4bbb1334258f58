"""What things are worth and what happens to them: health, score, damage, breaking and carrying."""

from runtime.behaviors.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = ()
