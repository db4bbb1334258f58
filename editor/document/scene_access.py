"""The interface through which the scene tree and the inspector use either the document or a running game."""

from collections.abc import Sequence
from typing import Final, Protocol

from diorama.editor.document.property_layers import effective_value
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import Address, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.scene_tree import SceneTree

MIXED: Final[Json] = type("Mixed", (), {"__repr__": lambda _: "MIXED"})()  # the nodes' values differ


class EditError(Exception):
    """Raised when an edit cannot be made. The message tells the user why."""


class PropertyEdit(Protocol):
    """An edit of one value, which may be updated many times before it is committed or cancelled."""

    def update(self, value: Json) -> None:
        """Sets the value, or resets it if it is MISSING. See `resolve_value` for values that differ per node."""

    def commit(self) -> None: ...

    def cancel(self) -> object: ...


class SceneAccess(Protocol):
    """A scene that can be inspected and edited.

    An address starts at a node's JSON, as in ("props", "position"). With no node, it starts at the file's JSON.
    """

    @property
    def tree(self) -> SceneTree: ...

    @property
    def physics(self) -> PhysicsWorld: ...

    def edit_notice(self, node: Node | None) -> str:
        """Returns what the user should know before changing this node, or an empty string."""

    def can_edit(self, node: Node | None, address: Address) -> bool: ...

    def edit(self, nodes: Sequence[Node], address: Address, label: str) -> PropertyEdit: ...


def resolve_value(tree: SceneTree, node: Node | None, address: Address, value: Json) -> Json:
    """Returns the value to give one node. A function is called with the node, and MIXED list items stay unchanged."""
    if callable(value):
        return value(node)
    if isinstance(value, list) and any(part is MIXED for part in value):
        current = as_json(effective_value(tree, node, address))
        return [old if part is MIXED else part for part, old in zip(value, current, strict=True)]
    return value
