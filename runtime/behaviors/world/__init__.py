"""Environment behaviours: buoyancy, water and the day-night cycle."""

from diorama.runtime.behaviors.world.buoyancy import Buoyancy
from diorama.runtime.behaviors.world.day_night import DayNight
from diorama.runtime.behaviors.world.water_area import WaterArea
from diorama.runtime.nodes.core.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = (Buoyancy, DayNight, WaterArea)
