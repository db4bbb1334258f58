"""The selected nodes of a scene. The scene tree, the viewport and the inspector share one selection."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.tree.scene_tree import SceneTree


class Selection(QObject):
    """Stores node keys, so that it selects the same nodes in the editor and in a running game.

    During a batch of changes it emits nothing. At the end, it drops the nodes that are gone and emits `changed` once.
    """

    changed = Signal()

    def __init__(self, tree: SceneTree) -> None:
        super().__init__()
        self._tree = tree
        self.keys: tuple[NodeKey, ...] = ()
        self._key_set: frozenset[NodeKey] = frozenset()
        self._has_changed = False
        self._has_lost_nodes = False  # a selected node was removed, and perhaps built again

    @property
    def nodes(self) -> list[Node]:
        return self.nodes_in(self._tree)

    @property
    def primary(self) -> Node | None:
        """The most recently selected node."""
        return next(filter(None, map(self._tree.nodes.get, reversed(self.keys))), None)

    def nodes_in(self, tree: SceneTree) -> list[Node]:
        return list(filter(None, map(tree.nodes.get, self.keys)))

    def set(self, nodes: Iterable[Node]) -> None:
        self._store(nodes)
        if not self._tree.is_in_batch:
            self.emit_pending_change()

    def about_to_remove(self, top: Node) -> None:
        """Call this in a batch, before a subtree is removed or rebuilt."""
        if self._key_set and not self._has_lost_nodes:
            self._has_lost_nodes = any(node.key in self._key_set for node in top.walk())

    def emit_pending_change(self) -> None:
        """Emits `changed` if it is due. Call it after a batch, once the tree's observers have all caught up."""
        if self._has_lost_nodes:
            self._store(self.nodes)
        is_due = self._has_changed or self._has_lost_nodes
        self._has_changed = self._has_lost_nodes = False
        if is_due:
            self.changed.emit()

    def toggle(self, node: Node) -> None:
        if node.key in self._key_set:
            self.set([other for other in self.nodes if other is not node])
        else:
            self.set([*self.nodes, node])

    def _store(self, nodes: Iterable[Node]) -> None:
        keys = tuple(dict.fromkeys(node.key for node in nodes))
        if keys != self.keys:
            self.keys, self._key_set = keys, frozenset(keys)
            self._has_changed = True


def top_level_nodes(nodes: Iterable[Node]) -> list[Node]:
    """Returns the nodes, without those that are descendants of another of them."""
    chosen = dict.fromkeys(nodes)
    parents = {node.parent for node in chosen}
    nested = {it for it in parents if it and not chosen.keys().isdisjoint(it.self_and_ancestors())}
    return [node for node in chosen if node.parent not in nested]
