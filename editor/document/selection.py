"""The selected nodes of a scene. The scene tree, the viewport and the inspector share one selection."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.tree.scene_tree import SceneTree


class Selection(QObject):
    """Stores node keys, so that it selects the same nodes in the editor and in a running game."""

    changed = Signal()

    def __init__(self, tree: SceneTree) -> None:
        super().__init__()
        self._tree = tree
        self.keys: tuple[NodeKey, ...] = ()

    @property
    def nodes(self) -> list[Node]:
        return self.nodes_in(self._tree)

    @property
    def primary(self) -> Node | None:
        """The most recently selected node."""
        return next(reversed(self.nodes), None)

    def nodes_in(self, tree: SceneTree) -> list[Node]:
        return [tree.nodes[key] for key in self.keys if key in tree.nodes]

    def set(self, nodes: Iterable[Node]) -> None:
        keys = tuple(dict.fromkeys(node.key for node in nodes))
        if keys != self.keys:
            self.keys = keys
            self.changed.emit()

    def deselect_subtrees(self, roots: Iterable[Node]) -> None:
        """Deselects these nodes and their descendants."""
        deselected = frozenset(roots)
        self.set(node for node in self.nodes if deselected.isdisjoint(node.self_and_ancestors()))

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Clears the selection while nodes are rebuilt, so that the panels do not refresh for each node."""
        keys = self.keys
        self.set([])
        try:
            yield
        finally:
            self.set(self._tree.nodes[key] for key in keys if key in self._tree.nodes)

    def toggle(self, node: Node) -> None:
        if node.key in self.keys:
            self.set([other for other in self.nodes if other is not node])
        else:
            self.set([*self.nodes, node])


def top_level_nodes(nodes: Iterable[Node]) -> list[Node]:
    """Returns the nodes, without those that are descendants of another of them."""
    chosen = dict.fromkeys(nodes)
    return [
        node
        for node in chosen
        if not (node.parent and any(above in chosen for above in node.parent.self_and_ancestors()))
    ]
