"""The base class of checks. Each check is one small class, with its quick fix if it has one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.scene_tree import SceneTree

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from diorama.editor.document.transaction import Transaction


class CheckWarning(NamedTuple):
    message: str
    other: Node | None = None  # the second node of a problem between two, which is listed once if both report it


class Check:
    """Warns of something in a scene that is valid, but probably unintended. One instance serves every scene.

    A check with no `warning` only supplies the fix for the format problem whose code is its id.

    After any edit, a check runs again on all of its nodes. One that sets `is_local` runs only on the nodes near the
    edit. In return it reads only what `local_check` allows, and the bodies that overlap its node.
    """

    id = ""  # also the code of its warnings
    node_type: type[Node] = Node  # it is given the nodes of this type, without templates
    includes_templates = False  # set by a check whose `nodes` gives templates too
    is_local = False
    order = 1000  # its place in the list of problems
    fix_label = ""  # the name of its quick fix, if it has one
    fixes_prefab_parts = False  # its fix also works for a node inside a prefab instance

    def nodes(self, tree: SceneTree) -> list[Node]:
        """Returns the nodes to check. A check that is not local may narrow them, so that an edit stays cheap."""
        return tree.of_type(self.node_type)

    def warning(self, node: Any, physics: PhysicsWorld) -> str:
        """Returns what is wrong with a node, or an empty string. It must change nothing."""
        return ""

    def warnings(self, node: Any, physics: PhysicsWorld) -> Iterator[CheckWarning | None]:
        """Override this in place of `warning` if one node can have several. Yield None to pause in long work."""
        if message := self.warning(node, physics):
            yield CheckWarning(message)

    def label_for(self, node: Any) -> str:
        """Override this if what the quick fix does depends on the node."""
        return self.fix_label

    def can_fix(self, node: Any) -> bool:
        return True

    def fix(self, transaction: Transaction, node: Any, physics: PhysicsWorld) -> None:
        raise NotImplementedError


class FormatFix(Check):
    """Only supplies the quick fix for a problem that validation finds, and so visits no nodes itself."""

    def nodes(self, tree: SceneTree) -> list[Node]:
        return []
