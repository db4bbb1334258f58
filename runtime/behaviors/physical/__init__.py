"""Behaviours that act on physics bodies: explosions, shattering, carrying and riding."""

from diorama.runtime.behaviors.physical.blast import Blast
from diorama.runtime.behaviors.physical.carry import Carry
from diorama.runtime.behaviors.physical.mount import Mount
from diorama.runtime.behaviors.physical.shatter import Shatter
from diorama.runtime.nodes.core.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = (Blast, Shatter, Carry, Mount)
