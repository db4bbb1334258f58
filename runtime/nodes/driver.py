"""What character controllers and vehicles share."""

from runtime.geometry.rotations import Array
from runtime.nodes.node import Node, Toggled


class Driver(Toggled):
    """Moves its parent as the player says. What a hit does to it lasts one step, so whatever hit it keeps saying so."""

    is_held = False  # it ignores the player
    kick: Array | None = None  # the velocity to take in place of steering
    lift = 0.0  # the upward speed of a hop
    is_passenger = False  # something else carries its body

    @property
    def obeys(self) -> bool:
        return self.enabled and not self.is_held

    def recover(self) -> None:
        self.is_held, self.kick, self.lift = False, None, 0.0


def drivers_of(body: Node) -> list[Driver]:
    return [child for child in body.children if isinstance(child, Driver)]
