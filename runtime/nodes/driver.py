"""The base class of character controllers and vehicles."""

from runtime.geometry.rotations import Array
from runtime.nodes.node import Node, Toggled


class Driver(Toggled):
    """Moves its parent body according to the player's input.

    A stun or knockback lasts one step, so whatever causes it must set it again on each step.
    """

    is_held = False  # it ignores the player
    kick: Array | None = None  # a knockback velocity that replaces steering
    lift = 0.0  # the upward speed of a knockback
    is_passenger = False  # something else carries its body

    @property
    def obeys(self) -> bool:
        return self.enabled and not self.is_held

    def recover(self) -> None:
        self.is_held = False
        self.kick = None
        self.lift = 0.0


def drivers_of(body: Node) -> list[Driver]:
    return [child for child in body.children if isinstance(child, Driver)]
