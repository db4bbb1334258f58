"""What things are worth and what happens to them: health, score, damage, breaking and carrying."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.rules.health import Health
from runtime.behaviors.rules.lifetime import Lifetime
from runtime.behaviors.rules.phases import Phases
from runtime.behaviors.rules.score import ScoreKeeper

BEHAVIORS: tuple[type[Behavior], ...] = (Health, Phases, Lifetime, ScoreKeeper)
