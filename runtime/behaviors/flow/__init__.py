"""Game flow: title, pause and end screens, restarts and saved games."""

from diorama.runtime.behaviors.behavior import Behavior
from diorama.runtime.behaviors.flow.game_flow import GameFlow

BEHAVIORS: tuple[type[Behavior], ...] = (GameFlow,)
