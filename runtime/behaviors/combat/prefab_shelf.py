"""The PrefabShelf behaviour, which holds templates and clones them by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from diorama.runtime.behaviors.combat.clones import add_clone, prepare_for_clones
from diorama.runtime.behaviors.helpers import behavior_warning, split_names
from diorama.runtime.behaviors.world_transform import set_world_transform, world_position, world_rotation
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.problems import did_you_mean


class PrefabShelf(Behavior):
    """Holds its children as templates, for turrets, connections and scripts to clone."""

    category = "Spawning"
    holds_templates = True

    prefabs = Text("", "The names of the children that it holds, with commas between. Empty is all of them.")

    _game: GameContext | None = None

    def templates(self) -> list[Node]:
        listed = split_names(self.prefabs)
        return [it for it in self.script_node.children if not it.lends_behavior and (not listed or it.name in listed)]

    def names(self) -> list[str]:
        return [it.name for it in self.templates()]

    def template(self, name: str) -> Node | None:
        """Returns the template of this name. Treat it as read-only, since every later clone would copy a change."""
        return next((it for it in self.templates() if it.name == name), None)

    def missing_template_message(self, name: str) -> str:
        return f"{self.node.path} holds no template '{name}'.{did_you_mean(name, self.names())}"

    @handler("make", Text("", "name"))
    def make(self, name: str, parent: Node | None = None, prepare: Callable[[Node], None] | None = None) -> Node | None:
        """Adds a clone at the template's position, by default as a sibling of the shelf.

        `prepare` is called with the clone before its `ready`. Raises ValueError if there is no such template.
        """
        if not (template := self.template(name)):
            raise ValueError(self.missing_template_message(name))
        parent = parent or self.node.parent or self.script_node.parent
        if not (self.enabled and self._game and parent):
            return None

        def set_up(clone: Node) -> None:
            set_world_transform(clone, world_position(template), world_rotation(template))
            if prepare:
                prepare(clone)

        return add_clone(self._game, template, parent, set_up)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.script_node.parent:
            message = "On the root, a PrefabShelf makes the whole scene a template. Give it a node of its own."
            yield Diagnostic("warning", "wrong-parent", message)
        children = [child.name for child in self.script_node.children]
        for name in split_names(self.prefabs):
            if name not in children:
                message = f"'prefabs' names '{name}', which is not a child.{did_you_mean(name, children)}"
                yield behavior_warning("missing-template", message, "prefabs")

    def ready(self, game: GameContext) -> None:
        self._game = game
        prepare_for_clones(game, self.templates())
