"""The check that stands for a plug-in's check, and passes each node on to its callbacks."""

from collections.abc import Callable

from diorama.editor.checks.check import Check
from diorama.editor.document.transaction import Transaction
from diorama.editor.plugins.api.scene_node import SceneNode
from diorama.editor.plugins.plugin import Plugin
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld

NodeCallback = Callable[[SceneNode], object]


class PluginCheck(Check):
    def __init__(self, plugin: Plugin, id: str, check: NodeCallback, fix: NodeCallback | None, fix_label: str) -> None:
        self.id = id
        self.fix_label = fix_label if fix else ""
        self._plugin = plugin
        self._check = check
        self._fix = fix

    def warning(self, node: Node, physics: PhysicsWorld) -> str:
        return self._plugin.call(self._check, SceneNode(self._plugin.scenes, node), convert=_message) or ""

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        """Calls the fix. If it raises anything, the fixes that share its undo step are undone too."""
        plugin = self._plugin
        if not self._fix or not transaction.is_open or node not in plugin.scenes.current.tree:
            return
        plugin.transaction = transaction
        succeeded = plugin.call(self._fix, SceneNode(plugin.scenes, node), may_edit=True, convert=lambda _: True)
        plugin.transaction = None
        if not succeeded:
            transaction.cancel()


def _message(result: object) -> str:
    if not isinstance(result, str | None):
        raise TypeError(f"A check must return a message or None, not {result!r}.")
    return result or ""
