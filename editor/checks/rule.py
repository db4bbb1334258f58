"""What a check is: one small class, with its quick fix if it has one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from runtime.nodes.bodies import Body
from runtime.nodes.node import Node
from runtime.physics.world import PhysicsWorld

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from editor.transaction import Transaction


class Rule:
    """A rule with no `warning` only lends its fix to a problem that the format itself finds under the same code."""

    code: ClassVar[str]
    subject: ClassVar[type[Node]] = Body
    fix_label: ClassVar[str] = ""

    def __init__(self, physics: PhysicsWorld) -> None:
        self.physics = physics

    def find(self, nodes: list[Any]) -> Iterator[tuple[Node, str]]:
        """`nodes` are all of the scene's subjects."""
        return ((node, message) for node in nodes if (message := self.warning(node)))

    def warning(self, node: Any) -> str:
        return ""

    def can_fix(self, node: Any) -> bool:
        return True

    def fix(self, transaction: Transaction, node: Any) -> None:
        raise NotImplementedError
