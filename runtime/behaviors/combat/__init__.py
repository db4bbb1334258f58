"""What watches, aims, shoots and spawns."""

from runtime.behaviors.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = ()
