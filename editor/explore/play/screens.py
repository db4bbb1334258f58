"""Gets past a title screen, or another that holds the game still, as a player would."""

from diorama.runtime.behaviors.flow.game_flow import GameFlow
from diorama.runtime.game import Game
from diorama.runtime.input.events import CallHandlerEvent
from diorama.runtime.nodes.hud.controls import HudControl

_CLOSING_HANDLERS = ("resume", "back")


def event_to_close_screen(game: Game) -> CallHandlerEvent | None:
    """Returns the click on a button of the top screen that goes back to the game, if it has one."""
    screens = (it.open_screens[-1] for it in game.tree.behaviors_of_type(GameFlow) if it.open_screens)
    for control in (node for screen in screens for node in screen.walk() if isinstance(node, HudControl)):
        handlers = {it.declared["handler"] for it in game.tree.connections.declared_from(control)}
        if control.is_usable and handlers.intersection(_CLOSING_HANDLERS):
            return CallHandlerEvent(control.path, "press")
    return None
