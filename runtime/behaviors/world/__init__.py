"""Environment behaviours: buoyancy and the day-night cycle."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.world.buoyancy import Buoyancy
from runtime.behaviors.world.day_night import DayNight

BEHAVIORS: tuple[type[Behavior], ...] = (Buoyancy, DayNight)
