"""The Checkpoint behaviour, which moves the respawn point."""

from __future__ import annotations

from collections.abc import Iterator

from diorama.runtime.behaviors.behavior_fields import Offset, node_link
from diorama.runtime.behaviors.helpers import behavior_warning, check_on_area, sphere_guide
from diorama.runtime.behaviors.world_transform import units_per_metre, world_position
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.nodes.controllers.respawn import Respawn
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.text import Text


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
            respawn.set_spawn_point(self._respawn_position, self.node)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from check_on_area(self)
        if (node := self.find(self.respawn)) and not isinstance(node, Respawn):
            yield behavior_warning(
                "no-respawn", f"'respawn' leads to a {node.type_name}, and not to a Respawn.", "respawn"
            )

    def guide(self) -> Array:
        return sphere_guide(self.node, self._respawn_position, 0.25 * units_per_metre(self.node))

    def ready(self, game: GameContext) -> None:
        self.node.connect("triggerEnter", self._on_trigger_enter)

    def restored(self, game: GameContext) -> None:
        if isinstance(respawn := self.find(self.holder), Respawn):
            respawn.respawn()

    @property
    def _respawn_position(self) -> Array:
        return world_position(self.node) + in_3d(self.offset)

    def _on_trigger_enter(self, other: Node) -> None:
        respawn = self.find(self.respawn) or next((it for it in other.children if isinstance(it, Respawn)), None)
        is_wanted = self.enabled and self.group in other.groups
        if is_wanted and isinstance(respawn, Respawn) and respawn.checkpoint is not self.node:
            respawn.set_spawn_point(self._respawn_position, self.node)
            self.emit("reached", other)
