"""Behaviours that act on physics bodies: explosions, shattering, carrying and riding."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.physical.blast import Blast
from runtime.behaviors.physical.carry import Carry
from runtime.behaviors.physical.mount import Mount
from runtime.behaviors.physical.shatter import Shatter

BEHAVIORS: tuple[type[Behavior], ...] = (Blast, Shatter, Carry, Mount)
