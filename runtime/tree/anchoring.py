"""Keeps anchored nodes on their anchors, such as the terrain or a bone. It never changes the document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.runtime.nodes.core.node import Node, depth_of
from diorama.runtime.tree.observer import TreeObserver

if TYPE_CHECKING:
    from diorama.runtime.tree.scene_tree import SceneTree


class AnchorUpdater(TreeObserver):
    """An anchored node follows its own subtree's changes at once, and those of its anchors at the end of a batch.

    In a game, it is placed only when it is added.
    """

    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._anchored: dict[Node, None] = {}
        self._changed_tops: set[Node] = set()  # subtrees that may hold anchors

    def added(self, top: Node) -> None:
        self._anchored.update((node, None) for node in top.walk() if node.is_anchored)
        self._update_subtree(top)
        if top.parent:  # nothing is outside the root's subtree
            self._queue_dependents(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        if not self._tree.physics:
            self._update_subtree(top)
            self._queue_dependents(top)

    def removed(self, top: Node) -> None:
        if self._anchored:
            for node in top.walk():
                self._anchored.pop(node, None)
            self._queue_dependents(self._tree.root)  # a node that has lost its anchor no longer names it

    def changed(self, node: Node, prop: str) -> None:
        if self._tree.physics:
            return
        if node.is_anchored:
            self._anchored[node] = None
        elif node in self._anchored:
            del self._anchored[node]
            node.update_anchor()
        if self._anchored:
            self._update_subtree(node)
            self._queue_dependents(node)

    def batch_finished(self) -> None:
        tops, self._changed_tops = self._changed_tops, set()
        if not tops:
            return
        stale = [
            node
            for node in self._anchored
            if self._tree.root in tops
            or any(not tops.isdisjoint(anchor.self_and_ancestors()) for anchor in node.anchor_dependencies())
        ]
        for node in sorted(stale, key=depth_of):
            node.update_anchor()

    def _update_subtree(self, top: Node) -> None:
        if self._anchored:
            for node in sorted((it for it in top.walk() if it in self._anchored), key=depth_of):
                node.update_anchor()

    def _queue_dependents(self, top: Node) -> None:
        """Has the nodes that are anchored to anything in this subtree updated."""
        if self._anchored and not self._tree.physics:
            self._changed_tops.add(top)
            if not self._tree.is_in_batch:
                self.batch_finished()
