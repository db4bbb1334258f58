"""The base class of character controllers and vehicles."""

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node, ToggleableNode
from diorama.runtime.nodes.protocols import GameContext


class BodyController(ToggleableNode):
    """Moves its parent body according to the player's input.

    A stun or knockback lasts one step, so whatever causes it must set it again on each step.
    """

    is_stunned = False  # it ignores the player
    knockback_velocity: Array | None = None  # a knockback velocity that replaces steering
    knockback_lift = 0.0  # the upward speed of a knockback
    is_passenger = False  # something else carries its body

    @property
    def accepts_input(self) -> bool:
        return self.enabled and not self.is_stunned

    def fends_off(self, hitbox: Node, game: GameContext) -> bool:
        """Returns whether a hitbox that touches the body should do it no harm, as when its owner is being stomped."""
        return False

    def clear_knockback(self) -> None:
        self.is_stunned = False
        self.knockback_velocity = None
        self.knockback_lift = 0.0


def controllers_of(body: Node) -> list[BodyController]:
    return [child for child in body.children if isinstance(child, BodyController)]
