"""What the tree and inspector need from a scene. Both the document and a running game provide it."""

from collections.abc import Sequence
from typing import Final, Protocol

from editor.values import in_effect
from runtime.nodes.node import Node
from runtime.physics.world import PhysicsWorld
from runtime.scene.addresses import Address, as_json
from runtime.scene.jsontext import Json
from runtime.tree.scene_tree import SceneTree

MIXED: Final[Json] = type("Mixed", (), {"__repr__": lambda _: "MIXED"})()  # the nodes' values differ


class Refused(Exception):
    """An edit was not made. The text tells the user why."""


class Edit(Protocol):
    """A change to one value, which may go through many others on the way."""

    def update(self, value: Json) -> None:
        """MISSING resets it. See `value_for` for one that differs from node to node."""

    def commit(self) -> None: ...

    def cancel(self) -> object: ...


class SceneAccess(Protocol):
    """An address starts at a node's JSON, as in ("props", "position"). With no node, it starts at the file's."""

    @property
    def tree(self) -> SceneTree: ...

    @property
    def physics(self) -> PhysicsWorld: ...

    def notice(self, node: Node | None) -> str:
        """What the user should know before changing this node, if anything."""

    def can_edit(self, node: Node | None, address: Address) -> bool: ...

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> Edit: ...


def value_for(tree: SceneTree, node: Node | None, address: Address, value: Json) -> Json:
    """A function is given the node. In a list, MIXED keeps what the node has there."""
    if callable(value):
        return value(node)
    if isinstance(value, list) and any(part is MIXED for part in value):
        kept = as_json(in_effect(tree, node, address))
        return [old if part is MIXED else part for part, old in zip(value, kept, strict=True)]
    return value
