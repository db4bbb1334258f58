"""The list of built-in behaviours. To register a new one, add it to its package's BEHAVIORS."""

from diorama.runtime.behaviors import combat, flow, motion, physical, player, rules, world
from diorama.runtime.nodes.core.behavior import Behavior

BUILT_IN_BEHAVIORS: tuple[type[Behavior], ...] = (
    *rules.BEHAVIORS,
    *motion.BEHAVIORS,
    *combat.BEHAVIORS,
    *physical.BEHAVIORS,
    *world.BEHAVIORS,
    *flow.BEHAVIORS,
    *player.BEHAVIORS,
)
