"""Every built-in behaviour. Listing a class in one of these is all that makes it known everywhere."""

from runtime.behaviors import combat, flow, motion, player, rules
from runtime.behaviors.behavior import Behavior
from runtime.behaviors.catalog import DECLARED_ONLY

BUILT_IN_BEHAVIORS: tuple[type[Behavior], ...] = (
    *DECLARED_ONLY,
    *rules.BEHAVIORS,
    *motion.BEHAVIORS,
    *combat.BEHAVIORS,
    *flow.BEHAVIORS,
    *player.BEHAVIORS,
)
