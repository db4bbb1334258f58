"""Every built-in behaviour. Listing a class in one of these is all that makes it known everywhere."""

from runtime.behaviors import combat, flow, motion, physical, player, rules, world
from runtime.behaviors.behavior import Behavior

BUILT_IN_BEHAVIORS: tuple[type[Behavior], ...] = (
    *rules.BEHAVIORS,
    *motion.BEHAVIORS,
    *combat.BEHAVIORS,
    *physical.BEHAVIORS,
    *world.BEHAVIORS,
    *flow.BEHAVIORS,
    *player.BEHAVIORS,
)
