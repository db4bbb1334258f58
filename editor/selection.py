"""What is selected. The tree, the viewport and the inspector all share one of these."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from runtime.nodes.node import Node, NodeKey
from runtime.tree.scene_tree import SceneTree


class Selection(QObject):
    """Holds keys, so that it means the same nodes in the preview and in a running game."""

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
        """The last one chosen."""
        return next(reversed(self.nodes), None)

    def nodes_in(self, tree: SceneTree) -> list[Node]:
        return [tree.nodes[key] for key in self.keys if key in tree.nodes]

    def set(self, nodes: Iterable[Node]) -> None:
        keys = tuple(dict.fromkeys(node.key for node in nodes))
        if keys != self.keys:
            self.keys = keys
            self.changed.emit()

    def drop(self, tops: Iterable[Node]) -> None:
        """Deselects these nodes and everything inside them."""
        gone = frozenset(tops)
        self.set(node for node in self.nodes if gone.isdisjoint(node.lineage()))

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """While nodes are made again, since the panels would follow it through every one."""
        keys = self.keys
        self.set([])
        try:
            yield
        finally:
            self.set(self._tree.nodes[key] for key in keys if key in self._tree.nodes)

    def toggle(self, node: Node) -> None:
        self.set([it for it in self.nodes if it is not node] if node.key in self.keys else [*self.nodes, node])


def outermost(nodes: Iterable[Node]) -> list[Node]:
    """Without those that are inside another of them."""
    chosen = dict.fromkeys(nodes)
    return [node for node in chosen if not (node.parent and any(above in chosen for above in node.parent.lineage()))]
