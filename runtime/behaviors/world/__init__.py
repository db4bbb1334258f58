"""Environment behaviours: buoyancy and the day-night cycle."""

from diorama.runtime.behaviors.behavior import Behavior
from diorama.runtime.behaviors.world.buoyancy import Buoyancy
from diorama.runtime.behaviors.world.day_night import DayNight

BEHAVIORS: tuple[type[Behavior], ...] = (Buoyancy, DayNight)
