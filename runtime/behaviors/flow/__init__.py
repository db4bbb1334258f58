"""Game flow: title, pause and end screens, restarts and saved games."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.flow.game_flow import GameFlow

BEHAVIORS: tuple[type[Behavior], ...] = (GameFlow,)
