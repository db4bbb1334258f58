"""Hit points."""

from __future__ import annotations

from typing import TYPE_CHECKING

from runtime.behaviors.behavior import Behavior
from runtime.geometry.rotations import Array
from runtime.nodes.declared import handler
from runtime.nodes.node import Node
from runtime.scene.fields import Number

if TYPE_CHECKING:
    from runtime.game import Game


class Health(Behavior):
    """Hit points that can be lost and regained."""

    category = "State"
    signals = ("damaged", "healthChanged", "died")
    readable = ("current", "is_dead")

    max = Number(100.0, "Its full health.", minimum=0, step=0.5, required=True)

    current = 0.0
    is_dead = False
    staggered = False

    @classmethod
    def around(cls, node: Node) -> Health | None:
        """That of the creature that this node is part of."""
        return next(filter(None, (cls.of(it) for it in node.lineage() if it.parent)), None)

    def ready(self, game: Game) -> None:
        self.current = self.max

    @handler("damage", Number(1.0, "amount"))
    def damage(self, amount: float, source: Array | None = None) -> None:
        """`source` is where in the world the blow came from."""
        if self.enabled and amount > 0 and not self.is_dead:
            self.current = max(self.current - amount, 0.0)
            self.is_dead = not self.current
            self.emit("damaged", amount, self.current)
            self.emit("healthChanged", self.current, self.max)
            if self.is_dead:
                self.emit("died")
