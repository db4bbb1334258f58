"""The base class of checks. Each check is one small class, with its quick fix if it has one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from diorama.editor.document.transaction import Transaction


class Rule:
    """A check. One with no `warning` only supplies the fix for a format problem that has the same code."""

    code: ClassVar[str]
    node_type: ClassVar[type[Node]] = Body
    fix_label: ClassVar[str] = ""

    def __init__(self, physics: PhysicsWorld) -> None:
        self.physics = physics

    def find(self, nodes: list[Any]) -> Iterator[tuple[Node, str]]:
        """Returns each node that has a problem, with its message.

        `nodes` are all of the scene's nodes of `node_type`.
        """
        return ((node, message) for node in nodes if (message := self.warning(node)))

    def warning(self, node: Any) -> str:
        return ""

    def can_fix(self, node: Any) -> bool:
        return True

    def fix(self, transaction: Transaction, node: Any) -> None:
        raise NotImplementedError
