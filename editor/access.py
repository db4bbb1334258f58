"""What the tree and inspector need from a scene. Both the document and a running game provide it."""

from typing import Protocol

from runtime.nodes.node import Node
from runtime.physics.world import PhysicsWorld
from runtime.scene.addresses import Address
from runtime.scene.jsontext import Json
from runtime.tree.scene_tree import SceneTree


class Refused(Exception):
    """An edit was not made. The text tells the user why."""


class Edit(Protocol):
    """A change to one value, which may go through many others on the way."""

    def update(self, value: Json) -> None:
        """MISSING resets it."""

    def commit(self) -> None: ...

    def cancel(self) -> object: ...


class SceneAccess(Protocol):
    """An address starts at a node's JSON, as in ("props", "position"). With no node, it starts at the file's."""

    tree: SceneTree
    physics: PhysicsWorld

    def notice(self, node: Node | None) -> str:
        """What the user should know before changing this node, if anything."""

    def can_edit(self, node: Node | None, address: Address) -> bool: ...

    def edit(self, node: Node | None, address: Address, label: str) -> Edit: ...
