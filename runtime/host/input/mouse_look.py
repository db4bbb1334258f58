"""Decides when the window should capture the pointer for mouse look."""

from diorama.runtime.game import Game
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.hud.layer import HudLayer


def wants_pointer_lock(game: Game) -> bool:
    """Returns whether a controller looks with the mouse, while no menu needs the pointer."""
    layer = HudLayer.input_target(game.tree)
    is_in_menu = layer is not None and "up" in layer.accepted_actions
    uses_mouse_look = any(it.wants_pointer_lock for it in game.tree.of_type(CharacterController3D))
    return game.is_time_running and uses_mouse_look and not is_in_menu
