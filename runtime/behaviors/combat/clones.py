"""Cloning helpers shared by spawners, prefab shelves and turrets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.behaviors.motion.base import SteeringBehavior
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic

MAX_SPAWNED_NODES = 5_000


def add_clone(game: GameContext, template: Node, parent: Node, prepare: Callable[[Node], None]) -> Node:
    """Adds a clone of the template. Raises ValueError if the game would then hold too many spawned nodes."""
    room = MAX_SPAWNED_NODES - sum(1 for _ in template.walk())
    spawned = takewhile(lambda key: key.handle < 0, reversed(game.tree.nodes))  # they were all added last
    if len(game.tree.nodes) > room and len(list(spawned)) > room:
        raise ValueError(
            f"another clone of '{template.name}' would make more than {MAX_SPAWNED_NODES:,} spawned nodes. "
            "Spawn fewer, or give them a Lifetime."
        )
    return game.clone(template, parent, prepare)


def prepare_for_clones(game: GameContext, templates: Iterable[Node | None]) -> None:
    """Does, as the scene loads, the slow work that the first clone of each template would cause."""
    for node in (it for template in templates if template for it in template.walk()):
        if isinstance(node.behavior, SteeringBehavior):
            node.behavior.prepare_surface(game)


def is_alive(clone: Node) -> bool:
    health = Health.find_on_node(clone)
    return clone in clone.tree and not (health and health.is_dead)


def check_clone_parent(node: Node, into: Node | None) -> Iterator[Diagnostic]:
    """Warns if the clones that `node` adds under `into` would become templates themselves."""
    if into and ((into.is_template and not node.is_template) or (into.behavior and into.behavior.holds_templates)):
        message = f"Clones would go under {into.path}, where they would be templates and do nothing. Set 'into'."
        yield behavior_warning("wrong-parent", message, "into")
