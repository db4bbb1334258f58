"""Game flow: title, pause and end screens, restarts and saved games."""

from diorama.runtime.behaviors.flow.game_flow import GameFlow
from diorama.runtime.nodes.core.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = (GameFlow,)
