"""What moves by itself: walkers, hunters, platforms and cameras."""

from runtime.behaviors.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = ()
