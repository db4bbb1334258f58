"""What spawners, shelves and turrets share: where a clone goes, and when it counts as gone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from runtime.behaviors.rules.health import Health
from runtime.behaviors.space import local_from_world
from runtime.geometry import rotations
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.scene.addresses import Address
from runtime.scene.notes import Fault

if TYPE_CHECKING:
    from runtime.game import Game

MOST_SPAWNED_NODES = 5_000


def add_clone(game: Game, template: Node, parent: Node, prepare: Callable[[Node], None]) -> Node:
    """Raises ValueError if the game would then hold too many spawned nodes."""
    room = MOST_SPAWNED_NODES - sum(1 for _ in template.walk())
    spawned = takewhile(lambda key: key.handle < 0, reversed(game.tree.nodes))  # they were all added last
    if len(game.tree.nodes) > room and len(list(spawned)) > room:
        raise ValueError(
            f"another clone of '{template.name}' would make more than {MOST_SPAWNED_NODES:,} spawned nodes. "
            "Spawn fewer, or give them a Lifetime."
        )
    return game.clone(template, parent, prepare)


def world_rotation(node: Node) -> Array:
    return node.tree.poses.rigid[node.slot, 3:].copy()


def place(node: Node, point: Array | None = None, rotation: Array | None = None) -> None:
    """Both are in the world. A node that has no position stays as it is."""
    if not isinstance(node, Spatial):
        return
    if rotation is not None:
        local = (
            rotations.multiply(rotations.inverse(world_rotation(node.parent)), rotation) if node.parent else rotation
        )
        node.set("rotation", node.rotation_value(rotations.to_matrix(local), node.get("rotation")))
    if point is not None:
        node.set("position", local_from_world(node, point))


def is_alive(clone: Node) -> bool:
    health = Health.of(clone)
    return clone in clone.tree and not (health and health.is_dead)


def address_of(*prop: str | int) -> Address:
    return ("script", "props", *prop)


def check_into(node: Node, into: Node | None) -> Iterator[Fault]:
    """`node` makes the clones."""
    if into and ((into.is_template and not node.is_template) or (into.behavior and into.behavior.holds_templates)):
        message = f"Clones would go under {into.path}, where they would be templates and do nothing. Set 'into'."
        yield Fault("warning", "wrong-parent", message, address_of("into"))
