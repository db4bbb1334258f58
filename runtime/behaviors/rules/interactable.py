"""The Interactable behaviour, for things that the player uses by pressing a button nearby."""

from __future__ import annotations

from collections.abc import Iterator

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.helpers import check_default_actions, enabled_behaviors
from diorama.runtime.behaviors.world_transform import circle_guide, nearest_node, world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, ReferenceKind
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Text


class Interactable(Behavior):
    """Can be used from nearby with a button. Of several in reach, the nearest shows its prompt and answers."""

    category = "State"
    signals = ("interacted", "focused", "unfocused")
    readable = ("actor",)

    action = ReferenceField(ReferenceKind.ACTION, "interact", "The button that uses it.")
    range = Length(2.0, "How near the user must be.", required=True)
    prompt = Text("", "What is shown beside the button's name. It may be @t:key.")
    actor_group = Text("player", "Who can use it.")

    actor: Node | None = None  # the actor in range for whom this is the nearest Interactable

    @property
    def active_action_prompt(self) -> tuple[str, str] | None:
        return (self.action, self.prompt) if self.actor and self.prompt else None

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        return check_default_actions(self, "action")

    def guide(self) -> Array:
        return circle_guide(self.node, world_position(self.node), self.range)

    def apply(self, name: str) -> None:
        if not self.enabled:
            self._set_actor(None)

    def update(self, game: GameContext) -> None:
        if not game.is_time_running:
            return
        actor = self._nearest_actor()
        if actor:
            rivals = [
                it.node
                for it in enabled_behaviors(Interactable, actor)
                if it.action == self.action and it._nearest_actor() is actor
            ]
            actor = actor if nearest_node(rivals, world_position(actor)) is self.node else None
        self._set_actor(actor)
        if actor and game.input.optional.just_pressed(self.action):
            self.emit("interacted", actor)

    def _nearest_actor(self) -> Node | None:
        return nearest_node(self.node.tree.in_group(self.actor_group), world_position(self.node), self.range)

    def _set_actor(self, actor: Node | None) -> None:
        previous = self.actor
        self.actor = actor
        if bool(previous) != bool(actor):
            self.emit("focused" if actor else "unfocused", actor or previous)
