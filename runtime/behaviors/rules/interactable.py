"""The Interactable behaviour, for things that the player uses by pressing a button nearby."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.measures import Length
from runtime.behaviors.parts import every, missing_default_actions
from runtime.behaviors.space import (
    nearest,
    ring,
    world_position,
)
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.scene.fields import Text
from runtime.scene.links import Link
from runtime.scene.notes import Fault, Refers

if TYPE_CHECKING:
    from runtime.game import Game


class Interactable(Behavior):
    """Can be used from nearby with a button. Of several in reach, the nearest shows its prompt and answers."""

    category = "State"
    signals = ("interacted", "focused", "unfocused")
    readable = ("actor",)

    action = Link(Refers.ACTION, "interact", "The button that uses it.")
    range = Length(2.0, "How near the user must be.", required=True)
    prompt = Text("", "What is shown beside the button's name. It may be @t:key.")
    actor_group = Text("player", "Who can use it.")

    actor: Node | None = None  # the actor in range for whom this is the nearest Interactable

    @property
    def prompt_shown(self) -> tuple[str, str] | None:
        return (self.action, self.prompt) if self.actor and self.prompt else None

    def check(self) -> Iterator[Fault]:
        return missing_default_actions(self, "action")

    def guide(self) -> Array:
        return ring(self.node, world_position(self.node), self.range)

    def apply(self, name: str) -> None:
        if not self.enabled:
            self._focus(None)

    def update(self, game: Game) -> None:
        if not game.time_runs:
            return
        actor = self._within_reach()
        if actor:
            rivals = [
                it.node for it in every(Interactable, actor) if it.action == self.action and it._within_reach() is actor
            ]
            actor = actor if nearest(rivals, world_position(actor)) is self.node else None
        self._focus(actor)
        if actor and game.input.optional.just_pressed(self.action):
            self.emit("interacted", actor)

    def _within_reach(self) -> Node | None:
        return nearest(self.node.tree.in_group(self.actor_group), world_position(self.node), self.range)

    def _focus(self, actor: Node | None) -> None:
        previous = self.actor
        self.actor = actor
        if bool(previous) != bool(actor):
            self.emit("focused" if actor else "unfocused", actor or previous)
