"""The Checkpoint behaviour, which moves the respawn point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.measures import Offset, node_link
from runtime.behaviors.parts import (
    needs_an_area,
    reach_guide,
    warning,
)
from runtime.behaviors.space import (
    metre_of,
    world_position,
)
from runtime.geometry.rotations import Array, in_3d
from runtime.nodes.node import Node
from runtime.nodes.respawn import Respawn
from runtime.scene.fields import Text
from runtime.scene.notes import Fault, Incanto

if TYPE_CHECKING:
    from runtime.game import Game


class Checkpoint(Behavior, incanto=Incanto.UNKNOWN):
    """On an area: once it is touched, a Respawn brings its parent back here. A saved game goes on from here."""

    category = "State"
    signals = ("reached",)
    readable = ("is_active",)
    saved = ("holder",)

    respawn = node_link("The Respawn that it moves. Empty is that of whatever touches it.")
    group = Text("player", "Who can reach it.")
    offset = Offset((0.0, 0.0, 0.0), "Where they come back, from this node.")

    @property
    def is_active(self) -> bool:
        return bool(self.holder)

    @property
    def holder(self) -> str:
        """The path of the Respawn node whose current checkpoint this is, or an empty string."""
        return next((it.path for it in self.node.tree.of_type(Respawn) if it.checkpoint is self.node), "")

    @holder.setter
    def holder(self, path: str) -> None:
        if isinstance(respawn := self.find(path), Respawn):
            respawn.move_start(self._spot, self.node)

    def check(self) -> Iterator[Fault]:
        yield from needs_an_area(self)
        if (node := self.find(self.respawn)) and not isinstance(node, Respawn):
            yield warning("no-respawn", f"'respawn' leads to a {node.type_name}, and not to a Respawn.", "respawn")

    def guide(self) -> Array:
        return reach_guide(self.node, self._spot, 0.25 * metre_of(self.node))

    def ready(self, game: Game) -> None:
        self.node.connect("triggerEnter", self._reach)

    def restored(self, game: Game) -> None:
        if isinstance(respawn := self.find(self.holder), Respawn):
            respawn.respawn()

    @property
    def _spot(self) -> Array:
        return world_position(self.node) + in_3d(self.offset)

    def _reach(self, other: Node) -> None:
        respawn = self.find(self.respawn) or next((it for it in other.children if isinstance(it, Respawn)), None)
        is_wanted = self.enabled and self.group in other.groups
        if is_wanted and isinstance(respawn, Respawn) and respawn.checkpoint is not self.node:
            respawn.move_start(self._spot, self.node)
            self.emit("reached", other)
